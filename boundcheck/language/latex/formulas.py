"""One formula as a user gives it, to its readings or to a question."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from boundcheck.language.latex.macros import DEFINING, Macros
from boundcheck.language.latex.parser import MAX_TOKENS, parse
from boundcheck.language.latex.ranges import INDEX_LETTERS
from boundcheck.language.latex.readings import Reading, Undeclared, resolve
from boundcheck.language.latex.tokens import Unreadable, tokenise
from boundcheck.language.latex.tree import Logic, Node, bound_by
from boundcheck.language.latex.uses import uses
from boundcheck.language.syntax import Source
from boundcheck.language.transcripts import Transcript
from boundcheck.support.errors import InputError
from boundcheck.terms.term import Term

MAX_MACROS = 1_000_000  # characters
_ESCAPED = re.compile(
    r"[\a\b\f\v]|\t(heta|imes|op|ext|au|ilde|frac)|\r(ight|ho|angle|[vV]ert)|\n(abla|eq|orm)"
)
_OF_ANY_NUMBER = {"root", "log", "divisor", "exponent", "limit"}


def is_latex(text: object) -> bool:
    return isinstance(text, str) and ("\\" in text or "$" in text)


def macros_from(text: object) -> Macros:
    if not isinstance(text, str):
        raise InputError(f"macros: must be the text of their definitions, not {text!r}")
    if len(text) > MAX_MACROS:
        raise InputError(f"macros: they are longer than the limit of {MAX_MACROS:,} characters")
    _refuse_escapes(Source(text, "macros"))
    return Macros(text)


def _refuse_escapes(source: Source) -> None:
    if escape := _ESCAPED.search(source.text):
        cause = "a backslash was taken as an escape; put LaTeX in '...' in TOML, and in r'...' in Python"
        raise source.error(escape.start(), cause)


def _tree(source: Source, macros: Macros) -> Node:
    if len(source.text) > MAX_TOKENS:
        raise source.error(MAX_TOKENS, f"the formula is longer than the limit of {MAX_TOKENS:,} characters")
    _refuse_escapes(source)
    if percent := re.search(r"\d%[^\n]", source.text):
        raise source.error(
            percent.start() + 1, "a % begins a comment, which would drop the rest of this line"
        )
    tokens = tokenise(source.text)
    has_own = any(token.text in DEFINING for token in tokens)
    return parse((macros.copy() if has_own else macros).expand(tokens))


@contextmanager
def _placed(source: Source) -> Iterator[None]:
    try:
        yield
    except Undeclared as error:
        raise InputError(f"{source.place}: {error}") from None
    except Unreadable as error:
        raise source.error(error.token.start if error.token else 0, str(error)) from None


def readings_of(source: Source, transcript: Transcript, macros: Macros) -> list[Reading]:
    """The readings of a formula under a claim's declarations. Raises `InputError`."""
    with _placed(source):
        return resolve(_tree(source, macros), transcript.scope())


def only_reading(source: Source, transcript: Transcript, macros: Macros) -> Reading:
    """An ambiguous formula raises `InputError` with each of its readings."""
    first, *others = readings = readings_of(source, transcript, macros)
    if others:
        questions = "; ".join(dict.fromkeys(question for each in readings for question in each.questions))
        options = "".join(f"\n    {reading.text}" for reading in readings)
        raise InputError(
            f"{source.place} is ambiguous: {questions}. Give one of these in its place:{options}"
        )
    return first


def with_assumptions_read(transcript: Transcript, macros: Macros) -> tuple[Transcript, list[str]]:
    """With its hypotheses in the claim language. Then the conventions by which they were read."""
    assume, guesses = list(transcript.assume), list[str]()
    for at, part in enumerate(assume):
        if is_latex(part):
            reading = only_reading(Source(part, f"assume[{at}]"), transcript, macros)
            assume[at] = reading.text
            guesses += reading.guesses
    return replace(transcript, assume=tuple(assume)), guesses


def alternatives(
    transcript: Transcript, formula: str | None, macros: Macros
) -> tuple[list[Transcript], list[str]]:
    """One for each reading of `latex`, which is read only where there is no `show`, and the guesses."""
    transcript, guesses = with_assumptions_read(transcript, macros)
    if formula is None or transcript.show is not None:
        return [transcript], guesses
    readings = readings_of(Source(formula, "latex"), transcript, macros)
    guesses += [guess for reading in readings for guess in reading.guesses]
    return [replace(transcript, show=statement_text(reading, "latex")) for reading in readings], guesses


def statement_text(reading: Reading, place: str) -> str:
    if not reading.is_statement:
        raise InputError(f"{place}: {reading.text} is not a statement; it has no relation such as \\le")
    return reading.text


def from_latex(
    text: str,
    vars: Mapping[str, str] | Sequence[Term] = (),
    random: Mapping[str, str] | Sequence[Term] = (),
    macros: str = "",
    *,
    let: Mapping[str, str] | None = None,
) -> str:
    """A formula in LaTeX as text in the claim language.

    An ambiguous or unreadable one raises `InputError`. `macros` is the text of the author's definitions.
    With no declarations at all, letters are numbers.
    """
    if not isinstance(text, str):
        raise InputError(f"the formula must be text, not {text!r}")
    source, defined = Source(text, "the formula"), macros_from(macros)
    transcript = Transcript.of({"vars": vars, "random": random, "let": let})
    if not (vars or random or let):
        transcript = Transcript.of({"vars": dict.fromkeys(_plain_numbers(source, defined), "real")})
    return only_reading(source, transcript, defined).text


def _plain_numbers(source: Source, macros: Macros) -> list[str]:
    """The letters whose reading no sort could change."""
    with _placed(source):
        tree = _tree(source, macros)
    quantifiers = [part for part in tree.walk() if isinstance(part, Logic) and part.word in ("all", "any")]
    indices = {name for each in quantifiers for name in bound_by(each.parts[1]) if name in INDEX_LETTERS}
    found = [use for use in uses(tree) if "index" not in use.roles and use.name not in indices]
    doubtful = {
        use.name for use in found if use.font in ("bold", "bb", "upright") or use.roles - _OF_ANY_NUMBER
    }
    doubtful |= {use.name for use in found if any(index.is_bound for index in use.indices)}
    if re.search(r"frac\s*\{\s*d", source.text):
        doubtful.add("d")
    return [use.name for use in found if use.name not in (*doubtful, "e", "pi", "I")]
