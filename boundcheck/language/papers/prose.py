"""The words round a formula, which tell a hypothesis from a conclusion and say what a step cites."""

import re
from collections import deque

from boundcheck.language.latex.tokens import Stream, Token, Tokens, spelled

REFERENCES = {r"\ref", r"\eqref", r"\cref", r"\Cref", r"\autoref", r"\Autoref", r"\vref", r"\labelcref"}
_ABBREVIATIONS = {"eq", "eqs", "eqn", "ineq", "thm", "lem", "prop", "cor", "def", "sec", "cf", "al", "resp"}
_MAX_WORDS = 60
_MAX_CITES = 20


class Sentence:
    """The sentence that is being read."""

    def __init__(self) -> None:
        self.words: deque[str] = deque(maxlen=_MAX_WORDS)
        self._cites: list[str] = []
        self._display_cites: list[str] | None = None  # of the last display in this sentence
        self._letters: list[str] = []
        self._follows_display = False

    def read(self, text: str, following: str) -> None:
        if text.isalpha():
            if self._follows_display and text.isupper():
                self.end()
            self._follows_display = False
            self._letters.append(text)
            return
        word = "".join(self._letters).lower()
        self._letters.clear()
        if word:
            self.words.append(word)
        if text == ",":
            self.words.append(",")
        elif text == "." and following != "~" and len(word) != 1 and word not in _ABBREVIATIONS:
            self.end()

    def end(self) -> None:
        self.words.clear()
        self._cites, self._display_cites, self._follows_display = [], None, False

    def cite(self, labels: list[str]) -> None:
        """What follows a display in its sentence, as in "where we used (3)", is about that display."""
        cites = self._cites if self._display_cites is None else self._display_cites
        cites += labels[: _MAX_CITES - len(cites)]

    def formula(self, *, is_display: bool) -> list[str]:
        """The list of what the formula cites, which grows until the sentence ends."""
        self.words.append("$$" if is_display else "$")
        if not is_display:
            return list(self._cites)
        self._display_cites, self._cites, self._follows_display = self._cites, [], True
        return self._display_cites


def labels(argument: Tokens) -> list[str]:
    return [label.strip() for label in spelled(argument).split(",")]


def references(tokens: Tokens) -> list[str]:
    found, stream = list[str](), Stream(tokens)
    while stream:
        if stream.pop().text in REFERENCES and stream.peek() == "{":
            name = list[Token]()
            stream.pop()
            while stream.peek() not in ("", "}"):
                name.append(stream.pop())
            found += labels(name)
    return found


def plain(tokens: Tokens) -> str:
    """A title or a remark, without the commands that only set it."""
    text = re.sub(
        r"\\(?:thanks|footnote|label|cite[a-z]*)\s*(?:\[[^]]*\])?\{[^}]*\}", "", spelled(tokens[:2000])
    )
    parts = text.split("$")
    parts[::2] = [re.sub(r"\\[A-Za-z@]+|\\[^%&_#]|~", " ", words) for words in parts[::2]]
    parts[::2] = [re.sub(r"[{}\\]", "", words) for words in parts[::2]]
    return " ".join("$".join(parts).split()).replace("( ", "(")
