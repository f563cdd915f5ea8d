"""The marks of one line of a formula, before its operators give them a structure."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from boundcheck.language.latex.tokens import Tokens
from boundcheck.language.latex.tree import Node, Sign, Symbol, scripts, sign_of, tokens_of
from boundcheck.language.latex.vocabulary import (
    FOLDS,
    OTHER_RELATIONS,
    PRODUCTS,
    RELATIONS,
    ROW,
    THIN,
    WIDE,
    commands,
)

Atoms = Sequence[Node]
GAPS = {THIN, WIDE, ROW, "&"}
PUNCTUATION = {",", ".", ";"}
WORDS = {*commands("and or neg implies iff if provided otherwise forall exists")}
COMPARISONS = {*RELATIONS, *OTHER_RELATIONS}
NEXT_ROW = "next row"  # stands between two statements that have a row each
BREAKS = {*COMPARISONS, *WORDS, NEXT_ROW, ",", ";", ":"}
OPERATORS = {*BREAKS, *PRODUCTS, "+", "-", *commands("wedge vee bmod")}


@dataclass(frozen=True)
class Fork(Node):
    """Marks that stand for one of several sequences of atoms, the likeliest first."""

    question: str
    options: tuple[Atoms, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return tuple(self.options[0])


def sign(text: str, tokens: Tokens) -> Sign:
    return Sign(text, tokens=tokens)


def fold_operator(atom: Node) -> str:
    """`sum`, `prod`, `max` or `min`, if the atom begins one over an index."""
    base, below, _ = scripts(atom)
    if isinstance(base, Symbol) and below is not None and not base.marks:
        return FOLDS.get(base.letter, "")
    return sign_of(base)[1:] if sign_of(base) in (r"\sum", r"\prod") else ""


def wants_operand(atom: Node) -> bool:
    return sign_of(atom) in OPERATORS or bool(fold_operator(atom))


def split(atoms: Atoms, signs: Collection[str]) -> tuple[list[list[Node]], list[Node]]:
    """The parts between some signs, and those signs."""
    parts: list[list[Node]] = [[]]
    found = []
    for atom in atoms:
        if sign_of(atom) in signs:
            parts.append([])
            found.append(atom)
        else:
            parts[-1].append(atom)
    return parts, found


def stripped(atoms: Atoms, is_dropped: Callable[[str], bool] = GAPS.__contains__) -> list[Node]:
    """Without the gaps at its ends."""
    kept = [at for at, atom in enumerate(atoms) if not is_dropped(sign_of(atom))]
    return list(atoms[kept[0] : kept[-1] + 1]) if kept else []


def joined(atoms: Atoms) -> list[Node]:
    """Rows and wide spaces are dropped where a formula runs on, and separate statements where it does not."""
    line: list[Node] = []
    gap: list[Node] = []
    has_relation = is_aligned = False  # whether a relation so far stands at an &
    for at, atom in enumerate(atoms):
        if sign_of(atom) in GAPS:
            gap.append(atom)
            continue
        texts = [sign_of(each) for each in gap]
        ends_row = ROW in texts and sign_of(atom) in COMPARISONS
        if line and sign_of(line[-1]) in PUNCTUATION and (sign_of(atom) in WORDS or ends_row):
            line.pop()
        if line and gap:
            if sign_of(atom) == "-" and has_relation and not wants_operand(line[-1]):
                _refuse_unclear_minus(texts, atoms, at, is_aligned=is_aligned)
            _bridge(line, gap, atom)
        if sign_of(atom) in COMPARISONS:
            has_relation, is_aligned = True, is_aligned or (bool(line) and "&" in texts)
        line.append(atom)
        gap = []
    return line


def _refuse_unclear_minus(gap: list[str], atoms: Atoms, at: int, *, is_aligned: bool) -> None:
    """A minus after a gap may begin a statement, if a relation follows it and it is not set in."""
    if {*gap} == {THIN}:
        return
    is_set_in = ROW in gap and gap[-1] != ROW and (is_aligned or gap[-1] != "&")
    for ahead in range(at, len(atoms)):
        if sign_of(atoms[ahead]) in COMPARISONS:
            is_at_tab = sign_of(atoms[ahead - 1]) == "&"
            if is_set_in and not is_at_tab:
                return
            cause = "this '-' may go on with what is before it, or begin a new statement; join or split them"
            raise atoms[at].error(cause)
        if sign_of(atoms[ahead]) == ROW and gap[-1] != ROW:
            return


def _bridge(line: list[Node], gap: Atoms, after: Node) -> None:
    """Puts at the end of the line what a gap between it and the next atom stands for."""
    texts, tokens = {sign_of(each) for each in gap}, tokens_of(*gap)
    if ROW in texts and sign_of(line[-1]) in PUNCTUATION:
        line[-1] = sign(NEXT_ROW, line[-1].tokens)
    elif sign_of(line[-1]) == ".":
        line[-1] = sign(";", line[-1].tokens)
    elif not wants_operand(line[-1]) and sign_of(after) not in OPERATORS:
        line.append(sign(NEXT_ROW if ROW in texts else THIN if texts == {THIN} else ";", tokens))
