"""Methods for probabilities and expectations."""

from boundcheck.prove.probability import definedness  # noqa: F401  # registers its rules
from boundcheck.prove.probability.comparisons import jensen, pointwise
from boundcheck.prove.probability.exact import exact_laws, moments
from boundcheck.prove.probability.lemmas import LEMMAS
from boundcheck.prove.probability.sub_gaussian import sub_gaussian
from boundcheck.prove.probability.tails import tails
from boundcheck.prove.probability.upper_bounds import complement, markov, union_bound

METHODS = (moments, complement, exact_laws, tails, sub_gaussian, union_bound, markov, pointwise, jensen)

__all__ = ["LEMMAS", "METHODS"]
