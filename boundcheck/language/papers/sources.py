"""A paper's tokens in reading order, through its files and its macros. Nothing is run."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from boundcheck.language.latex.macros import Macros, called
from boundcheck.language.latex.tokens import Stream, Token, Tokens, Unreadable, spelled, tokenise
from boundcheck.language.papers.document import place
from boundcheck.language.papers.folder import Folder, Outside
from boundcheck.language.papers.markdown import as_latex
from boundcheck.support.errors import InputError

MAX_NESTING = 20  # files inside one another
MAX_CALLS = 500  # that one macro in the text may lead to
MAX_WORK = 3_000_000  # tokens that are expanded or read again, in the whole paper
_INPUTS = {r"\input", r"\include", r"\subfile", r"\InputIfFileExists"}
_IMPORTS = {r"\import", r"\subimport", r"\inputfrom", r"\subinputfrom"}
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
_NOT_CONDITIONS = {r"\iff", r"\ifthenelse", r"\iftoggle", r"\ifbool", r"\ifdef", r"\ifstrempty"}
# An author may change how these are set, but not what they mean.
_LAYOUT = {
    "\\\\",
    r"\left",
    r"\right",
    r"\label",
    r"\tag",
    r"\eqref",
    r"\ref",
    r"\quad",
    r"\qquad",
    r"\nonumber",
}
_MAX_FAILURES = 8  # in one display
_HOLD = " held"  # ends the name of a macro that is to be left as it is; no text can spell that name


def _held(token: Token) -> Token:
    return token._replace(text=token.text + _HOLD)


class _Metered(Stream):
    """What is put back is read again: a macro's body, or all that an unclosed brace was looked for in."""

    def __init__(self, tokens: Tokens, charge: Callable[[Tokens], None]) -> None:
        super().__init__(tokens)
        self._charge = charge

    def push(self, tokens: Tokens) -> None:
        self._charge(tokens)
        super().push(tokens)


class Sources:
    """`stream` is the file that is being read. Whoever reads it calls `obey` with each command."""

    def __init__(self, folder: Folder) -> None:
        self.macros = Macros()
        self.notices: list[str] = []
        self._folder = folder
        text = folder.read(folder.paper)
        if folder.paper.suffix.lower() in (".md", ".markdown"):
            text = as_latex(text)
        tokens = tokenise(text, folder.name(folder.paper))
        self.has_preamble = any(token.text == r"\documentclass" for token in tokens)
        self._open: list[tuple[Path, Stream]] = [(folder.paper, _Metered(tokens, self._charge))]
        self._packages: set[Path] = set()
        self._conditions = {r"\iftrue": True, r"\iffalse": False}
        self._branches: list[bool] = []  # for each open condition, whether it is known to hold
        self._runaways: set[str] = set()
        self._endless: dict[str, str] = {}  # macros that no formula can expand, with the cause
        self._call = ("", 0)  # where the text's last macro was called
        self._calls = self._work = 0

    @property
    def stream(self) -> Stream:
        return self._open[-1][1]

    @property
    def is_in_package(self) -> bool:
        return any(path in self._packages for path, _ in self._open)

    def __iter__(self) -> Iterator[Token]:
        while self._open:
            if self.stream:
                yield self.stream.pop()
            else:
                self._open.pop()

    def end_file(self) -> None:
        self._open[-1] = (self._open[-1][0], Stream([]))

    def expanded(self, tokens: Tokens) -> list[Token]:
        """Raises `Unreadable`."""
        try:
            return self.macros.expand(tokens)
        finally:
            self._charge(tokens)

    def formula(self, tokens: Tokens) -> tuple[list[Token], dict[str, str]]:
        """The tokens expanded, but for the macros that cannot be, and for each of those the cause."""
        failures = {token.text: self._endless[token.text] for token in tokens if token.text in self._endless}
        while True:
            try:
                expanded = self.expanded(
                    [_held(token) if token.text in failures else token for token in tokens]
                )
                return [
                    token._replace(text=token.text.removesuffix(_HOLD)) for token in expanded
                ] if failures else expanded, failures
            except Unreadable as error:
                start = error.token.start if error.token else -1
                call = next((token for token in tokens if token.start == start), None)
                if (
                    call is None
                    or call.text in failures
                    or call.text not in self.macros
                    or len(failures) > _MAX_FAILURES
                ):
                    raise
                failures[call.text] = str(error)
            self._remember_if_endless(call)

    def _remember_if_endless(self, call: Token) -> None:
        """So that it takes its steps once, and not in every formula."""
        try:
            self.expanded([call, *tokenise("{x}" * 9)])
        except Unreadable as error:
            self._endless[call.text] = str(error)

    def obey(self, command: Token, *, is_local: bool = False) -> None:
        """Reads a definition, a file or a condition, or expands one of the author's macros."""
        text, stream = command.text, self.stream
        is_layout = any(stream.peek(ahead) in _LAYOUT for ahead in range(1 + (stream.peek() in ("{", " "))))
        macros = Macros() if is_layout else self.macros
        if macros.define(command, stream, is_certain=not is_local) or self.branch(command):
            return
        if text in _INPUTS or text in _IMPORTS:
            folder = f"{self._file_name()}/" if text in _IMPORTS else ""
            self._include(folder + self._file_name(), ".tex", command)
        elif text in _PACKAGES:
            stream.optional()
            for name in reversed(self._file_name().split(",")):
                self._include(name.strip(), _PACKAGES[text], command)
        elif text in (r"\newenvironment", r"\renewenvironment"):
            self._define_environment(command)
        elif text == r"\newif":
            self._conditions[spelled(stream.argument())] = False
        elif text == r"\endinput" and not self._branches:
            self.end_file()
        elif text == r"\verb":
            stream.take("*")
            mark = stream.pop()
            while stream and stream.pop().text != mark.text and stream.last and stream.last.line == mark.line:
                pass
        else:
            self.call(command)

    def call(self, command: Token) -> bool:
        """One step of a macro in the text, where it may open a display, hide a remark or define another."""
        macro = self.macros.get(command.text)
        if macro is None or macro.is_primitive or command.text in self._runaways:
            return False
        is_same_call = self._call == (command.file, command.start)
        self._call, self._calls = (command.file, command.start), self._calls + 1 if is_same_call else 1
        if self._calls > MAX_CALLS:  # most often a loop whose end is a condition that only TeX can test
            self._runaways.add(command.text)
            return False
        self.stream.push(called(macro, command, self.stream))
        return True

    def branch(self, command: Token) -> bool:
        """Skips what a known condition rules out. Both branches of any other are read."""
        text = command.text
        for value in (True, False):
            flag = rf"\if{text[1:].removesuffix(str(value).lower())}"
            if text.endswith(str(value).lower()) and flag in self._conditions and flag != r"\if":
                self._conditions[flag] = value
                return True
        if self._is_condition(text):
            holds = self._conditions.get(text)
            if holds is not False or self._skip_branch() == r"\else":
                self._branches.append(bool(holds))
        elif text == r"\else" and self._branches[-1:] == [True]:
            self._skip_branch()
            self._branches.pop()
        elif text == r"\fi" and self._branches:
            self._branches.pop()
        elif text != r"\else":
            return False
        return True

    def skip_environment(self, name: str) -> None:
        while self.stream:
            if self.stream.pop().text == r"\end":
                with suppress(Unreadable):
                    if spelled(self.stream.argument()) == name:
                        return

    def _is_condition(self, text: str) -> bool:
        return text.startswith(r"\if") and text not in _NOT_CONDITIONS and text not in self.macros

    def _skip_branch(self) -> str:
        depth = 0
        while self.stream:
            text = self.stream.pop().text
            if depth == 0 and text in (r"\else", r"\fi"):
                return text
            depth += self._is_condition(text) - (text == r"\fi")
        return ""

    def _file_name(self) -> str:
        stream = self.stream
        stream.skip_spaces()
        if stream.peek() == "{":
            return spelled(self.expanded(stream.argument())).strip('"')
        name = list[Token]()
        while stream and stream.peek() not in (" ", "}") and not stream.peek().startswith("\\"):
            name.append(stream.pop())
        return spelled(name)

    def _include(self, name: str, suffix: str, command: Token) -> None:
        def decline(cause: str) -> None:
            self.notices.append(f"{place(command)}: '{name[:200]}' was not read: {cause}")

        try:
            path = self._folder.find(name, suffix, self._open[-1][0])
        except Outside:
            return decline("it is outside the paper's folder; --root DIR allows a folder above")
        if suffix != ".tex" and (path is None or path.suffix != suffix or path in self._packages):
            return None  # one of TeX's own packages, or one that has been read
        if path is None:
            return None if self.is_in_package else decline("there is no such file")
        if any(path == other for other, _ in self._open):
            return decline("it includes itself")
        if suffix == ".tex" and len(self._open) > MAX_NESTING:
            return decline(f"files are nested past the limit of {MAX_NESTING}")
        if suffix != ".tex":
            self._packages.add(path)
        return self._open.append(
            (path, _Metered(tokenise(self._folder.read(path), self._folder.name(path)), self._charge))
        )

    def _define_environment(self, command: Token) -> None:
        """As two macros, `\\begin NAME` and `\\end NAME`, whose names no text can spell."""
        self.stream.take("*")
        name = spelled(self.stream.argument())
        for word in (r"\begin", r"\end"):
            self.stream.push([command._replace(text=f"{word} {name}")])
            self.macros.define(command._replace(text=r"\newcommand"), self.stream)

    def _charge(self, tokens: Tokens) -> None:
        self._work += len(tokens)
        if tokens and self._work + self.macros.steps > MAX_WORK:
            raise InputError(
                f"{place(tokens[0])}: macros and braces take more than the limit of {MAX_WORK:,} steps"
            )
