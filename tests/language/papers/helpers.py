import tomllib

from boundcheck.language.papers.importing import import_paper


def imported(folder, body, name="paper.tex", **options):
    """The summary, and the claim file's tables."""
    (folder / name).write_text(body)
    summary = import_paper(folder / name, folder / "out.toml", **options)
    return summary, tomllib.loads((folder / "out.toml").read_text())


def formulas(folder, body, name="paper.tex", **options):
    return [claim["latex"] for claim in imported(folder, body, name, **options)[1]["claim"]]


def by_id(document, kind="claim"):
    return {table["id"]: table for table in document[kind]}
