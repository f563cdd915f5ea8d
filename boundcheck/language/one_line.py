"""One statement with its variables, as it is typed on a command line."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from boundcheck.claims.claim import Claim
from boundcheck.language.claims import claim_alone
from boundcheck.language.declarations import DOMAINS, LAWS
from boundcheck.language.latex.formulas import (
    macros_from,
    only_reading,
    statement_text,
    with_assumptions_read,
)
from boundcheck.language.syntax import Source
from boundcheck.language.transcripts import Transcript
from boundcheck.support.errors import InputError

_DECLARATION = re.compile(r"\s*(?P<names>[^~∼∈]+?)\s*(?P<sign>\sin\s|[~∼∈])\s*(?P<domain>\S.*)", re.DOTALL)
_ORDER = re.compile(r"([<>]=?)")
_NAMES = re.compile(r"[^\W\d]\w*(\s*,\s*\w+)*")
_FIRST_WORD = re.compile(r"(?:list\s*\(\s*)*(\w*)")


def is_statement(text: str) -> bool:
    """Whether an argument reads as a statement rather than as the name of a file."""
    looks_like_one = bool(re.search(r"[<>=≤≥≠⪯⪰≺≻\\$]", text)) and not text.endswith(".toml")
    return looks_like_one and not os.path.exists(text)  # noqa: PTH110 (pathlib raises on a long name)


def _as_declaration(written: str) -> str:
    """The declaration that bounds such as `0 < x <= 1` stand for, or else an example of one."""
    parts = [part.strip() for part in _ORDER.split(written.replace("≤", "<=").replace("≥", ">="))]
    if len(parts) == 1 and _NAMES.fullmatch(parts[0]):
        return f"{parts[0]} in real"
    if len(parts) == 3:
        is_named_first, sign = bool(_NAMES.fullmatch(parts[0])), parts[1][0]
        end = "inf" if (sign == "<") != is_named_first else "-inf"
        parts = [end, sign, *parts] if is_named_first else [*parts, sign, end]
    if len(parts) != 5 or parts[1][0] != parts[3][0]:
        return "x in real[0, 1]"
    low, below, name, above, high = parts if parts[1].startswith("<") else parts[::-1]
    return f"{name} in real{'[' if '=' in below else '('}{low}, {high}{']' if '=' in above else ')'}"


def one_line_claim(show: str, parts: Mapping[str, Sequence[str]]) -> Claim:
    """`parts` holds the values of --for, --exists, --let and --assume."""
    return claim_alone({"show": show, **_entries(parts)})


def pasted_claim(formula: str, parts: Mapping[str, Sequence[str]], macros: str) -> tuple[Claim, list[str]]:
    """The same for a formula in LaTeX, with the lines that say how it was read."""
    entries, defined = _entries(parts), macros_from(macros)
    transcript, guesses = with_assumptions_read(Transcript.of(entries), defined)
    reading = only_reading(Source(formula, "the formula"), transcript, defined)
    show, conventions = statement_text(reading, "the formula"), (*reading.guesses, *guesses)
    claim = claim_alone(entries | {"latex": formula, "show": show, "assume": transcript.assume})
    lines = [f"Read as: {show}"]
    lines += [f"  assuming {read}" for read in transcript.assume if read not in parts["assume"]]
    return replace(claim, conventions=conventions), lines + [f"  where {words}" for words in conventions]


def _entries(parts: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    tables: dict[str, dict[str, str]] = {"vars": {}, "random": {}, "exists": {}, "let": {}}

    def add(table: str, name: str, value: str) -> None:
        if name in tables[table]:
            raise InputError(f"the name '{name}' is declared twice")
        tables[table][name] = value

    for option in ("for", "exists"):
        for declaration in parts[option]:
            if not (match := _DECLARATION.fullmatch(declaration)):
                raise InputError(f'--{option} "{declaration}": write it as "{_as_declaration(declaration)}"')
            word = _FIRST_WORD.findall(match["domain"])[0]
            is_law = word in LAWS or (match["sign"] in "~∼" and word not in DOMAINS)
            table = "exists" if option == "exists" else "random" if is_law else "vars"
            for name in match["names"].split(","):
                add(table, name.strip(), match["domain"])
    for definition in parts["let"]:
        name, sign, value = definition.partition("=")
        if not sign:
            raise InputError(f'--let "{definition}": write it as "C = B - A"')
        add("let", name.strip(), value.strip())
    return {"id": "statement", "assume": list(parts["assume"]), **tables}
