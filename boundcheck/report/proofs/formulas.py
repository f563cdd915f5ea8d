"""A proof's formulas in LaTeX. None is cut short: the parts of a very long one get names of their own."""

import re
from collections.abc import Callable

from boundcheck.terms.definitions import named
from boundcheck.terms.latex import latex
from boundcheck.terms.sorts import List, Matrix, Operator, Scalar, ShapeError
from boundcheck.terms.term import SYMBOLS, Term
from boundcheck.terms.text import as_printed, marking

_LONGEST = 150  # printed parts, which fill about three lines
_SHORTEST_NAMED = 20
_MARKED = re.compile("\x02([^\x02]*?)\x03([0-9]+)\x04")


class Formulas:
    """Those of one proof, in which a part has the same name throughout."""

    def __init__(self) -> None:
        self.definitions: list[str] = []  # of the names, each after those that it uses
        self._names: dict[Term, Term] = {}
        self._short: dict[Term, Term] = {}
        self._sizes: dict[Term, int] = {}

    def latex(self, term: Term) -> str:
        return latex(self._shortened(as_printed(term)))

    def sentence(self, write: Callable[[], str]) -> tuple[str, tuple[str, ...]]:
        """What `write` says, as text, and as words and LaTeX in turn if it prints any term."""
        terms: dict[Term, int] = {}
        with marking(lambda term, text: f"\x02{text}\x03{terms.setdefault(term, len(terms))}\x04"):
            marked = write()
        words, numbers, in_order = _MARKED.split(marked)[::3], _MARKED.split(marked)[2::3], list(terms)
        typeset = [words[0]]
        for number, following in zip(numbers, words[1:], strict=True):
            typeset += [self.latex(in_order[int(number)]), following]
        return _MARKED.sub(r"\1", marked), tuple(typeset) if numbers else ()

    def _shortened(self, term: Term) -> Term:
        if term not in self._short:
            self._short[term] = term if self._size(term) <= _LONGEST else self._with_named_parts(term)
        return self._short[term]

    def _with_named_parts(self, term: Term) -> Term:
        """The longest first, until it is short enough."""
        parts = [self._shortened(part) for part in term.parts]
        for place in sorted(range(len(parts)), key=lambda place: -self._size(parts[place])):
            is_value = isinstance(parts[place].sort, Scalar | Matrix | Operator | List)
            is_needed = sum(map(self._size, parts)) > _LONGEST
            if is_value and is_needed and self._size(parts[place]) >= _SHORTEST_NAMED:
                parts[place] = self._name(parts[place])
        short = dict(zip(term.parts, parts, strict=True))
        try:
            return term.rebuilt(*(short.get(arg, arg) for arg in term.args))
        except ShapeError:  # a size must stay as it is written
            return term

    def _name(self, part: Term) -> Term:
        if part not in self._names:
            number = len(self._names) + 1
            indices = ", ".join(sorted(latex(symbol) for symbol in part.free if symbol.op == "index"))
            symbol = rf"\mathrm{{part}}_{{{number}}}" + (f"({indices})" if indices else "")
            self._names[part] = named(f"part_{number}", part, symbol)
            self.definitions.append(f"{symbol} = {latex(part)}")
        return self._names[part]

    def _size(self, term: Term) -> int:
        """How many parts are printed. A name is one, whatever it stands for."""
        if term not in self._sizes:
            is_name = term.op in (*SYMBOLS, "system", "define")
            self._sizes[term] = 1 if is_name else 1 + sum(map(self._size, term.parts))
        return self._sizes[term]
