"""All the candidates for one claim, the cheap ones first."""

from collections.abc import Iterable, Iterator
from itertools import islice, permutations, product

from boundcheck.algebra.words import shape
from boundcheck.kernel.matrices.kinds import ORDERS, has_matrices, is_loewner, mentions
from boundcheck.kernel.matrices.reader import Reader
from boundcheck.kernel.matrices.signs import POSITIVE
from boundcheck.prove.matrices.cone.candidates import Candidate, stated
from boundcheck.prove.matrices.cone.norms import NORMS, Norms, definitions
from boundcheck.prove.matrices.cone.operands import matrices_of, operands
from boundcheck.prove.matrices.cone.squares import completions, pairs, products, singles, variances
from boundcheck.prove.matrices.cone.weights import weights
from boundcheck.prove.matrices.sides import balanced
from boundcheck.terms.logic import compares_numbers
from boundcheck.terms.parts import ZERO, is_scalar
from boundcheck.terms.term import Term, number

_FIRST_LAWS, _MORE_LAWS = 60, 140


class Pool:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.target = stated(reader, reader.goal.conclusion).cleared(reader)
        self._found: dict[object, Candidate] = {}
        facts = (fact for fact in reader.goal.facts if compares_numbers(fact, ORDERS) and has_matrices(fact))
        given = self._add([*(stated(reader, fact) for fact in facts), *self._tangents()])
        # These say which unknowns the claim is about.
        self.gaps = [self.target.gap, *(each.gap for each in given)]

    def _add(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        for candidate in candidates:
            self.reader.meter.charge(60 + 15 * len(candidate.gap.top))
            cleared = candidate.cleared(self.reader)
            if any(map(has_matrices, cleared.gap.atoms)):
                direction = cleared.gap.scaled(1 / abs(cleared.gap.leading))
                self._found.setdefault((direction, cleared.strict), cleared)
        return list(self._found.values())

    def stages(self) -> Iterator[list[Candidate]]:
        """Ever larger sets of candidates."""
        reader = self.reader
        matrices = matrices_of(reader)
        has_norms = any(atom.op in NORMS for gap in self.gaps for atom in reader.flattened(gap).atoms)
        laws = Norms(reader, matrices, self.gaps).candidates() if has_norms else iter(())
        if has_norms:
            yield self._add((*islice(laws, _FIRST_LAWS), *definitions(reader)))
        middles, members = weights(reader, matrices), operands(reader, self.gaps, matrices)
        every = products(reader, members, middles)
        self._add((*self._orders(), *singles(every), *definitions(reader)))
        yield self._add(self._strict())
        if more := list(islice(laws, _MORE_LAWS)):
            yield self._add((*more, *definitions(reader)))
        target = reader.flattened(self.target.gap)
        self._add(variances(reader, members, middles))
        yield self._add(completions(every, target, atoms := self._in_play()))
        yield self._add(pairs(every, target, atoms))

    def _in_play(self) -> set[Term]:
        """The unknowns that are in the claim, or in a candidate together with one that is."""
        gaps = (*self.gaps, *map(self.reader.flattened, self.gaps))
        atoms = {atom for gap in gaps for atom in gap.atoms if has_matrices(atom)}
        near = (each.gap.atoms for each in self._found.values())
        return atoms.union(*(others for others in near if not atoms.isdisjoint(others)))

    def _strict(self) -> Iterator[Candidate]:
        """The squares that are positive, if the claim is strict."""
        if not self.target.strict:
            return
        for candidate in list(self._found.values()):
            smaller, larger = candidate.statement().args if candidate.statement else (ZERO, ZERO)
            if smaller == ZERO and self.reader.level(larger) == POSITIVE:
                yield stated(self.reader, larger > 0, *candidate.needs)

    def _orders(self) -> Iterator[Candidate]:
        """The order among measures of one matrix."""
        measures = [
            part for part in self.reader.goal.evaluated() if part.op in ("eigmin", "eigmax", "opnorm")
        ]
        for small, large in permutations(measures, 2):
            is_ordered = small.op == "eigmin" or (small.op, large.op) == ("eigmax", "opnorm")
            if small.args == large.args and is_ordered:
                yield stated(self.reader, small <= large)

    def _tangents(self) -> Iterator[Candidate]:
        """The logarithm of the determinant lies below its tangent at each matrix that suggests itself."""
        reader = self.reader
        logs = [atom for atom in self.target.gap.atoms if atom.op == "log" and atom.args[0].op == "det"]
        definite = [m for atom in logs if reader.level(m := atom.args[0].args[0]) == POSITIVE]
        scales = [number(1), *(part.args[0] for part in reader.goal.evaluated() if _is_scale(reader, part))]
        sizes = dict.fromkeys(shape(matrix).rows for matrix in definite)
        scalings = [scale * Term("I", [size]) for size in sizes for scale in scales[:3]]
        larger = (balanced(fact).args[1] for fact in reader.goal.facts if definite and is_loewner(fact))
        bounds = [m for m in larger if m not in definite and reader.level(m) == POSITIVE]
        for at, other in product([*definite[:4], *scalings, *bounds[:2]], definite[:4]):
            if at.sort == other.sort and at != other:
                here, there = (Term("log", [Term("det", [matrix])]) for matrix in (at, other))
                slope = Term("tr", [Term("inv", [at]) * other])
                yield stated(reader, there <= here + slope - shape(at).rows)


def _is_scale(reader: Reader, part: Term) -> bool:
    """Whether this is the logarithm or a power of a positive number, which may be a mean eigenvalue."""
    is_of_number = part.op in ("log", "pow") and is_scalar(part) and not mentions(part.args[0], "det")
    return is_of_number and reader.level(part.args[0]) == POSITIVE
