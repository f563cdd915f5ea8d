"""A stored proof as every format shows it: the argument, without its routine steps."""

from collections.abc import Iterator

from boundcheck.claims.steps import Step


def outline(step: Step, level: int = 0) -> Iterator[tuple[int, Step]]:
    """From the goal down, each with how deeply it is nested. Those under a routine step take its place."""
    if not step.routine:
        yield level, step
    for part in step.steps:
        yield from outline(part, level if step.routine else level + 1)


def justification(step: Step) -> str:
    unnamed = "; ".join(lemma for lemma in step.lemmas if lemma not in step.note)
    return (step.note or step.method) + (f" [{unnamed}]" if unnamed else "")
