"""An author's macros: reading their definitions, and expanding them within limits. Nothing is run."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property

from boundcheck.language.latex.tokens import Stream, Token, Tokens, Unreadable, spelled, tokenise
from boundcheck.language.latex.vocabulary import ACCENTS, FONTS, GREEK, NAMED, RELATIONS, SYNONYMS, commands

MAX_STEPS = 100_000  # tokens that the macros of one formula may read and write
MAX_DEPTH = 100  # macros that are being expanded inside one another

# Commands of common packages, and abbreviations that mean the same in every paper. An author's own win.
_CUSTOMARY = r"""
\DeclarePairedDelimiter\abs\lvert\rvert \DeclarePairedDelimiter\norm\lVert\rVert
\DeclarePairedDelimiter\floor\lfloor\rfloor \DeclarePairedDelimiter\ceil\lceil\rceil
\def\E{\mathbb{E}} \def\R{\mathbb{R}} \def\eps{\epsilon} \def\ensuremath#1{#1} \def\xspace{}
\def\tr{\operatorname{tr}} \def\Tr{\operatorname{tr}} \def\rank{\operatorname{rank}}
\def\diag{\operatorname{diag}} \def\sp{^} \def\sb{_} \def\protect{} \def\relax{}
\def\mathchoice#1#2#3#4{#1} \def\texorpdfstring#1#2{#1}
"""
_ARGUMENTS = {
    **dict.fromkeys(commands("frac dfrac tfrac cfrac nicefrac sfrac binom dbinom tbinom"), 2),
    **dict.fromkeys([r"\sqrt", *ACCENTS, *FONTS], 1),
}
_BUILT_IN = {*_ARGUMENTS, *RELATIONS, *SYNONYMS, *commands(" ".join(GREEK + NAMED))}
_OPENS = re.compile(r"\{|\\begingroup|\\if(?!f$|thenelse$).*")
_CLOSES = ("}", r"\endgroup", r"\fi")


@dataclass(frozen=True)
class Macro:
    body: Tokens
    delimiters: tuple[tuple[str, ...], ...] = ()  # for each parameter, the tokens that end it, if any do
    prefix: tuple[str, ...] = ()  # what must stand before the first argument
    default: Tokens | None = None  # of the first parameter, which is then optional
    is_sized: bool = False  # a pair of delimiters, which takes a star or a size first
    is_primitive: bool = False  # a copy of one of LaTeX's own commands, which later definitions do not reach
    refusal: str = ""  # why its meaning is unknown, if it is

    @cached_property
    def wording(self) -> tuple[object, ...]:
        return spelled(self.body), self.delimiters, self.prefix, spelled(self.default or []), self.refusal


class Macros:
    """The definitions read so far. A later one replaces an earlier one."""

    def __init__(self, definitions: str = "", file: str = "") -> None:
        self._defined: dict[str, Macro] = {}
        self.steps = 0  # of all expansions so far, whether or not they ended
        stream = Stream(tokenise(definitions, file))
        depth = 0  # of groups and conditions
        while stream:
            token = stream.pop()
            depth = max(0, depth + bool(_OPENS.fullmatch(token.text)) - (token.text in _CLOSES))
            with suppress(Unreadable):  # a strange definition costs only the formulas that use it
                if token.text == r"\newif":
                    stream.argument()
                elif token.text in (r"\begin", r"\end") and spelled(stream.argument()) != "document":
                    depth = max(0, depth + (1 if token.text == r"\begin" else -1))
                self.define(token, stream, is_certain=not depth)

    def __contains__(self, command: str) -> bool:
        """Whether the author has defined the command."""
        return command in self._defined

    def copy(self) -> "Macros":
        copied = Macros()
        copied._defined = dict(self._defined)
        return copied

    def get(self, command: str) -> Macro | None:
        return self._defined.get(command) or _customary().get(command)

    def define(self, command: Token, stream: Stream, *, is_certain: bool = True) -> bool:
        """If the token just read begins a definition, reads the rest of it. Raises `Unreadable`.

        One in a group or under a condition is not certain: if it changes a meaning, neither can be used.
        """
        if command.text == r"\let":
            name = _name(stream)
            stream.take("=")
            stream.skip_spaces()
            meaning = stream.pop()
            macro = self.get(meaning.text) or Macro([meaning], is_primitive=True)
        elif read := _DEFINITIONS.get(command.text):
            stream.take("*")
            name = _name(stream)
            macro = read(stream)
        else:
            return False
        earlier = self._defined.get(name)
        if command.text in (r"\providecommand", r"\ProvideDocumentCommand") and (
            earlier or name in _BUILT_IN
        ):
            return True
        if command.text != r"\let" and self._needs_internals(macro):
            if earlier is None or any(self._defined.get(token.text) is earlier for token in macro.body):
                return True  # a style file's \label, or a wrapper that only swaps the starred form
            macro = Macro([], refusal="it is redefined with LaTeX's internal commands")
        elif command.text in (r"\edef", r"\xdef") and any(token.text in self for token in macro.body):
            macro = Macro([], refusal=f"it is defined by {command.text} from other macros")
        elif not is_certain and (earlier.wording != macro.wording if earlier else name in _BUILT_IN):
            macro = Macro([], refusal="it is redefined in a group or under a condition")
        self._defined[name] = macro
        return True

    def _needs_internals(self, macro: Macro) -> bool:
        return any("@" in token.text[1:] and token.text not in self._defined for token in macro.body)

    def _branch(self, command: Token, stream: Stream) -> Macro | None:
        """`\\ifthenelse` on two texts, which is how macros tell whether an optional argument was given."""
        if command.text != r"\ifthenelse":
            return None
        test = Stream(stream.argument())
        self.steps += len(test)
        if test.take(r"\equal"):
            first, second = test.argument(), test.argument()
            holds = spelled(first) == spelled(second)
            if first and second and not holds and any(self.get(token.text) for token in (*first, *second)):
                raise Unreadable(r"\equal can be read only between plain texts", command)
        elif test.take(r"\isempty"):
            holds = not spelled(test.argument())
        else:
            raise Unreadable(r"\ifthenelse can be read only with \equal or \isempty", command)
        if spelled(test.pop() for _ in range(len(test))):
            raise Unreadable(r"\ifthenelse can be read only with one test", command)
        return Macro([Token("#1" if holds else "#2")], ((), ()))

    def expand(self, tokens: Tokens) -> list[Token]:
        """The tokens with no macro left. Definitions among them are read. Raises `Unreadable`."""
        stream, expanded, limit = Stream(tokens), list[Token](), self.steps + MAX_STEPS
        open_calls: list[int] = []  # for each, how many tokens are left once its body is read
        depth = 0
        while stream:
            while open_calls and len(stream) <= open_calls[-1]:
                open_calls.pop()
            token = stream.pop()
            depth += (token.text == "{") - (token.text == "}")
            if self.define(token, stream, is_certain=not depth):
                continue
            before, macro = len(stream), self.get(token.text) or self._branch(token, stream)
            body = [token] if macro is None else called(macro, token, stream)
            self.steps += 1 + len(body) + before - len(stream) if macro else 0
            if macro is None or macro.is_primitive:
                expanded += body
                self.steps += _brace_arguments(body[0], stream)
            else:
                open_calls.append(len(stream))
                stream.push(body)
            if self.steps > limit:
                raise Unreadable(f"{token.text} expands past the limit of {MAX_STEPS:,} steps", token)
            if len(open_calls) > MAX_DEPTH:
                raise Unreadable(f"{token.text} expands past the limit of {MAX_DEPTH} levels", token)
        return expanded


def _brace_arguments(command: Token, stream: Stream) -> int:
    """In `\\frac\\one\\other`, all that each macro stands for is one argument. Gives the steps taken."""
    braced: list[Token] = []
    if command.text == r"\sqrt" and (degree := stream.optional()) is not None:
        braced += [command._replace(text="["), *degree, (stream.last or command)._replace(text="]")]
    for _ in range(_ARGUMENTS.get(command.text, 0)):
        stream.skip_spaces()
        if stream.peek() in ("", "}", "["):
            break
        is_bare = stream.peek() != "{" and (not stream.peek().startswith("\\") or stream.peek() in _ARGUMENTS)
        first = stream.pop()
        if is_bare:
            braced.append(first)
        else:
            inside = stream.until("}") if first.text == "{" else [first]
            braced += [first._replace(text="{"), *inside, (stream.last or first)._replace(text="}")]
    stream.push(braced)
    return len(braced)


def called(macro: Macro, command: Token, stream: Stream) -> list[Token]:
    """One step of expansion: the macro's body, with the arguments that come next in the stream."""
    try:
        arguments = _arguments(macro, stream)
    except Unreadable as error:
        raise Unreadable(f"{command.text}: {error}", command) from None
    end = max(command.end, stream.last.end) if stream.last else command.end
    body: list[Token] = []
    for token in macro.body:
        if token.text in arguments:
            body += arguments[token.text]
        else:
            body.append(command._replace(text="#" if token.text == "##" else token.text, end=end))
        if len(body) > MAX_STEPS:
            raise Unreadable(f"{command.text} expands past the limit of {MAX_STEPS:,} steps", command)
    return body


def _arguments(macro: Macro, stream: Stream) -> dict[str, Tokens]:
    if macro.refusal:
        raise Unreadable(macro.refusal)
    if macro.is_sized and not stream.take("*"):
        size = spelled(stream.optional() or [])
        if not re.fullmatch(r"(\\[bB]igg?|\\normalsize)?", size):
            raise Unreadable(f"'{size}' is not a size of brackets; give the macro's definition")
    if macro.delimiters:
        stream.skip_spaces()
    for text in macro.prefix:
        if not stream.take(text):
            raise Unreadable(f"its definition wants a '{text}' here")
    arguments: list[Tokens] = []
    if macro.default is not None:
        given = stream.optional()
        arguments.append(macro.default if given is None else given)
    for closing in macro.delimiters[len(arguments) :]:
        arguments.append(stream.until(*closing) if closing else stream.argument())
    return {f"#{position}": argument for position, argument in enumerate(arguments, 1)}


def _name(stream: Stream) -> str:
    name = [token for token in stream.argument() if not token.is_space]
    if spelled(name) == r"\csname":
        return "\\" + spelled(stream.until(r"\endcsname"))
    if len(name) != 1 or not name[0].is_command:
        raise Unreadable(f"'{spelled(name)}' is not the name of a macro", stream.last)
    return name[0].text


def _parameters(stream: Stream) -> tuple[tuple[str, ...], ...]:
    count = spelled(stream.optional() or []) or "0"
    if count not in list("0123456789"):
        raise Unreadable(f"a macro cannot take '{count}' arguments", stream.last)
    return ((),) * int(count)


def _command(stream: Stream) -> Macro:
    delimiters, default = _parameters(stream), stream.optional()
    return Macro(stream.argument(), delimiters, default=default)


def _def(stream: Stream) -> Macro:
    parts: list[list[str]] = [[]]
    stream.skip_spaces()
    for token in stream.until("{"):
        if token.text.startswith("#"):
            parts.append([])
        elif not token.is_space or (len(parts) > 1 and not "".join(parts[-1][-1:])[1:].isalpha()):
            parts[-1].append(token.text)
    prefix, *delimiters = map(tuple, parts)
    return Macro(stream.until("}"), tuple(delimiters), prefix)


def _document_command(stream: Stream) -> Macro:
    kinds, body = spelled(stream.argument()).replace(" ", ""), stream.argument()
    if kinds.strip("m"):
        return Macro([], refusal=f"arguments of the kinds '{kinds}' cannot be read")
    return Macro(body, ((),) * len(kinds))


def _operator(stream: Stream) -> Macro:
    return Macro([Token(r"\operatorname"), Token("{"), *stream.argument(), Token("}")])


def _delimited(opening: Tokens, inside: Tokens, closing: Tokens) -> list[Token]:
    inside = [token for token in inside if token.text != r"\delimsize"]
    return [
        Token(r"\left"),
        *(opening or [Token(".")]),
        *inside,
        Token(r"\right"),
        *(closing or [Token(".")]),
    ]


def _pair(stream: Stream) -> Macro:
    opening, closing = stream.argument(), stream.argument()
    return Macro(_delimited(opening, [Token("#1")], closing), ((),), is_sized=True)


def _pair_with_body(stream: Stream) -> Macro:
    delimiters, opening, closing = _parameters(stream), stream.argument(), stream.argument()
    return Macro(_delimited(opening, stream.argument(), closing), delimiters, is_sized=True)


def _pair_with_ends(stream: Stream) -> Macro:
    delimiters = _parameters(stream)
    before, opening, closing, after, inside = (stream.argument() for _ in range(5))
    return Macro([*before, *_delimited(opening, inside, closing), *after], delimiters, is_sized=True)


_DEFINITIONS: dict[str, Callable[[Stream], Macro]] = {
    **dict.fromkeys(
        [r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"], _command
    ),
    **dict.fromkeys([r"\def", r"\gdef", r"\edef", r"\xdef"], _def),
    **{rf"\{verb}DocumentCommand": _document_command for verb in ("New", "Renew", "Provide", "Declare")},
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _pair,
    r"\DeclarePairedDelimiterX": _pair_with_body,
    r"\DeclarePairedDelimiterXPP": _pair_with_ends,
}
DEFINING = {r"\let", *_DEFINITIONS}


@cache
def _customary() -> dict[str, Macro]:
    return Macros(_CUSTOMARY)._defined
