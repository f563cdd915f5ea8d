"""The table of lemmas in docs/proofs.md. `python -m tests.prove.lemma_table` rewrites it."""

from pathlib import Path

from boundcheck.prove.catalogue import LEMMAS

PAGE = Path(__file__).parents[2] / "docs" / "proofs.md"
HEADER = "| Lemma | For all | Statement |\n| --- | --- | --- |\n"


def row(lemma):
    setting = [
        *(f"`{name}` in `{domain}`" for name, domain in lemma.vars.items()),
        *(f"`{name}` ~ `{law}`" for name, law in lemma.random.items()),
        *(f"`{name} = {value}`" for name, value in lemma.let.items()),
        *(f"with `{assumption}`" for assumption in lemma.assume),
    ]
    return f"| {lemma.name} | {', '.join(setting)} | `{lemma.show}` |\n"


def page():
    """The page as it should be. The table ends it."""
    return PAGE.read_text(encoding="utf-8").partition(HEADER)[0] + HEADER + "".join(map(row, LEMMAS))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
