"""docs/kernel.md, from the kernel itself. `python -m tests.kernel.reference` rewrites it."""

from dataclasses import fields
from inspect import cleandoc
from pathlib import Path

from boundcheck.kernel.lemma import LEMMAS
from boundcheck.kernel.rule import RULES
from boundcheck.kernel.smt.schemas import SCHEMAS

PAGE = Path(__file__).parents[2] / "docs" / "kernel.md"
TEXT = """\
# The kernel's rules and lemmas

`python -m tests.kernel.reference` writes this page from the code.

## Rules

A step's `method` is one of these. A goal says that wherever its facts hold, its conclusion is
defined and true. The gap of a comparison is the side that should be the larger, less the other.

| Rule | Certificate | Says |
| --- | --- | --- |
{rules}

Beside facts and lemmas, `arithmetic` may give Z3 instances of these schemas, which follow from
definitions: {schemas}.

## Lemmas

Each is a statement that the tests attack.

| Lemma | For all | Statement |
| --- | --- | --- |
{lemmas}
"""


def rule_row(name, rule):
    summary = " ".join(cleandoc(rule.__doc__).split("\n\n")[0].split())
    return row(f"`{name}`", ", ".join(f"`{field.name}`" for field in fields(rule)), summary)


def lemma_row(name, lemma):
    setting = [
        *(f"`{symbol}` in `{symbol.args[0]}`" for symbol in lemma.variables),
        *(f"`{symbol}` ~ `{symbol.args[0]}`" for symbol in lemma.statement.randoms),
        *(f"with `{assumption}`" for assumption in lemma.assuming),
        *(f"for some `{symbol}` in `{symbol.args[0]}`" for symbol in lemma.witnesses),
    ]
    return row(name, ", ".join(setting), f"`{lemma.conclusion}`")


def row(*cells):
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def page():
    return TEXT.format(
        rules="\n".join(rule_row(*entry) for entry in sorted(RULES.items())),
        schemas=", ".join(f"`{name}`" for name in sorted(SCHEMAS)),
        lemmas="\n".join(lemma_row(*entry) for entry in sorted(LEMMAS.items())),
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
