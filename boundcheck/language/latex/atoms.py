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
BREAKS = {*COMPARISONS, *WORDS, ",", ";", ":"}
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
    last_relation = max((at for at, atom in enumerate(atoms) if sign_of(atom) in COMPARISONS), default=-1)
    line: list[Node] = []
    gap: list[Node] = []
    has_relation = False
    for at, atom in enumerate(atoms):
        if sign_of(atom) in GAPS:
            gap.append(atom)
            continue
        texts = [sign_of(each) for each in gap]
        ends_row = ROW in texts and sign_of(atom) in COMPARISONS
        if line and sign_of(line[-1]) in PUNCTUATION and (sign_of(atom) in WORDS or ends_row):
            line.pop()
        if line and gap:
            if sign_of(atom) == "-" and has_relation and at < last_relation:
                _refuse_unclear_minus(line[-1], texts, atom)
            _bridge(line, gap, atom)
        has_relation = has_relation or sign_of(atom) in COMPARISONS
        line.append(atom)
        gap = []
    return line


def _refuse_unclear_minus(before: Node, gap: list[str], minus: Node) -> None:
    is_indented = ROW in gap and gap[-1] != ROW
    if {ROW, WIDE} & {*gap} and not is_indented and not wants_operand(before):
        raise minus.error(
            "this '-' may go on with what is before it, or begin a new statement; join or split them"
        )


def _bridge(line: list[Node], gap: Atoms, after: Node) -> None:
    """Puts at the end of the line what a gap between it and the next atom stands for."""
    texts, tokens = {sign_of(each) for each in gap}, tokens_of(*gap)
    if ROW in texts and sign_of(line[-1]) in PUNCTUATION:
        line[-1] = sign(r"\and", line[-1].tokens)
    elif sign_of(line[-1]) == ".":
        line[-1] = sign(";", line[-1].tokens)
    elif not wants_operand(line[-1]) and sign_of(after) not in OPERATORS:
        line.append(sign(r"\and" if ROW in texts else THIN if texts == {THIN} else ";", tokens))
