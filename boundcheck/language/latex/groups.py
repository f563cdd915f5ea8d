"""Braces, which do not show on the page, and the scripts and accents that are put on atoms."""

from dataclasses import dataclass, replace

from boundcheck.language.latex.atoms import (
    BREAKS,
    GAPS,
    OPERATORS,
    Atoms,
    Fork,
    fold_operator,
    sign,
    stripped,
)
from boundcheck.language.latex.grammar import structured
from boundcheck.language.latex.tokens import Tokens, Unreadable, spelled
from boundcheck.language.latex.tree import (
    MAX_NESTING,
    Command,
    Fenced,
    Node,
    Number,
    Run,
    Scripted,
    Symbol,
    Unparsed,
    scripts,
    sign_of,
    tokens_of,
)
from boundcheck.language.latex.vocabulary import RAISED_MARKS, THIN


@dataclass(frozen=True)
class Group(Node):
    atoms: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.atoms


def _only(atom: Node) -> Node:
    """Braces round one atom do nothing."""
    while isinstance(atom, Group) and len(inside := stripped(atom.atoms)) == 1:
        atom = inside[0]
    return atom


def accented(atoms: Atoms, mark: str, tokens: Tokens) -> Node:
    atom = _only(Group(tuple(atoms), tokens=tokens))
    base = scripts(atom)[0]
    if not isinstance(base, Symbol):
        cause = Unreadable(f"the accent in '{spelled(tokens)}' is on more than a letter", tokens[0])
        return Unparsed(spelled(tokens), cause, tuple(atoms), tokens=tokens)
    marked = replace(
        base, marks=(mark, *base.marks) if {*base.marks} <= {"star", "prime"} else (*base.marks, mark)
    )
    return (
        replace(atom, base=marked, tokens=tokens)
        if isinstance(atom, Scripted)
        else replace(marked, tokens=tokens)
    )


def with_script(atom: Node, script: Node, tokens: Tokens, *, is_above: bool) -> Node:
    """Stars and primes that begin a letter's superscript become part of the letter."""
    if atom.depth > 5 * MAX_NESTING:
        raise atom.error(f"the formula is nested past the limit of {MAX_NESTING} levels")
    if isinstance(atom, Fork):
        options = [
            [*rest, with_script(last, script, tokens, is_above=is_above)] for *rest, last in atom.options
        ]
        return replace(atom, options=tuple(options), tokens=tokens)
    is_braced = isinstance(atom, Group)
    base, below, above = scripts(atom := _only(atom))
    if (above if is_above else below) is not None:
        if not is_braced:
            raise script.error(f"'{spelled(tokens)}' has two scripts in one place")
        base, below, above = atom, None, None
    if not is_above:
        return Scripted(base, script, above, tokens=tokens)
    items = list(script.items if isinstance(script, Run) else [script])
    while isinstance(base, Symbol) and items and sign_of(items[0]) in RAISED_MARKS:
        base = replace(base, marks=(*base.marks, RAISED_MARKS[sign_of(items.pop(0))]))
        if len(base.marks) > MAX_NESTING:
            raise base.error(f"a letter has more than the limit of {MAX_NESTING} marks")
        script = items[0] if len(items) == 1 else Run(tuple(items), tokens=tokens_of(*items))
    if items:
        return Scripted(base, below, script, tokens=tokens)
    return Scripted(base, below, tokens=tokens) if below else replace(base, tokens=tokens)


def ungrouped(atoms: Atoms) -> list[Node]:
    """The line without its braces. Where they group what the page does not show as grouped, it forks."""
    line: list[Node] = []
    marks = [atom for atom in atoms if not isinstance(atom, Group) or atom.atoms]
    before: Node | None = None
    for at, atom in enumerate(marks):
        if isinstance(scripts(atom)[0], Group):
            following = (mark for mark in marks[at + 1 : at + 6] if sign_of(mark) not in GAPS)
            line += _opened(atom, before, next(following, None))
        else:
            line.append(atom)
        before = before if sign_of(atom) in GAPS or not line else line[-1]
    return _numbers_apart(line)


def _opened(atom: Node, before: Node | None, after: Node | None) -> list[Node]:
    group, below, above = scripts(atom)
    inside = stripped(ungrouped(group.children), THIN.__eq__)
    head = scripts(before)[0] if before else None
    is_argument = isinstance(head, Symbol) and (
        head.font == "bb" or (head.font == "upright" and len(head.letter) > 1)
    )
    is_argument = is_argument and before is not None and not fold_operator(before)
    if not inside or (len(inside) == 1 and (not is_argument or isinstance(scripts(inside[0])[0], Fenced))):
        return inside
    try:
        grouped: Node = Fenced("{", structured(inside), "}", tokens=group.tokens)
    except Unreadable:
        return _on_last(inside, below, above)
    if isinstance(atom, Scripted):
        grouped = replace(atom, base=grouped)
    is_beside_word = sign_of(before) == r"\provided" or sign_of(after) == r"\provided"
    if is_argument or sign_of(before) == "/" or is_beside_word:
        return [grouped]
    is_product = not any(sign_of(each) in (*BREAKS, "+", "-", "/") or fold_operator(each) for each in inside)
    is_term = (before is None or sign_of(before) in (*BREAKS, "+")) and (
        after is None or sign_of(after) in (*BREAKS, "+", "-")
    )
    if atom is group and (is_product or is_term or sign_of(inside[-1]) in OPERATORS):
        return inside
    question = f"the braces in '{atom}' do not show on the page, so they may or may not group"
    return [Fork(question, ([grouped], _on_last(inside, below, above)), tokens=atom.tokens)]


def _on_last(atoms: list[Node], below: Node | None, above: Node | None) -> list[Node]:
    last = atoms[-1]
    for script in filter(None, (below, above)):
        braced = Group((last,), tokens=last.tokens)
        last = with_script(braced, script, tokens_of(last, script), is_above=script is above)
    return [*atoms[:-1], last]


def _numbers_apart(line: list[Node]) -> list[Node]:
    """`1\\,000` and `2\\frac12` may each be one number or a product."""
    result: list[Node] = []
    for atom in line:
        at = len(result) - (2 if result and sign_of(result[-1]) == THIN else 1)
        first = result[at] if at >= 0 else None
        if isinstance(first, Number) and (whole := _one_number(first, atom)):
            question = f"'{whole}' may be one number or a product"
            is_thousands = isinstance(atom, Number) and atom.digits.startswith("0")
            options = [whole], [first, sign(r"\cdot", []), atom]
            result[at:] = [whole if is_thousands else Fork(question, options, tokens=whole.tokens)]
        elif isinstance(first, Fork) and isinstance(atom, Number):
            raise atom.error(f"it is unclear where the number after '{first}' begins")
        else:
            result.append(atom)
    return result


def _one_number(first: Number, second: Node) -> Node | None:
    tokens, base = tokens_of(first, second), scripts(second)[0]
    if isinstance(base, Number) and first.digits.replace(".", "").isdigit() and "." not in base.digits:
        whole = Number(first.digits + base.digits, tokens=tokens)
        return replace(second, base=whole, tokens=tokens) if isinstance(second, Scripted) else whole
    match second:
        case Command(r"\frac", (Number(top), Number(bottom))) if (first.digits + top + bottom).isdigit():
            if (len(top), top) < (len(bottom), bottom):
                return Fenced("(", structured([first, sign("+", []), second]), ")", tokens=tokens)
    return None
