"""One pass over a paper, which finds its formulas and the theorems and proofs that hold them."""

import re
from collections import Counter
from contextlib import suppress

from boundcheck.language.latex.tokens import Token, Tokens, Unreadable, spelled
from boundcheck.language.papers.document import Document, Math, Proof, Theorem
from boundcheck.language.papers.folder import Folder
from boundcheck.language.papers.prose import REFERENCES, Sentence, labels, plain, references
from boundcheck.language.papers.sources import Sources

MAX_TOKENS = 30_000  # of one display, before and after its macros are expanded
_DISPLAYS = re.compile(
    r"(equation|align|gather|multline|eqnarray|displaymath|flalign|x?alignat|dmath|IEEEeqnarray|empheq)\*?"
)
_UNREAD = re.compile(r"(comment|[vV]erbatim|lstlisting|minted|tikzpicture|thebibliography|filecontents)\*?")
_PROOFS = re.compile(r".*proof.*|pf|solution", re.IGNORECASE)
_SECTIONS = (r"\chapter", r"\section", r"\subsection", r"\subsubsection")
_GROUPING = {"{": 1, r"\begingroup": 1, r"\bgroup": 1, "}": -1, r"\endgroup": -1, r"\egroup": -1}
_CLOSING = {"$": "$", r"\(": r"\)", r"\[": r"\]"}
KINDS = (
    *("theorem", "lemma", "proposition", "corollary", "claim", "fact", "conjecture", "observation"),
    *("definition", "assumption", "condition", "remark", "example", "exercise"),
)
_SHORT_KINDS = {"thm": "theorem", "lem": "lemma", "prop": "proposition", "cor": "corollary"}
_SHORT_KINDS |= {"defn": "definition"}


def scan(folder: Folder) -> Document:
    return _Scanner(Sources(folder)).document()


class _Scanner:
    def __init__(self, sources: Sources) -> None:
        self._sources, self._document, self._sentence = sources, Document(), Sentence()
        self._is_in_body = not sources.has_preamble
        self._kinds = {kind: kind for kind in KINDS} | _SHORT_KINDS  # by the environment's name
        self._counts: Counter[str] = Counter()
        self._named: dict[str, Theorem] = {}  # by label, and by the command that states one again
        self._open: list[Theorem | Proof] = []
        self._last: Theorem | None = None  # the one that a proof which began here would be of
        self._section: Proof | None = None  # under a heading such as "Proof of Lemma 3"
        self._chapter = 0
        self._groups = 0

    def document(self) -> Document:
        for token in self._sources:
            with suppress(Unreadable):  # a command that is used in a strange way costs only itself
                self._read(token)
        for math in self._document.formulas:
            if math.proof:
                named = (self._named[label] for label in math.proof.cites if label in self._named)
                math.proof.theorem = next(named, math.proof.theorem)
        self._document.notices = list(dict.fromkeys(self._sources.notices))
        return self._document

    def _read(self, token: Token) -> None:
        text, stream = token.text, self._sources.stream
        self._sentence.read(text, stream.peek())
        self._groups = max(0, self._groups + _GROUPING.get(text, 0))
        if text != "$" and not token.is_command:
            return
        if text in (r"\newtheorem", r"\declaretheorem", r"\spnewtheorem"):
            self._declare_kind(text)
        elif text == r"\begin":
            self._begin(token, spelled(stream.argument()))
        elif text in (r"\title", r"\icmltitle") and not self._sources.is_in_package:
            stream.optional()
            self._document.title = plain(self._sources.expanded(stream.argument()))
        elif not self._is_in_body:
            self._sources.obey(token)
        elif text == "$" and stream.peek() == "$":
            stream.pop()
            self._formula(token, "$$", is_display=True)
        elif text in _CLOSING:
            self._formula(token, _CLOSING[text], is_display=text == r"\[")
        elif text == r"\end":
            self._end(token, spelled(stream.argument()))
        elif text in _SECTIONS:
            self._heading(text)
        elif text == r"\label":
            self._label(spelled(stream.argument()))
        elif text in REFERENCES:
            stream.take("*")
            self._sentence.cite(labels(stream.argument()))
        elif text in self._named:
            self._last = self._named[text]
        else:
            self._sources.obey(token, is_local=bool(self._groups or self._open))

    def _declare_kind(self, command: str) -> None:
        stream = self._sources.stream
        stream.take("*")
        options = stream.optional() or []
        name = spelled(stream.argument())
        options = stream.optional() or options
        words = plain(options if command == r"\declaretheorem" else stream.argument()).lower()
        self._kinds[name] = next(
            (kind for kind in KINDS if kind in words + name), self._kinds.get(name, name)
        )

    def _begin(self, token: Token, name: str) -> None:
        stream = self._sources.stream
        if _UNREAD.fullmatch(name):
            self._sources.skip_environment(name)
        elif name == "document":
            self._is_in_body = self._is_in_body or not self._sources.is_in_package
            self._groups = 0
        elif not self._is_in_body:
            return
        elif _DISPLAYS.fullmatch(name):
            if name.startswith(("alignat", "xalignat", "IEEE", "empheq")):
                stream.optional()
                stream.argument()
            self._formula(token, name, is_display=True)
        elif name.removesuffix("*") == "restatable":
            title, kind, command = stream.optional(), spelled(stream.argument()), spelled(stream.argument())
            self._named[f"\\{command}"] = self._theorem(token, self._kinds.get(kind, kind), title)
        elif kind := self._kinds.get(name, self._kinds.get(name.removesuffix("*"), "")):
            self._theorem(token, kind, stream.optional())
        elif _PROOFS.fullmatch(name):
            heading = stream.optional() or (stream.argument() if stream.peek() == "{" else [])
            theorem = self._section.theorem if self._section and not self._last else self._last
            cites = references(heading) or (self._section.cites if self._section and not self._last else [])
            self._open.append(Proof(cites, theorem))
            self._sentence.end()
        else:
            self._sources.call(token._replace(text=rf"\begin {name}"))

    def _theorem(self, token: Token, kind: str, title: Tokens | None) -> Theorem:
        self._counts[kind] += 1
        theorem = Theorem(kind, self._counts[kind], token, plain(title or []))
        self._open.append(theorem)
        self._sentence.end()
        return theorem

    def _end(self, token: Token, name: str) -> None:
        starless = name.removesuffix("*")
        if name == "document":
            self._sources.end_file()
        elif name in self._kinds or starless in (*self._kinds, "restatable") or _PROOFS.fullmatch(name):
            self._sentence.end()
            closed = self._open.pop() if self._open else None
            if isinstance(closed, Proof):
                self._last = None
            elif closed and closed.kind not in ("definition", "assumption", "remark"):
                self._last = closed
        else:
            self._sources.call(token._replace(text=rf"\end {name}"))

    def _heading(self, command: str) -> None:
        stream = self._sources.stream
        stream.take("*")
        stream.optional()
        heading = stream.argument()
        cites = references(heading)
        self._section = Proof(cites, None) if cites and "proof" in plain(heading).lower() else None
        self._chapter += command == r"\chapter"
        self._last = None if self._section else self._last
        self._sentence.end()

    def _label(self, label: str) -> None:
        if self._open and isinstance(theorem := self._open[-1], Theorem):
            theorem.label = theorem.label or label
            self._named[label] = theorem

    def _formula(self, opening: Token, closing: str, *, is_display: bool) -> None:
        written, is_closed = self._until(closing, is_display=is_display)
        tokens, problem, failures = written, "", dict[str, str]()
        try:
            if not is_closed:
                raise Unreadable("its display is never closed")
            if len(written) <= MAX_TOKENS:
                tokens, failures = self._sources.formula(written)
            if len(tokens) > MAX_TOKENS:
                raise Unreadable(f"its display is longer than the limit of {MAX_TOKENS:,} tokens")
        except Unreadable as error:
            tokens, problem = written, str(error)
        inner = self._open[-1] if self._open else self._section
        lead = tuple(self._sentence.words)
        math = Math(tokens, opening, is_display, lead, [], self._chapter, problem=problem, failures=failures)
        math.cites = self._sentence.formula(is_display=is_display)
        math.stated_in, math.proof = (None, inner) if isinstance(inner, Proof) else (inner, None)
        if is_display or not problem:
            self._document.formulas.append(math)
        if re.search(r"\.[\s}]*(\\(label|tag)\{[^}]*\}|\\[a-z]+(\{[a-z]+\})?|\s)*$", spelled(written[-60:])):
            self._sentence.end()

    def _until(self, closing: str, *, is_display: bool) -> tuple[list[Token], bool]:
        """A formula's tokens, and whether it was closed. One that was not ends where it plainly must have."""
        stream, tokens, depth = self._sources.stream, list[Token](), 0
        while stream:
            token = stream.pop()
            text = token.text
            if text == "$" and depth <= 0 and closing in ("$", "$$"):
                if closing == "$$":
                    stream.take("$")
                return tokens, True
            if text == closing and token.is_command:
                return tokens, True
            if text in (r"\begin", r"\end") and stream.peek() == "{":
                argument = stream.argument()
                name = spelled(argument)
                if text == r"\end" and name == closing:
                    return tokens, True
                if self._sources.call(token._replace(text=f"{text} {name}")):
                    continue
                stream.push([token._replace(text="{"), *argument, token._replace(text="}")])
                if _DISPLAYS.fullmatch(name) or _PROOFS.fullmatch(name) or name in (*self._kinds, "document"):
                    stream.push([token])
                    break
            elif text == r"\[" or text in _SECTIONS or (text == r"\par" and not is_display):
                stream.push([token])
                break
            elif token.is_command and (self._sources.branch(token) or self._closes(token)):
                continue
            depth += (text == "{") - (text == "}")
            tokens.append(token)
        return tokens, False

    def _closes(self, command: Token) -> bool:
        """Expands a macro such as `\\ee` for `\\end{equation}`."""
        macro = self._sources.macros.get(command.text)
        body = [token.text for token in macro.body[:50]] if macro else []
        closes = body.count(r"\end") + body.count(r"\]") > body.count(r"\begin") + body.count(r"\[")
        return closes and self._sources.call(command)
