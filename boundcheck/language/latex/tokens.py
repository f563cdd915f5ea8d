"""LaTeX as tokens that know where they were written, and the error that points at one."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from boundcheck.support.errors import InputError

_TOKEN = re.compile(
    r"(?P<comment>%[^\n]*(?:\n[ \t]*(?![ \t]*\r?\n))?)|(?P<space>\s+)|\\[A-Za-z@]+|\\.|#[1-9#]|.", re.DOTALL
)


class Token(NamedTuple):
    """A command, a character, a space or a parameter such as `#1`.

    `start` and `end` are offsets in the file's text. What a macro's body adds has those of the macro's call.
    """

    text: str
    file: str = ""
    line: int = 1
    start: int = 0
    end: int = 0

    @property
    def is_command(self) -> bool:
        return self.text.startswith("\\")

    @property
    def is_space(self) -> bool:
        return self.text in (" ", r"\par")


Tokens = Sequence[Token]


class Unreadable(InputError):
    """A formula that has no reading. `needs` names the missing concept, if the formula itself is sound."""

    def __init__(self, cause: str, token: Token | None = None, needs: str = "") -> None:
        super().__init__(cause)
        self.token, self.needs = token, needs


def tokenise(text: str, file: str = "") -> list[Token]:
    """Comments are dropped. A run of white space is one space, or `\\par` if it holds an empty line."""
    tokens, line = [], 1
    for match in _TOKEN.finditer(text):
        written = match[0]
        breaks = written.count("\n")
        if match["space"]:
            written = r"\par" if breaks > 1 else " "
        elif written[0] == "\\" and written[1:].isspace():
            written = "\\ "
        if not match["comment"]:
            tokens.append(Token(written, file, line, match.start(), match.end()))
        line += breaks
    return tokens


def spelled(tokens: Iterable[Token]) -> str:
    """LaTeX that has these tokens."""
    parts: list[str] = []
    for token in tokens:
        if parts and parts[-1].startswith("\\") and parts[-1][-1].isalpha() and token.text[0].isalpha():
            parts.append(" ")
        parts.append(" " if token.is_space else token.text)
    return "".join(parts).strip()


class Stream:
    """Tokens that are read from the front, where more can be put back."""

    def __init__(self, tokens: Tokens) -> None:
        self._rest = list(reversed(tokens))
        self.last: Token | None = None
        self._patience = 20 * len(tokens) + 10_000  # tokens to read in search of ends that are missing

    def __len__(self) -> int:
        return len(self._rest)

    def peek(self, ahead: int = 0) -> str:
        """The text of a coming token, or nothing past the end."""
        return self._rest[-1 - ahead].text if ahead < len(self._rest) else ""

    def pop(self) -> Token:
        if not self._rest:
            raise Unreadable("the text ends too early", self.last)
        self.last = self._rest.pop()
        return self.last

    def push(self, tokens: Tokens) -> None:
        self._rest.extend(reversed(tokens))

    def skip_spaces(self) -> None:
        while self._rest and self._rest[-1].is_space:
            self._rest.pop()

    def take(self, text: str) -> bool:
        """Reads the next token that is not a space, if it is this one."""
        ahead = 0
        while self.peek(ahead) == " ":
            ahead += 1
        if self.peek(ahead) != text:
            return False
        self.skip_spaces()
        self.pop()
        return True

    def until(self, *closing: str) -> list[Token]:
        """What comes before these tokens, outside all braces. They are read too."""
        opening, depth, tokens = self.last, 0, list[Token]()
        while depth or any(self.peek(ahead) != text for ahead, text in enumerate(closing)):
            if not self._rest or (self.peek() == "}" and not depth) or self._patience < 0:
                self._patience -= len(tokens)
                self.push(tokens)
                raise Unreadable(f"a '{''.join(closing)}' is missing", opening)
            tokens.append(self.pop())
            depth += (tokens[-1].text == "{") - (tokens[-1].text == "}")
        for _ in closing:
            self.pop()
        return tokens

    def argument(self) -> list[Token]:
        """What is in the next braces, or else one token."""
        self.skip_spaces()
        if self.peek() in ("", "}"):
            raise Unreadable("an argument is missing", self.last)
        token = self.pop()
        return self.until("}") if token.text == "{" else [token]

    def optional(self) -> list[Token] | None:
        """What is in the square brackets that come next, if any do."""
        return self.until("]") if self.take("[") else None
