"""Sums of terms. A `\\sum` or the like takes in those up to the last that uses its index."""

from collections.abc import Sequence

from boundcheck.language.latex.atoms import Atoms, fold_operator, wants_operand
from boundcheck.language.latex.tree import (
    MAX_NESTING,
    Choice,
    Command,
    Fold,
    Node,
    Run,
    Sum,
    bound_by,
    scripts,
    sign_of,
    tokens_of,
)
from boundcheck.language.latex.vocabulary import THIN

Term = tuple[Atoms, Node]  # the sign, if there is one, and what follows it


def summed(line: Atoms) -> Node:
    terms: list[tuple[Atoms, list[Node]]] = [([], [])]
    for atom in line:
        signs, atoms = terms[-1]
        if sign_of(atom) in ("+", "-") and not signs and not atoms:
            terms[-1] = [atom], []
        elif sign_of(atom) in ("+", "-") and atoms and not wants_operand(atoms[-1]):
            terms.append(([atom], []))
        else:
            atoms.append(atom)
    if not terms[-1][1]:
        raise line[-1].error(f"nothing stands after '{line[-1]}'")
    wide, reaching = _reaching(terms)
    if not reaching:
        return wide
    narrow = _sum([(signs, _term(atoms, [])) for signs, atoms in terms])
    question = (
        f"{', '.join(sorted(reaching))} is an index and a variable too, so '{wide}' may end in two places"
    )
    return Choice(question, (wide, narrow), frozenset(reaching), tokens=wide.tokens)


def _reaching(terms: Sequence[tuple[Atoms, Atoms]]) -> tuple[Node, set[str]]:
    """The sum, and the indices that made a fold take in later terms. It is built from its end."""
    built: list[Term] = []
    furthest: dict[str, int] = {}  # for each free letter, the first place in `built` that has it
    reaching: set[str] = set()
    for signs, atoms in reversed(terms):
        used = _bound_in(atoms) & furthest.keys()
        cut = min((furthest[letter] for letter in used), default=len(built))
        later, built[cut:] = built[cut:][::-1], []
        for letter in {letter for _, node in later for letter in node.free if furthest[letter] >= cut}:
            del furthest[letter]
        node = _term(atoms, later)
        if node.depth > 5 * MAX_NESTING:
            raise node.error(f"the formula is nested past the limit of {MAX_NESTING} levels")
        for letter in node.free:
            furthest.setdefault(letter, cut)
        built.append((signs, node))
        reaching |= used
    return _sum(built[::-1]), reaching


def _sum(terms: Sequence[Term]) -> Node:
    if len(terms) == 1 and not terms[0][0]:
        return terms[0][1]
    written = tuple("".join(map(sign_of, signs)) for signs, _ in terms)
    tokens = [token for signs, node in terms for token in tokens_of(*signs, node)]
    return Sum(written, tuple(node for _, node in terms), tokens=tokens)


def _term(atoms: Atoms, later: Sequence[Term]) -> Node:
    heads = [at for at, atom in enumerate(atoms) if fold_operator(atom)]
    if not heads:
        return _run(atoms)
    head, rest = atoms[heads[0]], atoms[heads[0] + 1 :]
    if len(heads) > MAX_NESTING:
        raise head.error(f"the formula is nested past the limit of {MAX_NESTING} levels")
    if not rest:
        raise head.error(f"nothing stands after '{head}'")
    inner = _bound_in(rest)
    cut = max((at + 1 for at, (_, node) in enumerate(later) if node.free & inner), default=0)
    body = _sum([([], _term(rest, later[:cut])), *later[cut:]])
    _, below, above = scripts(head)
    fold = Fold(fold_operator(head), below, above, body, tokens=tokens_of(head, body))
    return _run([*atoms[: heads[0]], fold])


def _run(atoms: Atoms) -> Node:
    items: list[Node] = []
    spaced = set()
    for atom in atoms:
        if sign_of(atom) == THIN:
            spaced.add(len(items))
        elif sign_of(atom) == "!" and items:
            items[-1] = Command("!", (items[-1],), tokens=tokens_of(items[-1], atom))
            if items[-1].depth > 5 * MAX_NESTING:
                raise atom.error(f"the formula is nested past the limit of {MAX_NESTING} levels")
        else:
            items.append(atom)
    return items[0] if len(items) == 1 else Run(tuple(items), frozenset(spaced), tokens=tokens_of(*atoms))


def _bound_in(atoms: Atoms) -> frozenset[str]:
    return frozenset().union(*(bound_by(scripts(atom)[1]) for atom in atoms if fold_operator(atom)))
