"""A statement about every PSD or symmetric matrix. One member makes it false, and a certificate true."""

from collections.abc import Iterator

import numpy as np

from boundcheck.evaluate.frame import Evaluators, Frame
from boundcheck.evaluate.positive_maps import MIXTURES, gram_matrices, linear_gap, probes
from boundcheck.evaluate.rigorous.pointwise import Pointwise, Truth
from boundcheck.support.meter import require_room
from boundcheck.support.signals import Unsupported
from boundcheck.terms.quantifiers import QUANTIFIED
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.term import Term

QUANTIFIERS = Evaluators()


@QUANTIFIERS.of("forall")
def _over_domain(term: Term, frame: Frame[Pointwise]) -> Truth:
    body, variable, domain = term.args
    if domain.op not in QUANTIFIED:
        raise Unsupported(f"a way to try every member of {domain}")
    size = frame.size(domain.args[0])
    require_room(3 * size**4)
    members = probes(size, signed=domain.op == "sym").astype(object)
    truths = [frame.bind({variable: frame.numbers.convert(member)})(body) for member in members]
    if any(truth is False for truth in truths):
        return False
    if all(truths) and all(_is_certified(link, variable, frame) for link in _links(body, variable)):
        return True
    return None


def _links(body: Term, variable: Term) -> Iterator[Term]:
    return (link for link in conjuncts(body) if variable in link.free)


def _is_certified(link: Term, variable: Term, frame: Frame[Pointwise]) -> bool:
    """Of a comparison that holds at the probes. Its sides are symmetric on their span, if they are linear."""
    if (gap := linear_gap(link, variable)) is None:
        return False
    # A linear gap that is 0 at the probes, or is PSD at them and at their negatives, is 0 on their span.
    if link.op == "eq" or variable.args[0].op == "sym":
        return True
    numbers, (first, second) = frame.numbers, gram_matrices(frame(gap))
    if not np.size(first):
        return True
    signs = (numbers.definiteness(first + (second - first) * numbers.number(share)) for share in MIXTURES)
    return any(sign is not None and sign >= 0 for sign in signs)
