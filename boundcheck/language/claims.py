"""The entries of a claim, from a file or from Python, to a `Claim`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from boundcheck.claims.claim import AS_WRITTEN, Claim, Verdict
from boundcheck.claims.paper import require_fitting_values
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.language import transcripts
from boundcheck.language.citations import Use, citations, uses_in
from boundcheck.language.expressions import Builder
from boundcheck.language.latex.formulas import alternatives
from boundcheck.language.latex.macros import Macros
from boundcheck.language.scope import Declarations, Scope
from boundcheck.language.syntax import Source
from boundcheck.language.transcripts import Transcript, require_known_keys
from boundcheck.support.errors import InputError, suggestion
from boundcheck.terms.term import Term, as_term

_LINKS = ("uses", "follows_from", "by", "induction", "repairs")
KEYS = ("id", *transcripts.KEYS, "latex", "source", "note", "theorem", "readings", *_LINKS, "expect")
MAX_READINGS = 500
Text = str | Term
Built = tuple[Statement | Malformed, Transcript]  # a reading, and the transcript that it was built from


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say in which file, claim or reading a piece of bad input is."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except RecursionError:
        raise InputError(f"{place}: its expressions and definitions are nested too deeply") from None


def typed(entries: Mapping[str, Any], key: str, kind: type, default: Any = None) -> Any:
    value = entries.get(key)
    if value is not None and not isinstance(value, kind):
        wanted = {str: "text in quotes", bool: "true or false"}.get(kind, "a table")
        raise InputError(f"{key}: must be {wanted}, not {value!r}")
    return default if value is None else value


def ids(entries: Mapping[str, Any], key: str) -> tuple[str, ...]:
    value = entries.get(key, ())
    listed = [value] if isinstance(value, str) else value
    if not isinstance(listed, list | tuple) or not all(isinstance(entry, str) for entry in listed):
        raise InputError(f"{key}: must be a list of ids in quotes, not {value!r}")
    return tuple(listed)


def claim_from(entries: Mapping[str, Any], context: Transcript, macros: Macros | None = None) -> Claim:
    require_known_keys(entries, KEYS)
    readings, conventions = _readings(entries, context, macros or Macros())
    cited = uses_in(entries.get("by", ()))
    return replace(
        described(entries, {reading: statement for reading, (statement, _) in readings.items()}),
        conventions=conventions,
        by=tuple(map(str, cited)),
        citations={
            reading: citations(cited, statement, transcript.scope())
            for reading, (statement, transcript) in readings.items()
            if cited and isinstance(statement, Statement)
        },
        linked={each.id: each.lemma for each in cited if each.lemma},
    )


def described(entries: Mapping[str, Any], readings: Mapping[str, Statement | Malformed]) -> Claim:
    """The claim with these statements, and with what its entries say about them."""
    name, expect = typed(entries, "id", str, ""), typed(entries, "expect", str)
    if not name.strip() or name.endswith(("/inference", "/base", "/step")):
        raise InputError("id: it needs one, which does not end in /inference, /base or /step")
    if expect is not None and expect not in list(Verdict):
        hint = suggestion(expect, Verdict) or f"; use one of {', '.join(Verdict)}"
        raise InputError(f"expect: '{expect}' is not a verdict{hint}")
    return Claim(
        name,
        readings,
        source=typed(entries, "source", str, ""),
        note=typed(entries, "note", str, ""),
        latex=typed(entries, "latex", str, ""),
        theorem=typed(entries, "theorem", bool, False),
        uses=ids(entries, "uses"),
        follows_from=ids(entries, "follows_from"),
        induction=typed(entries, "induction", str),
        repairs=typed(entries, "repairs", str),
        expect=expect and Verdict(expect),
    )


def claim_alone(entries: Mapping[str, Any]) -> Claim:
    """Outside a file there are no other claims to go on with, so one that cannot be read is an error."""
    claim = claim_from(entries, Transcript())
    for statement in claim.readings.values():
        if isinstance(statement, Malformed) and not statement.ill_posed:
            raise InputError(statement.reason)
    return claim


def _readings(
    entries: Mapping[str, Any], context: Transcript, macros: Macros
) -> tuple[dict[str, Built], tuple[str, ...]]:
    """By name. Then the conventions by which any LaTeX in them was read."""
    own, variants = Transcript.of(entries), typed(entries, "readings", Mapping, {})
    formula, conventions = typed(entries, "latex", str), list[str]()

    def built(name: str, transcript: Transcript) -> dict[str, Built]:
        read, guesses = alternatives(context.then(transcript), formula, macros)
        conventions.extend(guesses)
        names = (
            [each.show if transcript is own else f"{name}: {each.show}" for each in read]
            if read[1:]
            else [name]
        )
        return {key: (each.statement(), each) for key, each in zip(names, read, strict=True)}

    if len(variants) > MAX_READINGS:
        raise InputError(f"readings: there are more than the limit of {MAX_READINGS}")
    readings: dict[str, Built] = {}
    for name in variants:
        with located(f"reading '{name}'"):
            changes = typed(variants, name, Mapping)
            require_known_keys(changes, transcripts.KEYS)
            readings |= built(
                name, own.then(Transcript.of(changes), keep_assumptions="assume" not in changes)
            )
    try:
        written = built(AS_WRITTEN, own)
    except InputError:
        if not readings:  # or else the claim's own entries are only a frame that its readings fill in
            raise
        written = {}
    listed = [statement for statement, _ in readings.values()]
    unlisted = {name: each for name, each in written.items() if each[0] not in listed}
    return unlisted | readings, tuple(dict.fromkeys(conventions))


def claim(
    id: str,
    show: Text | None = None,
    *,
    vars: Mapping[str, str] | Sequence[Term] = (),
    random: Mapping[str, str] | Sequence[Term] = (),
    exists: Mapping[str, str] | Sequence[Term] = (),
    let: Mapping[str, Any] | None = None,
    assume: Sequence[Text] = (),
    readings: Mapping[str, Mapping[str, Any]] | None = None,
    latex: str | None = None,
    source: str = "",
    note: str = "",
    theorem: bool = False,
    uses: Sequence[str] = (),
    follows_from: Sequence[str] = (),
    by: Sequence[str | Claim | Use] = (),
    induction: str | None = None,
    repairs: str | None = None,
    expect: str | None = None,
) -> Claim:
    """A claim, with the keys of a claim file. Any expression may be text or a term.

    A term brings its variables with it, so `vars` is needed only for names that text uses.
    """
    entries = {key: value for key, value in locals().items() if value is not None}
    with located(f"claim '{id}'"):
        made = claim_alone(entries)
    require_fitting_values(made)
    return made


def variables(*known: Term, **domains: str) -> tuple[Term, ...]:
    """Variables or random variables, from their domains or laws: `variables(d="int[1, inf)", A="psd(d)")`.

    Earlier variables that the domains mention are passed first.
    """
    scope = Scope(Declarations({symbol.name: symbol for symbol in known}))
    for name, domain in domains.items():
        scope.declarations.declare("variable", name, domain)
    return tuple(map(scope.symbol, domains))


def expression(text: str, /, *known: Term, **named: Any) -> Term:
    """The term that some text stands for, given the variables, other terms and functions that it names."""
    meanings = {name: value if callable(value) else as_term(value) for name, value in named.items()}
    declarations = Declarations({symbol.name: symbol for symbol in known} | meanings)
    source = Source(text, "expression")
    return Builder(source, Scope(declarations)).term(declarations.expression(source))
