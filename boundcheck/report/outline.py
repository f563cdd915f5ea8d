"""A stored proof as every format shows it: its idea, then the argument without its routine steps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from boundcheck.claims.steps import Step
from boundcheck.report.spans import Formula, LemmaRef, Line, Ref, Span, listed

_DEFINEDNESS = ("statement", "defined")
_MAX_METHODS, _MAX_CITED = 3, 4
# The methods that characterise a proof, the most telling first.
_IDEAS = {
    "induction": "induction",
    "range-induction": "induction",
    "sub-gaussian": "the tails of sub-Gaussian sums",
    "good-events": "a union bound",
    "condition": "conditioning",
    "dominance": "stochastic dominance",
    "union-bound": "a comparison of events",
    "jensen": "Jensen's inequality",
    "pointwise": "a comparison at every outcome",
    "exact-forms": "the exact law of the draws",
    "diagonalise": "a reduction to eigenvalues",
    "over-eigenvalues": "a reduction to eigenvalues",
    "any-vector": "a comparison of quadratic forms",
    "mean-value": "the sign of a derivative",
    "cover": "interval arithmetic on boxes",
    "add-up": "adding up a bound on each term",
    "rearrange": "rearranging a sum",
    "cases": "cases",
    "unfold": "the recurrence",
    "matrix-combination": "adding up matrix inequalities",
    "combination": "algebra",
    "normal-form": "multiplying out",
    "arithmetic": "real arithmetic (the solver Z3)",
    "evaluation": "computing both sides",
}


def outline(step: Step, level: int = 0) -> Iterator[tuple[int, Step]]:
    """From the goal down, each with how deeply it is nested. Those under a routine step take its place.

    That the parts of a goal are defined is shown after the goal itself.
    """
    if is_definedness(step) and step.steps:
        *conditions, main = step.steps
        yield from outline(main, level)
        if not step.routine:
            yield level, step
            yield from (entry for part in conditions for entry in outline(part, level + 1))
        return
    if not step.routine:
        yield level, step
    for part in step.steps:
        goes_on = level and step.rule == "claim" and part is step.steps[-1]  # one lemma after another
        yield from outline(part, level if step.routine or goes_on else level + 1)


@dataclass(frozen=True)
class Parts:
    argument: list[tuple[int, Step]]
    definedness: list[tuple[int, Step]]  # why the statement has a value, where that takes any steps


def parts(proof: Step) -> Parts:
    entries = list(outline(proof))
    opening = (place for place, (_, step) in enumerate(entries) if step is proof and is_definedness(step))
    end = next(opening, len(entries))
    return Parts(entries[:end], entries[end + 1 :])


def is_definedness(step: Step) -> bool:
    return step.method in _DEFINEDNESS


def idea(proof: Step) -> Line:
    """One sentence: the chief methods of the argument, and what it cites."""
    if proof.unchecked:
        return ["As an earlier release worded it."]
    steps = list(_argument(proof))
    used = {step.method for step in steps}
    methods = list(dict.fromkeys(words for method, words in _IDEAS.items() if method in used))
    claims = [Ref(name) for name in dict.fromkeys(filter(None, map(cited_claim, steps)))]
    lemmas = [LemmaRef(name) for name in dict.fromkeys(name for step in steps for name in step.lemmas)]
    sources = listed([*claims, *lemmas], most=_MAX_CITED)
    if not methods:
        return ["Directly from ", *(sources or ["the hypotheses and the range of each part"]), "."]
    by: list[Span] = ["By ", *listed(methods[:_MAX_METHODS])]
    return [*by, ", from ", *sources, "."] if sources else [*by, "."]


def _argument(step: Step) -> Iterator[Step]:
    yield step
    for part in step.steps[-1:] if is_definedness(step) else step.steps:
        yield from _argument(part)


def cited_claim(step: Step) -> str:
    return str(step.certificate.get("claim", "")) if step.method == "claim" else ""


def justification(step: Step) -> str:
    unnamed = "; ".join(lemma for lemma in step.lemmas if lemma not in step.note)
    return (step.note or step.method) + (f" [{unnamed}]" if unnamed else "")


def explanation(step: Step) -> Line:
    """The justification with its formulas typeset, and with a reference to each thing that it cites."""
    references: dict[str, Span] = {name: LemmaRef(name) for name in step.lemmas}
    if claim := cited_claim(step):
        references[claim] = Ref(claim)
    line: list[Span] = []
    for place, piece in enumerate(step.typeset or [step.note or step.method]):
        line += [Formula(piece, piece)] if place % 2 else _with_references(piece, references)
    if unnamed := [reference for reference in references.values() if reference not in line]:
        line += [" It uses ", *listed(unnamed), "."]
    return line


def _with_references(words: str, references: dict[str, Span]) -> list[Span]:
    if not references:
        return [words]
    names = "|".join(map(re.escape, sorted(references, key=len, reverse=True)))
    pieces = re.split(rf"(?:(?<=^By )|(?<=lemma ))({names})", words)
    return [references[piece] if place % 2 else piece for place, piece in enumerate(pieces)]
