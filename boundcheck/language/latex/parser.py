"""Tokens to a tree. This reads the atoms of each line: letters, numbers, brackets, commands and scripts."""

import re
from collections.abc import Collection
from dataclasses import replace

from boundcheck.language.latex.atoms import (
    COMPARISONS,
    GAPS,
    OPERATORS,
    PUNCTUATION,
    Atoms,
    Fork,
    fold_operator,
    sign,
    split,
    stripped,
)
from boundcheck.language.latex.grammar import structured
from boundcheck.language.latex.groups import Group, accented, ungrouped, with_script
from boundcheck.language.latex.layout import cleaned
from boundcheck.language.latex.tokens import Token, Tokens, Unreadable, spelled
from boundcheck.language.latex.tree import (
    MAX_NESTING,
    Command,
    Fenced,
    Node,
    Number,
    Symbol,
    Table,
    Unparsed,
    sign_of,
    tokens_of,
)
from boundcheck.language.latex.vocabulary import (
    ACCENTS,
    BRACKETS,
    FONT_SWITCHES,
    FONTS,
    GREEK,
    MATRICES,
    NAMED,
    ROW,
    THIN,
    UNMARKED,
)

MAX_TOKENS = 20_000
MAX_DIGITS = 1_000
_CLOSING = {*BRACKETS.values(), "}"}
_INFIX = {r"\over": r"\frac", r"\choose": r"\binom"}
_OF_LAWS = re.compile(r"(\\math\w+\{)?([dDpPL]|law|dist|a\.?s\.?)}?|\\text a\.s\.?")
_OF_ANOTHER_RELATION = re.compile(r"^([-+<>=/]|\\(sim|approx|times|[lg]e))$|\\infty|w\.?h\.?p|w\.p\.")


def parse(tokens: Tokens) -> Node:
    """The tree of a statement or an expression whose macros are expanded. Raises `Unreadable`."""
    if len(tokens) > MAX_TOKENS:
        raise Unreadable(f"the formula is longer than the limit of {MAX_TOKENS:,} tokens", tokens[0])
    reader = _Reader(cleaned(tokens))
    atoms = reader.line("")
    if reader.peek():
        raise Unreadable(f"'{reader.peek()}' closes nothing", reader.next())
    atoms = stripped(ungrouped(atoms))
    while atoms and sign_of(atoms[-1]) in (*PUNCTUATION, *GAPS):
        atoms.pop()
    return structured(atoms)


def _tolerated(atoms: Atoms) -> Node:
    """What is no formula may still be part of a name, or the argument of an opaque call."""
    try:
        return structured(ungrouped(atoms))
    except Unreadable as error:
        tokens = tokens_of(*atoms)
        return Unparsed(spelled(tokens), error, tuple(atoms), tokens=tokens)


def _is_word(letters: str, font: str, *, is_subscript: bool) -> bool:
    """Whether letters with no space between them are one name, and not a product or several indices."""
    if font in ("upright", "sf") or letters in UNMARKED:
        return True
    if font:
        return letters == "tr" or bool(re.fullmatch("[A-Za-z][a-z]{2,}", letters))
    if re.fullmatch("[A-Z][a-z]*[aeou][a-z]*", letters) and len(letters) > 4:  # as Regret is
        return True
    has_vowel = re.search("[aeou]", letters) or ("i" in letters[1:] and "j" not in letters)
    return is_subscript and len(letters) > 2 and bool(has_vowel)


class _Reader:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.at, self.depth = tokens, 0, 0
        self.is_subscript = False

    def peek(self) -> str:
        """The next token that is not a space."""
        while self.text(self.at) == " ":
            self.at += 1
        return self.text(self.at)

    def text(self, at: int) -> str:
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def next(self) -> Token:
        if not self.peek():
            raise Unreadable("the formula ends too early", self.tokens[-1])
        self.at += 1
        return self.tokens[self.at - 1]

    def since(self, start: int) -> Tokens:
        return self.tokens[start : self.at]

    def line(self, font: str) -> list[Node]:
        """Atoms up to the next closing bracket."""
        atoms: list[Node] = []
        while (text := self.peek()) and text not in _CLOSING and not text.startswith(r"\end{"):
            if text in FONT_SWITCHES:
                font = FONT_SWITCHES[self.next().text]
            elif text == "'" and all(sign_of(atom) == r"\prime" for atom in atoms):  # as in x^{''}
                atoms.append(sign(r"\prime", [self.next()]))
            elif text in ("^", "_", "'"):
                self._script(atoms)
            else:
                atoms += self._atoms(font, is_alone=False)
        parts, infixes = split(atoms, _INFIX)
        if len(infixes) == 1:
            return [
                Command(_INFIX[sign_of(infixes[0])], tuple(map(_tolerated, parts)), tokens=tokens_of(*atoms))
            ]
        return atoms

    def _closed(self, opening: Token, closing: Collection[str], font: str) -> list[Node]:
        atoms = self.line(font)
        if self.peek() not in closing:
            is_cases = opening.text == r"\{" and len(atoms) >= 1 and isinstance(atoms[0], Table)
            if not is_cases:
                raise Unreadable(f"'{opening.text}' is not closed", opening)
            return atoms
        self.next()
        return atoms

    def _argument(self, font: str) -> list[Node]:
        """What is in braces, or one token with its own arguments."""
        if self.peek() in (*_CLOSING, "^", "_"):
            raise Unreadable(f"an argument is missing before '{self.peek()}'", self.next())
        atoms = self._atoms(font, is_alone=True)
        return list(atoms[0].atoms) if len(atoms) == 1 and isinstance(atoms[0], Group) else atoms

    def _atoms(self, font: str, *, is_alone: bool) -> list[Node]:
        token = self.next()
        if self.depth > MAX_NESTING:
            raise Unreadable(f"the formula is nested past the limit of {MAX_NESTING} levels", token)
        self.depth += 1
        atoms = self._read(token, font, is_alone=is_alone)
        self.depth -= 1
        return atoms

    def _read(self, token: Token, font: str, *, is_alone: bool) -> list[Node]:
        text, start = token.text, self.at - 1
        if re.fullmatch("[0-9]", text) or (text == "." and self._begins_decimal()):
            return self._number(font, is_alone=is_alone)
        if text.isalpha():
            return self._letters(font, is_alone=is_alone)
        if text == "{":
            return [Group(tuple(self._closed(token, ["}"], font)), tokens=self.since(start))]
        if text in BRACKETS and not is_alone:
            return self._fenced(token, font)
        if text.startswith(r"\begin{"):
            return [self._table(token, font)]
        if text in FONTS:
            return self._in_font(token, FONTS[text] or font)
        if text in ACCENTS:
            return [accented(self._argument(font), ACCENTS[text], self.since(start))]
        if text == "." and self.text(self.at) == " " and self.text(start - 1) != " ":
            return [sign(";", [token])]
        if text == "." and self.peek().isdecimal():
            raise Unreadable("this '.' may be a decimal point or a product; write 0.5 or \\cdot 5", token)
        if text == "!" and self.text(self.at) == "=":
            tokens = [token, self.next()]
            options = [sign("!", tokens[:1]), sign("=", tokens[1:])], [sign(r"\ne", tokens)]
            return [Fork("'!=' may be a factorial or 'not equal'", options, tokens=tokens)]
        return self._command(token, font)

    def _command(self, token: Token, font: str) -> list[Node]:
        text, name, start = token.text, token.text[1:], self.at - 1
        if token.is_command and name.removeprefix("var") in GREEK:
            font = font if font != "upright" else ""
            return [
                Symbol(name.removeprefix("var"), font or ("" if name in GREEK else "var"), tokens=[token])
            ]
        if token.is_command and name in NAMED:
            return [Symbol(name, "upright", tokens=[token])]
        if text in (r"\frac", r"\binom", r"\sqrt"):
            return [self._with_arguments(token, font)]
        if text in (r"\overset", r"\underset"):
            return self._stacked(token, font)
        if text in (r"\underbrace", r"\overbrace"):
            atoms = self._argument(font)
            if self.peek() == ("_" if text == r"\underbrace" else "^"):
                self.next()
                self._label()
            return [Group(tuple(atoms), tokens=self.since(start))]
        if text == r"\substack":
            return self._argument(font)
        return [sign(text, [token])]

    def _with_arguments(self, command: Token, font: str) -> Node:
        start, is_root = self.at - 1, command.text == r"\sqrt"
        degree = [self._closed(self.next(), ["]"], font)] if is_root and self.peek() == "[" else []
        arguments = [self._argument(font) for _ in range(1 if is_root else 2)]
        if self.text(self.at - 1).isdecimal() and self.text(self.at).isdecimal():
            raise Unreadable(f"TeX gives {command.text} only one digit of this number; add braces", command)
        return Command(command.text, tuple(map(_tolerated, arguments + degree)), tokens=self.since(start))

    def _label(self) -> str:
        """A remark that is set over or under a formula, which need not be one itself."""
        if self.peek() != "{":
            return spelled(tokens_of(*self._argument("")))
        start, depth = self.at, 0
        while depth := depth + {"{": 1, "}": -1}.get(self.next().text, 0):
            pass
        return spelled(self.tokens[start + 1 : self.at - 1])

    def _stacked(self, command: Token, font: str) -> list[Node]:
        start = self.at
        label, base = self._label(), stripped(self._argument(font))
        if len(base) == 1 and sign_of(base[0]) in (*COMPARISONS, r"\implies", r"\iff"):
            if sign_of(base[0]) == "=" and _OF_LAWS.fullmatch(label):
                raise Unreadable(
                    f"'=' under '{label}' compares laws, and not numbers", command, "unspecified laws"
                )
            if _OF_ANOTHER_RELATION.search(label):
                cause = f"'{label}' on '{base[0]}' may make it another relation"
                raise Unreadable(cause, command, "this relation")
            return base
        if len(base) != 1:
            raise Unreadable(f"{command.text} can be read only on a relation or an operator", command)
        end, self.at = self.at, start
        script = _tolerated(self._argument(""))
        self.at = end
        stacked = with_script(base[0], script, self.since(start - 1), is_above=command.text == r"\overset")
        if command.text == r"\overset" and not fold_operator(stacked):
            raise Unreadable(f"{command.text} can be read only on a relation or an operator", command)
        return [stacked]

    def _begins_decimal(self) -> bool:
        before = self.text(self.at - 3 if self.text(self.at - 2) == " " else self.at - 2)
        return self.text(self.at).isdecimal() and before in ("", "{", *BRACKETS, *OPERATORS, *GAPS)

    def _matched(self, pattern: str, start: int) -> str:
        """Reads the tokens from `start` on that are single characters and match a pattern."""
        end = start
        while re.fullmatch(pattern, self.text(end)):
            end += 1
        self.at = end
        return "".join(token.text for token in self.since(start))

    def _number(self, font: str, *, is_alone: bool) -> list[Node]:
        start = self.at - 1
        digits = self.text(start) if is_alone else self._matched("[0-9]", start)
        while not is_alone and re.fullmatch(r"\{,}\d{3}\D?", self._ahead(7)):
            digits += self._matched("[0-9]", self.at + 3)
        if not is_alone and re.match(r"\.[0-9]", self._ahead(2)):
            digits += "." + self._matched("[0-9]", self.at + 1)
        tokens = self.since(start)
        if len(digits) > MAX_DIGITS or (not is_alone and re.match(r"e[-+]?[0-9]{4}", self._ahead(6))):
            raise Unreadable(f"the number is past the limit of {MAX_DIGITS:,} digits", tokens[0])
        if font in ("bold", "bb") and digits in ("0", "1"):
            return [Symbol(digits, font, tokens=tokens)]
        number = Number("0" + digits if digits.startswith(".") else digits, tokens=tokens)
        if is_alone or not (power := re.match(r"e([-+]?)([0-9]+)", self._ahead(6))):
            return [number]
        rest = self.tokens[self.at : self.at + len(power[0])]
        self.at += len(rest)
        whole = Number(number.digits + power[0], tokens=self.since(start))
        signs = [sign(power[1], rest[1:2])] if power[1] else []
        apart = [
            number,
            Symbol("e", tokens=rest[:1]),
            *signs,
            Number(power[2], tokens=rest[1 + len(signs) :]),
        ]
        return [
            Fork(f"'{whole}' may be one number, or hold the letter e", ([whole], apart), tokens=whole.tokens)
        ]

    def _ahead(self, count: int) -> str:
        return "".join(token.text[0] for token in self.tokens[self.at : self.at + count])

    def _letters(self, font: str, *, is_alone: bool) -> list[Node]:
        start = self.at - 1
        if is_alone or not self.text(start).isascii():
            return [Symbol(self.text(start), font, tokens=self.since(start))]
        letters = self._matched("[A-Za-z0-9]" if font == "upright" else "[A-Za-z]", start)
        if len(letters) > 1 and _is_word(letters, font, is_subscript=self.is_subscript):
            return [Symbol(letters, "upright" if letters in UNMARKED else font, tokens=self.since(start))]
        return [Symbol(token.text, font, tokens=[token]) for token in self.since(start)]

    def _in_font(self, command: Token, font: str) -> list[Node]:
        start = self.at - 1
        atoms = self._argument(font)
        words = [atom.letter for atom in atoms if isinstance(atom, Symbol)]
        is_phrase = len(words) > 1 and all(isinstance(a, Symbol) or sign_of(a) in (THIN, "-") for a in atoms)
        if command.text == r"\operatorname" and is_phrase:
            return [Symbol("".join(words), font, tokens=self.since(start))]
        return [replace(atoms[0], tokens=self.since(start))] if len(atoms) == 1 else atoms

    def _fenced(self, opening: Token, font: str) -> list[Node]:
        start = self.at - 1
        closing = (")", "]") if opening.text in ("(", "[") else (BRACKETS[opening.text],)
        atoms = self._closed(opening, closing, font)
        last = self.text(self.at - 1)
        if last not in closing and isinstance(table := atoms[0], Table):  # an array after a lone brace
            return [replace(table, environment="cases"), *atoms[1:]]
        return [Fenced(opening.text, _tolerated(atoms), last, tokens=self.since(start))]

    def _table(self, opening: Token, font: str) -> Node:
        start, name = self.at - 1, opening.text.removeprefix(r"\begin{").removesuffix("}")
        if name not in (*MATRICES, "cases", "dcases"):
            raise Unreadable(f"the environment '{name}' cannot be read", opening)
        atoms = self._closed(opening, [rf"\end{{{name}}}"], font)
        rows = tuple(
            tuple(map(_cell, split(row, ["&"])[0])) for row in split(atoms, [ROW])[0] if stripped(row)
        )
        return Table(name.removeprefix("d"), rows, tokens=self.since(start))

    def _script(self, atoms: list[Node]) -> None:
        """Puts the script that comes next on the last atom."""
        start, mark = self.at, self.next()
        while atoms and (
            sign_of(atoms[-1]) == THIN or (isinstance(atoms[-1], Group) and not atoms[-1].atoms)
        ):
            atoms.pop()
        if not atoms:
            raise Unreadable(f"nothing stands before '{mark.text}'", mark)
        base, is_above = atoms.pop(), mark.text != "_"
        was_subscript, self.is_subscript = self.is_subscript, not is_above
        first = self.peek() if mark.text != "'" else ""
        inside = [sign(r"\prime", [mark])] if mark.text == "'" else self._argument("")
        self.is_subscript = was_subscript

        def scripted(script: Atoms) -> Node:
            tokens = [*base.tokens, *self.since(start)]
            return (
                with_script(base, _tolerated(script), tokens, is_above=is_above) if stripped(script) else base
            )

        short, at = scripted(inside), self.at - 1
        if not (first.isdecimal() and re.match(r"\.?[0-9]", self._ahead(2))):
            atoms.append(short)
            return
        self.at = at
        whole = Number(self._matched("[0-9.]", at).rstrip("."), tokens=self.since(at))
        self.at = at + len(whole.digits)
        rest = Number(re.sub(r"^\.", "0.", whole.digits[1:]), tokens=self.since(at + 1))
        long = scripted([whole])
        question = f"TeX sets only the first digit of '{long}' as a script"
        atoms.append(Fork(question, ([short, rest], [long]), tokens=long.tokens))


def _cell(atoms: Atoms) -> Node:
    """The words that begin a condition, and the commas that end a cell, say nothing."""
    return _tolerated(stripped(atoms, lambda text: text in (*GAPS, *PUNCTUATION, r"\if", r"\forall")))
