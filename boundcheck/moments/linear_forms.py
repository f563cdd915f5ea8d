"""Numbers and vectors that are linear in Gaussian draws, or in one draw from the sphere or Haar's law."""

from dataclasses import replace

from boundcheck.algebra.products import (
    Word,
    bare,
    cols,
    factors,
    flipped,
    is_a,
    product,
    projection_rank,
    rows,
)
from boundcheck.moments.atoms import Atom, as_atom
from boundcheck.moments.averaging import Averaging
from boundcheck.moments.expansion import Expansion
from boundcheck.moments.polynomials import Monomial, Polynomial, collected, multiplied, scaled, transpose
from boundcheck.moments.randomness import ONE, ZERO, NoExactForm
from boundcheck.moments.rendering import length, rendered, tidied
from boundcheck.terms.sorts import REAL, Matrix
from boundcheck.terms.term import Term, is_random


class LinearForm:
    """`offset` plus a fixed linear map of a standard Gaussian vector, or of a uniform unit vector."""

    def __init__(self, term: Term) -> None:
        self._term, self._averaging = term, Averaging()
        polynomial = self._averaging.expand(term)
        self.conditions = self._averaging.expand.conditions
        self._linear = {m: weight for m, weight in polynomial.items() if any(map(is_random, m.factors))}
        self._constant = {m: weight for m, weight in polynomial.items() if m not in self._linear}
        atoms = {_only_atom(monomial) for monomial in self._linear}
        laws = {atom.law.op for atom in atoms}
        if laws != {"normal"} and not (len(atoms) == 1 and laws <= {"sphere", "haar"}):
            raise NoExactForm
        self.law, atom = laws.pop(), atoms.pop()
        self.dimension = ONE if self.law == "normal" else rows(atom.term)
        if self.law != "normal":
            _require_one_direction(atom, self._linear)

    @property
    def offset(self) -> Term:
        return rendered(self._constant, REAL)

    @property
    def squared_scale(self) -> Term:
        """For a number: the squared length of the vector that multiplies the draw."""
        return rendered(self._gram(), REAL)

    def _gram(self) -> Polynomial:
        """The map times its transpose, which is the covariance but for the factor of the sphere."""
        mean = tidied(self._averaging.mean(multiplied(self._linear, transpose(self._linear))))
        return mean if self.law == "normal" else collected((self._rescaled(m), c) for m, c in mean.items())

    def _rescaled(self, monomial: Monomial) -> Monomial:
        scalars = list(monomial.scalars)
        scalars.remove(1 / self.dimension)
        return replace(monomial, scalars=tuple(scalars))

    def isotropy(self) -> tuple[Term, Term]:
        """For a vector: (scale, rank), if its map times its transpose is a multiple of a projection."""
        if tidied(self._constant) or not isinstance(self._term.sort, Matrix) or cols(self._term) != ONE:
            raise NoExactForm
        by_word: dict[Word, Polynomial] = {}
        gram = collected((_without_resolution(m), c) for m, c in self._gram().items())
        for monomial, weight in gram.items():
            by_word.setdefault(monomial.word, {})[replace(monomial, word=())] = weight
        size = rows(self._term)
        match list(by_word.items()):
            case [(word, scale)] if not any(
                i in letter.free for m in scale for i, *_ in m.ranges for letter in word
            ):
                return rendered(scale, REAL), _rank(word, length(ZERO, size))
            case [((), scale), (word, other)] | [(word, other), ((), scale)] if other == scaled(scale, -1):
                if not any(monomial.ranges for monomial in scale):
                    return rendered(scale, REAL), size - _rank(word, size)
        raise NoExactForm


def _only_atom(monomial: Monomial) -> Atom:
    first, *others = filter(is_random, monomial.factors)
    if others or (atom := as_atom(bare(first))) is None:
        raise NoExactForm
    return atom


def _require_one_direction(atom: Atom, linear: Polynomial) -> None:
    """A Haar matrix must act on one and the same vector throughout, which makes that a uniform one."""
    indices = {counter for monomial in linear for counter, *_ in monomial.ranges}
    if not atom.term.free.isdisjoint(indices):
        raise NoExactForm
    if atom.law.op == "haar":
        first, *others = {_acting(monomial) for monomial in linear}
        if others or cols(first[-1]) != ONE or any(not letter.free.isdisjoint(indices) for letter in first):
            raise NoExactForm


def _acting(monomial: Monomial) -> Word:
    """The random letter with all that follows it. A loop that is a number starts with its row."""
    word = next(word for word in (monomial.word, *monomial.loops) if any(map(is_random, word)))
    return word[list(map(is_random, word)).index(True) :]


def _without_resolution(monomial: Monomial) -> Monomial:
    """The sum of e_i e_iᵀ over all i is the identity."""
    match monomial.word, monomial.ranges:
        case (Term("basis", (key, size)) as unit, row), ((counter, start, stop),) if row == flipped(unit):
            rest = replace(monomial, word=(), ranges=())
            if (key, start, stop) == (counter, ZERO, size) and counter not in rest.symbols:
                return rest
    return monomial


def _rank(word: Word, size: Term) -> Term:
    if len(word) > 2 and is_a(word[0], "orthogonal") and word[-1] == flipped(word[0]):
        return _rank(word[1:-1], size)
    if not word:
        return size
    if len(word) == 1 and (rank := projection_rank(word[0])):
        return rank
    raise NoExactForm


def random_projection(vector: Term) -> tuple[Term, Term, list[Term]]:
    """For Πv, where Π projects on a uniformly random subspace: ‖v‖², the rank, and the conditions."""
    match vector:
        case Term("sub", (whole, Term("mul", (projection, fixed)))) if whole == fixed:
            return random_projection((Term("I", [rows(fixed)]) - projection) * fixed)
        case Term("mul", (projection, fixed)) if not is_random(fixed) and isinstance(fixed.sort, Matrix):
            rank = projection_rank(projection)
            if rank and cols(fixed) == ONE and rank.op != "rank" and not is_random(rank):
                return Term("norm", [fixed]) ** 2, rank, _invariance_conditions(projection)
    raise NoExactForm


def _invariance_conditions(projection: Term) -> list[Term]:
    """For the projection on the range of X or OA, with X Gaussian or O from Haar's law: full rank."""
    if projection.op == "sub":
        return _invariance_conditions(projection.args[1])
    word = factors(projection)
    turn, *rest = word[: len(word) // 2]
    expansion = Expansion()
    if not as_atom(bare(turn)) or any(map(is_random, rest)):
        raise NoExactForm
    if is_a(turn, "normal") and not rest:
        expansion(word[1])
    elif is_a(turn, "haar") and rest:
        fixed = product(tuple(rest))
        expansion(turn * fixed * Term("inv", [fixed.T * fixed]))
    else:
        raise NoExactForm
    return expansion.conditions
