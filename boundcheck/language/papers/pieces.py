"""A display cut at each relation, and wherever a statement might end."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise

from boundcheck.language.latex.tokens import Stream, Token, Tokens, Unreadable, spelled
from boundcheck.language.papers.prose import REFERENCES, labels, plain, references


def _commands(names: str) -> set[str]:
    return {f"\\{name}" for name in names.split()}


DEFINES, DEFINED_BY = r"\coloneqq", r"\eqqcolon"
COMPARISONS = {*"=<>≤≥≠⪯⪰≺≻≈≲≳", DEFINES, DEFINED_BY} | _commands(
    "le leq leqslant leqq ge geq geqslant geqq lt gt ne neq prec preceq preccurlyeq succ succeq succcurlyeq"
    " lesssim gtrsim approx simeq asymp equiv ll gg propto subset subseteq supset supseteq"
)
RELATIONS = COMPARISONS | {"∈"} | _commands("in notin sim to rightarrow longrightarrow mapsto gets leftarrow")
_DEFINING = _commands("coloneq triangleq doteq defeq eqdef Coloneqq")
OPERATORS = {*"+-/*"} | _commands("times cdot pm mp cup cap otimes circ wedge vee")
_OPENING = {*"(["} | _commands("{ langle lbrace lbrack lfloor lceil")
_CLOSING = {*")]"} | _commands("} rangle rbrace rbrack rfloor rceil")
IMPLICATIONS = _commands(
    "implies Rightarrow Longrightarrow iff Leftrightarrow Longleftrightarrow impliedby Leftarrow therefore"
)
ROWS = _commands("\\ cr newline")
WIDE = {"&"} | _commands("quad qquad hfill")
_THIN = {" ", "~", "\\ "} | _commands("par , ; : ! enspace thinspace")
_UNSEEN = _commands(
    "nonumber notag displaystyle textstyle allowbreak displaybreak qedhere qed square blacksquare small"
)
_SPACES = _commands("hspace vspace phantom hphantom vphantom")
_TEXTS = _commands("text textrm textnormal textit textup textbf mbox hbox mathrm emph")
_STACKS = _commands("overset stackrel underset")
_LAYOUTS = re.compile(r"(aligned|alignedat|split|gathered|multlined|array|d?cases)\*?")
CONDITIONS = re.compile(r"\W*(for|if|when|whenever|where|with|provided|s\.?\s?t|such|subject|given)\b", re.I)
_LINKING = re.compile(
    r"and|m(in|ax)imi[sz]e|so|then|hence|thus|since|by|otherwise|i\.e\.|a\.s\.|w\.p\.|\(.*", re.I
)
_NUMBER = re.compile(r"\(((?:[A-Z]\.?)?\d+(?:\.\d+)*[a-z]?)\)[.,]?")
_ASIDE = re.compile(r"(\\left|\\[bB]igg?l?)?[(\[].*[)\]]")


@dataclass
class Sign:
    """A relation, with what is written over it or on its row."""

    token: Token
    labels: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    cites: list[str] = field(default_factory=list)


@dataclass
class Chain:
    """One more side than signs. The first side is empty if the chain goes on from an earlier display."""

    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Sign] = field(default_factory=list)
    lead: str = ""  # the word or the arrow before it
    conditions: list["Chain"] = field(default_factory=list)  # as in "..., for all t > 0"

    @property
    def is_complete(self) -> bool:
        return bool(self.signs) and not self.awaits_operand

    @property
    def awaits_operand(self) -> bool:
        seen = (token.text for token in reversed(self.sides[-1]) if token.text not in _THIN)
        return next(seen, "+") in OPERATORS - {"*"}

    @property
    def is_quantifier(self) -> bool:
        return [token.text for token in self.sides[0][:1]] == [r"\forall"]

    @property
    def is_implied(self) -> bool:
        return self.lead in IMPLICATIONS

    @property
    def tokens(self) -> list[Token]:
        rest = (
            token
            for sign, side in zip(self.signs, self.sides[1:], strict=True)
            for token in (sign.token, *side)
        )
        return [*self.sides[0], *rest]

    def extend(self, other: "Chain") -> None:
        self.sides[-1] += other.sides[0]
        self.sides += other.sides[1:]
        self.signs += other.signs


@dataclass
class Piece:
    """What stands between two places where a statement might end."""

    chain: Chain = field(default_factory=Chain)
    gap: list[Token] = field(default_factory=list)  # the row ends, wide spaces, commas and arrows before it
    words: str = ""  # the text before it, on its row
    after: Sign = field(default_factory=lambda: Sign(Token("")))  # the labels and remarks that follow it

    def follows(self, marks: set[str]) -> bool:
        return any(token.text in marks for token in self.gap)

    @property
    def first(self) -> str:
        return self.chain.sides[0][0].text if self.chain.sides[0] else ""

    @property
    def is_empty(self) -> bool:
        return not self.chain.signs and not self.chain.sides[0]


def cut(tokens: Tokens) -> list[Piece]:
    cutter = _Cutter(Stream(tokens))
    while cutter.stream:
        token = cutter.stream.pop()
        with suppress(Unreadable):
            if cutter.took(token):
                continue
        cutter.keep(token)
    pieces = cutter.pieces
    for piece in pieces:
        piece.chain.sides = [_trimmed(side) for side in piece.chain.sides]
    for piece, following in pairwise([*pieces[1:], Piece()]):
        if _is_aside(piece, following):
            written, piece.chain = piece.chain.tokens, Chain()
            if number := _NUMBER.fullmatch(plain(written).replace(" ", "")):
                piece.after.labels.append(number[1])
            else:
                _note(piece.after, written)
    return pieces


def _is_aside(piece: Piece, following: Piece) -> bool:
    """A number or a remark in brackets, set apart at the end of a row."""
    ends_a_row = following.follows(ROWS) or following.is_empty
    is_apart = piece.follows(WIDE) and not piece.follows(ROWS) and not piece.chain.signs
    return ends_a_row and is_apart and bool(_ASIDE.fullmatch(spelled(piece.chain.tokens)))


def _note(sign: Sign, argument: Tokens) -> None:
    sign.cites += references(argument)
    if words := plain(argument):
        sign.notes.append(words)


def _trimmed(side: list[Token]) -> list[Token]:
    seen = [position for position, token in enumerate(side) if token.text not in _THIN]
    return side[seen[0] : seen[-1] + 1] if seen else []


class _Cutter:
    def __init__(self, stream: Stream) -> None:
        self.stream, self.pieces = stream, [Piece()]
        self._groups = 0  # open braces and environments
        self._brackets = 0
        self._layouts: list[bool] = []  # for each open environment, whether it only lays out rows

    def keep(self, token: Token) -> None:
        piece = self.pieces[-1]
        if token.text not in _THIN or not piece.is_empty:
            piece.chain.sides[-1].append(token)

    def took(self, token: Token) -> bool:
        """Whether the token is structure, and no part of a side."""
        text, stream, after = token.text, self.stream, self.pieces[-1].after
        if text in (r"\label", r"\tag", r"\eqno"):
            stream.take("*")
            argument = stream.argument() if text != r"\eqno" else list(self._rest())
            name = spelled(argument)
            if text == r"\label" or re.fullmatch(r"\(?[\w.]+\)?", name):
                after.labels.append(name if text == r"\label" else name.strip("()"))
            else:
                _note(after, argument)
        elif text in (r"\begin", r"\end"):
            self._environment(token)
        elif text in _UNSEEN:
            pass
        elif self._groups or text == "{":
            self._groups += (text == "{") - (text == "}")
            return self._groups == 1 and text == "{" and self._braced_sign()
        elif text in ROWS:
            self._end_row(token)
        elif text in (r"\intertext", r"\shortintertext"):
            self._cut(token._replace(text="\\\\"))
            self.pieces[-1].gap.append(token._replace(text="."))
            self.pieces[-1].after.cites += references(stream.argument())
        elif text in _SPACES:
            stream.take("*")
            stream.argument()
            if not self._brackets:
                self._cut(token._replace(text=r"\quad"))
        elif text in (r"\left", r"\right"):
            stream.skip_spaces()
            self.keep(token)
            self.keep(stream.pop())
            self._brackets = max(0, self._brackets + (1 if text == r"\left" else -1))
        elif text in _OPENING or text in _CLOSING:
            self._brackets = max(0, self._brackets + (1 if text in _OPENING else -1))
            return False
        elif self._brackets:
            return text == "&"
        elif text in WIDE or text in IMPLICATIONS or text in (",", ";") or self._is_full_stop(text):
            self._cut(token)
        elif text == r"\forall":
            self._cut(token._replace(text=r"\quad"))
            return False
        elif text == ":" and self.pieces[-1].chain.is_quantifier:
            self._cut(token._replace(text=r"\quad"))
        elif text in _TEXTS or text in REFERENCES:
            return self._text(token)
        elif sign := self._sign(token):
            self._add(sign)
        else:
            return False
        return True

    def _rest(self) -> Iterator[Token]:
        while self.stream:
            yield self.stream.pop()

    def _is_full_stop(self, text: str) -> bool:
        return text == "." and not self.stream.peek().isdigit()

    def _cut(self, mark: Token) -> None:
        if not self.pieces[-1].is_empty or (mark.text in ROWS and self.pieces[-1].words):
            self.pieces.append(Piece())
        self.pieces[-1].gap.append(mark)

    def _add(self, sign: Sign) -> None:
        self.pieces[-1].chain.signs.append(sign)
        self.pieces[-1].chain.sides.append([])

    def _end_row(self, token: Token) -> None:
        """A bracket that the author left open ends where a row has its own aligned relation."""
        self.stream.take("*")
        if self.stream.peek() == "[":
            self.stream.optional()
        coming = [text for text in map(self.stream.peek, range(12)) if text != " "]
        if coming[:1] == ["&"]:
            del coming[0]
        if coming and coming[0] in COMPARISONS:
            self._brackets = 0
        if not self._brackets:
            self._cut(token._replace(text="\\\\"))

    def _environment(self, token: Token) -> None:
        argument = self.stream.argument()
        name = spelled(argument)
        if token.text == r"\begin":
            is_outermost = not self._groups and not self._brackets
            stands_alone = self.pieces[-1].is_empty or not name.startswith(("array", "cases", "dcases"))
            is_layout = is_outermost and stands_alone and bool(_LAYOUTS.fullmatch(name))
            self._layouts.append(is_layout)
            if is_layout and self.stream.peek() == "[" and self.stream.peek(2) == "]":
                self.stream.optional()
            if is_layout and name in ("array", "alignedat"):
                self.stream.argument()
        else:
            is_layout = self._layouts.pop() if self._layouts else True
        if not is_layout:
            self._groups += 1 if token.text == r"\begin" else -1
            for kept in (token, token._replace(text="{"), *argument, token._replace(text="}")):
                self.keep(kept)

    def _text(self, token: Token) -> bool:
        """Words end a statement, but `\\text{err}` is a name, and "or" joins two statements into one."""
        argument = self.stream.argument()
        words, before = plain(argument), self.pieces[-1]
        has_space = any(each.text in _THIN for each in _trimmed(argument)) and token.text != r"\mathrm"
        is_known = _LINKING.fullmatch(words) or CONDITIONS.match(words)
        is_aside = before.is_empty and before.follows(WIDE) and not before.follows(ROWS)
        is_aside = is_aside and self.stream.peek() in ("", "\\\\", " ") and len(self.pieces) > 1
        coming = next((text for text in map(self.stream.peek, range(4)) if text not in (" ", "&")), "")
        is_awaited = not before.is_empty and before.chain.awaits_operand
        is_operand = words and not is_known and (is_awaited or coming in RELATIONS | OPERATORS)
        if token.text in REFERENCES:
            before.after.cites += labels(argument)
        elif is_operand or coming in ("_", "^") or not (has_space or is_known or is_aside or not words):
            self.keep(token)
            self.stream.push([token._replace(text="{"), *argument, token._replace(text="}")])
        elif words:
            self._cut(token)
            self.stream.take(":")
            self.pieces[-1].words = f"{self.pieces[-1].words} {words}".strip()
            if words != "and":
                _note(self.pieces[-1].after, argument)
        return True

    def _braced_sign(self) -> bool:
        """`{=}` and `{}={}` only change the spacing."""
        if self._brackets or not (self.stream.peek() == "}" or self.stream.peek(1) == "}"):
            return False
        if self.stream.peek() in RELATIONS:
            self._add(Sign(self.stream.pop()))
        elif self.stream.peek() != "}" or self.stream.peek(1) in ("^", "_"):
            return False
        self.stream.pop()
        self._groups = 0
        return True

    def _sign(self, token: Token) -> Sign | None:
        text, stream = token.text, self.stream
        if text in _DEFINING or (text in (":", r"\colon", r"\vcentcolon") and stream.take("=")):
            return Sign(token._replace(text=DEFINES))
        if text == "=" and stream.take(":"):
            return Sign(token._replace(text=DEFINED_BY))
        if text == r"\not" and stream.take("="):
            return Sign(token._replace(text=r"\ne"))
        if text in "<>" and stream.peek() == "=":
            return Sign(stream.pop()._replace(text=r"\le" if text == "<" else r"\ge"))
        if text in _STACKS or text == r"\mathrel":
            return self._stacked(token)
        side = self.pieces[-1].chain.sides[-1]
        is_operand = side and side[-1].text in ("^", "_", r"\not")
        return Sign(token) if text in RELATIONS and not is_operand else None

    def _stacked(self, token: Token) -> Sign | None:
        """A relation with a remark over it, or one that is put together from parts."""
        arguments = [self.stream.argument() for _ in range(1 if token.text == r"\mathrel" else 2)]
        inside = [each for each in arguments[-1] if each.text not in _THIN | {"{", "}", r"\mathop"}]
        if token.text == r"\mathrel" and inside and inside[0].text in RELATIONS | _STACKS | {":"}:
            self.stream.push(inside[1:] if len(inside) <= 2 else _trimmed(arguments[0])[1:])
            return self._sign(inside[0])
        if token.text in _STACKS and len(inside) == 1 and inside[0].text in RELATIONS:
            is_definition = re.search(r"(?i)\bdef\b|triangle|\\Delta", spelled(arguments[0]))
            sign = Sign(
                token._replace(text=DEFINES if is_definition and inside[0].text == "=" else inside[0].text)
            )
            if sign.token.text != DEFINES:
                _note(sign, arguments[0])
            return sign
        for argument in reversed(arguments):
            self.stream.push([token._replace(text="{"), *argument, token._replace(text="}")])
        return None
