"""A claim of a file, with its contexts and with the guesses that make it a draft."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from boundcheck.claims.citations import split
from boundcheck.claims.claim import AS_WRITTEN, Claim
from boundcheck.claims.result import UNREAD
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.language.citations import uses_in
from boundcheck.language.claims import claim_from, described, located, typed
from boundcheck.language.contexts import Context, lent
from boundcheck.language.latex.formulas import is_latex
from boundcheck.language.latex.macros import Macros
from boundcheck.language.latex.parser import parse
from boundcheck.language.latex.tokens import Unreadable, tokenise
from boundcheck.language.latex.uses import uses
from boundcheck.language.mentions import mentioned
from boundcheck.language.transcripts import Transcript
from boundcheck.support.errors import InputError

KEYS = ("place", "draft", "guesses", "needs")
_MAX_USED = 8


def claim_given(entries: Mapping[str, Any], given: Sequence[Context], macros: Macros) -> Claim:
    """A draft that cannot be read costs only its own verdict, since an edit to a context may be the cause."""
    own, variants = Context.of(entries), typed(entries, "readings", Mapping, {})
    readings = []
    for name in variants:
        with located(f"reading '{name}'"):
            readings.append(Transcript.of(typed(variants, name, Mapping)))
    needs, formula = typed(entries, "needs", str), typed(entries, "latex", str)
    is_read_here = own.parts.show is None and not needs
    names = _symbols([formula] if is_read_here and formula else [], [*given, own], macros)
    for entry in uses_in(entries.get("by", ())):  # a value that it gives a lemma may mention more
        names |= mentioned(split(entry.text)[1], "values")
    context = lent(given, own, readings, names)
    marks = context.then(own)
    is_draft = typed(entries, "draft", bool, False) or bool(marks.guessed or marks.guesses)
    plain = {key: value for key, value in entries.items() if key not in KEYS} | {
        "vars": own.parts.tables["vars"]
    }
    if needs and own.parts.show is None and not readings:
        claim = _unread(plain, f"it needs {needs}")
    else:
        try:
            claim = claim_from(plain, context.parts, macros)
        except InputError as error:
            if not is_draft:
                raise
            claim = _unread(plain, str(error))
    return replace(
        claim,
        place=typed(entries, "place", str, ""),
        draft=is_draft,
        guessed=marks.guessed,
        guesses=marks.guesses,
        opaque=marks.opaque,
    )


def _symbols(formulas: list[str], contexts: Sequence[Context], macros: Macros) -> set[str]:
    """The names that some LaTeX may need, with that among the assumptions."""
    formulas = [*formulas, *(part for context in contexts for part in context.parts.assume if is_latex(part))]
    names = set()
    for formula in formulas:
        with suppress(Unreadable):  # reading it will say why
            found = uses(parse(macros.copy().expand(tokenise(formula))))
            names |= {name + end for use in found for name in (use.name, use.stem) for end in ("", "()")}
    return names


def _unread(entries: Mapping[str, Any], cause: str) -> Claim:
    statement = Malformed(f"{UNREAD}: {cause}", typed(entries, "show", str, ""), ill_posed=False)
    return described(entries, {AS_WRITTEN: statement})


def with_used(claims: Sequence[Claim]) -> list[Claim]:
    """Each claim that cannot be refuted, with the statements that it uses."""
    statements = {claim.id: claim.default for claim in claims if isinstance(claim.default, Statement)}

    def used(claim: Claim) -> dict[str, Statement]:
        return {name: statements[name] for name in claim.uses[-_MAX_USED:] if name in statements}

    return [claim if claim.may_fail else replace(claim, used=used(claim)) for claim in claims]
