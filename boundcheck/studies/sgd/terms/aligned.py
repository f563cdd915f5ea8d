"""The model for aligned tasks, where the paper's own bounds make sense."""

from boundcheck.studies.sgd.terms.covariances import Covariances, Diagonal
from boundcheck.studies.sgd.terms.model import Model
from boundcheck.studies.sgd.terms.spectra import Spectra


class AlignedModel(Model, Spectra):
    """Tasks with one eigenbasis in which every spectrum decreases, written in that basis.

    It adds the eigenvalues, k*, U, D₁ to D₃ and the printed bounds to what `Model` offers.
    """

    def _choose_covariances(self) -> Covariances:
        return Diagonal(self.d, self.eigenvalues)
