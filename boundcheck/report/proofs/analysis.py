"""Sentences for covers by boxes, the mean value theorem, and branches."""

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.branch import Branch
from boundcheck.kernel.rules.cover import Box, Cover, Enclosed, Excluded, Shown, Sign, Space
from boundcheck.kernel.rules.mean_value import MeanValue
from boundcheck.numbers.intervals import End, Interval
from boundcheck.report.proofs.sentences import main_steps, sentence
from boundcheck.support.meter import Meter
from boundcheck.terms.term import Term

_MAX_BOXES = 16  # that are described one by one
_SHORT = 10**6  # the largest denominator that is written as one


@sentence.register
def _branch(rule: Branch, goal: Goal) -> str:
    condition, value = rule.condition_and_value()
    return f"Since {condition}, put {value} for {rule.part}."


@sentence.register
def _mean_value(rule: MeanValue, goal: Goal) -> str:
    x, anchor = rule.variable, rule.anchor
    rises, falls = f"rises from {anchor} up to {x}", f"falls from {x} up to {anchor}"
    behaviour = {"above": rises, "below": falls, "either": f"{rises}, or {falls}"}[rule.side]
    start = "The sides are in order" if rule.by_slope else "It holds"
    manner = ", and strictly so" if rule.by_slope else ""
    return f"{start} at {x} = {anchor}, and by the sign of its derivative the gap {behaviour}{manner}."


@main_steps.register
def _anchor_and_slopes(rule: MeanValue, count: int) -> int:
    return 3 if rule.side == "either" else 2


@sentence.register
def _cover(rule: Cover, goal: Goal) -> str:
    space = Space(goal, rule.unknowns, Meter())
    leaves = space.leaves(rule.tree, space.whole)
    if len(leaves) > _MAX_BOXES:
        return f"Interval arithmetic and the signs of derivatives, on the certificate's {len(leaves)} boxes."
    parts = (f"For {_box(box, rule.unknowns)}, {_reason(why, box, rule.unknowns)}." for box, why in leaves)
    return " ".join(["By interval arithmetic, box by box.", *parts])


def _reason(reason: Excluded | Shown, box: Box, unknowns: tuple[Term, ...]) -> str:
    if isinstance(reason, Excluded):
        return f"the hypothesis {reason.fact} fails"
    subject = "the gap times its denominators" if reason.cleared else "the gap"
    return f"{subject} {_sign(reason.sign, list(box.values()), unknowns)}"


def _sign(sign: Sign, spans: list[Interval], unknowns: tuple[Term, ...]) -> str:
    if isinstance(sign, Enclosed):
        return "has the right sign"
    x, span = unknowns[sign.axis], spans[sign.axis]
    face = f"has the right sign at {x} = {_end(span.low if sign.rises else span.high)}"
    if sign.face is not None and not isinstance(sign.face, Enclosed):
        face += f" (where it {_sign(sign.face, spans, unknowns)})"
    direction = f"{face} and {'rises' if sign.rises else 'falls'} in {x}"
    if isinstance(sign.slope, Enclosed):
        return direction
    rate = f"its rate of {'rise' if sign.rises else 'fall'}"
    return f"{direction}, since {rate} {_sign(sign.slope, spans, unknowns)}"


def _box(box: Box, unknowns: tuple[Term, ...]) -> str:
    return " and ".join(f"{x} in {_span(span)}" for x, span in zip(unknowns, box.values(), strict=True))


def _span(span: Interval) -> str:
    opening = "(" if span.open_low or isinstance(span.low, float) else "["
    closing = ")" if span.open_high or isinstance(span.high, float) else "]"
    return f"{opening}{_end(span.low)}, {_end(span.high)}{closing}"


def _end(end: End) -> str:
    return str(end) if isinstance(end, float) or end.denominator <= _SHORT else f"about {float(end):.9g}"
