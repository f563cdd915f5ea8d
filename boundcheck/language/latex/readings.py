"""Every way to read a formula under given declarations."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from boundcheck.language.latex import statements
from boundcheck.language.latex.context import Context, Entry, Opaque, Question
from boundcheck.language.latex.entries import first_entries
from boundcheck.language.latex.fences import table
from boundcheck.language.latex.products import product
from boundcheck.language.latex.tokens import Unreadable
from boundcheck.language.latex.tree import (
    Chain,
    Command,
    Listed,
    Logic,
    Node,
    Number,
    Run,
    Sum,
    Symbol,
    Table,
    Unparsed,
    scripts,
)
from boundcheck.language.latex.values import Level, Value, call, made, negative, power, quotient, whole
from boundcheck.language.names import Names
from boundcheck.language.transcripts import Transcript
from boundcheck.terms.sorts import INTEGER, REAL, TRUTH, Scalar

MAX_READINGS = 16
_READS_PER_TOKEN = 20
_BINARY = {r"\binom": "binomial", r"\wedge": "min", r"\vee": "max"}

__all__ = ["Opaque", "Reading", "Undeclared", "declared", "resolve"]


@dataclass(frozen=True)
class Reading:
    text: str  # in the claim language
    guesses: tuple[str, ...] = ()  # a sentence each
    opaque: tuple[Opaque, ...] = ()
    questions: tuple[str, ...] = ()  # what this reading is one answer to
    is_statement: bool = True


class Undeclared(Unreadable):
    """Some names have no declaration. `text` is the reading if they are all numbers, where there is one."""

    def __init__(self, context: Context, text: str) -> None:
        self.names, self.calls, self.text = list(context.undeclared), list(context.undeclared_calls), text
        first = next(iter(context.undeclared.values()))
        cause = f"{', '.join(self.names)} {'is' if len(self.names) == 1 else 'are'} not declared"
        if self.calls:
            name = self.calls[0]
            cause += f", and {name} before a bracket can be read in two ways:"
            cause += f"\n    {name} is a function that needs a definition, as in: {name}(x) = ..."
            cause += f"\n    {name} is a number that needs a domain" + (f": {text}" if text else "")
        super().__init__(cause, first.tokens[0] if first.tokens else None)


def declared(
    vars: Mapping[str, str], random: Mapping[str, str] | None = None, let: Mapping[str, str] | None = None
) -> Names:
    """Declarations as in a claim file. Each is built when it is first used, so one serves many formulas."""
    return Transcript.of({"vars": vars, "random": random, "let": let}).scope()


def resolve(tree: Node, names: Names, *, opaque: bool = False) -> list[Reading]:
    """One reading, or several if the formula is ambiguous, the likeliest first. Raises `Unreadable`.

    With `opaque`, a call or an expectation that cannot be read becomes a new variable.
    """
    readings: dict[str, tuple[Reading, Context]] = {}
    waiting: list[dict[Question, int]] = [{}]
    for answers in waiting:
        context = Context(names, answers, _value, opaque, _READS_PER_TOKEN * (len(tree.tokens) + 1))
        try:
            reading = _reading(tree, context)
            readings.setdefault(reading.text, (reading, context))
        except Unreadable as error:
            if not answers or error.needs:  # a less likely reading is dropped if it makes no sense
                raise
        new = [question for question in context.asked if question not in answers]
        for at, question in enumerate(new):
            waiting += [
                answers | dict.fromkeys(new[:at], 0) | {question: other} for other in range(1, question[1])
            ]
            if len(waiting) > MAX_READINGS:
                raise tree.error(
                    f"it has more than the limit of {MAX_READINGS} readings; first, {question[0]}"
                )
    found = list(readings.values())
    if len(found) > 1:
        found = [each for each in found if each[0].opaque or each[1].term(each[0].text) is not None] or found
    if len(found) == 1:
        (reading, _), *_ = found
        return [Reading(reading.text, reading.guesses, reading.opaque, (), reading.is_statement)]
    return [reading for reading, _ in found]


def _reading(tree: Node, context: Context) -> Reading:
    value = _whole(tree, context)
    firsts = first_entries(context)
    if any(firsts):
        names, answers, asked = context.names, context.answers, context.asked
        context = Context(names, answers, _value, context.allows_opaque, context.allowance, *firsts, asked)
        value = _whole(tree, context)
        context.guess("the formula counts the entries of vectors and matrices from 1, and the reading from 0")
    if any(_counts_from_zero(context, entry) for entry in context.entries):
        context.guess("the entries of vectors and matrices are counted from 0")
    text = context.sizes.filled(value.text)
    if re.search(r"\?\d+\?", text):
        raise tree.error("nothing gives the size of an identity, or of an array of zeros or ones; write I_d")
    questions = tuple(question for question, _ in context.asked)
    return Reading(
        text, tuple(context.guesses), tuple(context.opaque.values()), questions, value.shape == TRUTH
    )


def _counts_from_zero(context: Context, entry: Entry) -> bool:
    """Whether it does, and its start makes a difference."""
    loops = [loop for loop in entry.loops if loop.name in entry.key.indices]
    first = context.first_literal if entry.is_literal else context.first_entry
    return not first and not (loops and all(loop.counts_entries for loop in loops))


def _whole(tree: Node, context: Context) -> Value:
    try:
        value = context.value(tree)
    except Unreadable as error:
        if context.undeclared and not error.needs:
            raise Undeclared(context, "") from None
        raise
    if context.undeclared:
        raise Undeclared(context, context.sizes.filled(value.text))
    return value


def _value(context: Context, node: Node) -> Value:
    match node:
        case Number(digits) if re.match("0[0-9]", digits):
            raise node.error(f"'{digits}' is no number; write a thousand as 1000 or 1{{,}}000")
        case Number(digits):
            return Value(digits, shape=Scalar(digits.isdigit()))
        case Sum(signs, terms):
            first, *others = (_operand(context, term) for term in terms)
            total = negative(first) if signs[0] == "-" else first
            for sign, term in zip(signs[1:], others, strict=True):
                total = context.sizes.added(total, sign, term)
            return total
        case Command():
            return _command(context, node)
        case Chain():
            return statements.chain(context, node)
        case Logic():
            return statements.logic(context, node)
        case Listed():
            return statements.listed(context, node)
        case Table():
            return table(context, node)
        case Unparsed(cause=cause):
            raise Unreadable(str(cause), cause.token or next(iter(node.tokens), None), cause.needs)
    return product(context, node)


def _operand(context: Context, node: Node) -> Value:
    value = context.value(node)
    if value.shape == TRUTH:
        raise node.error(f"the statement '{node}' stands where a number should")
    return value


def _is_derivative(context: Context, top: Node, bottom: Node) -> bool:
    """A declared d is a factor, unless it is only guessed or is all that stands over `dx`."""
    d = Symbol("d", tokens=())
    match bottom:
        case Run((first, letter), spaced) if first == d and isinstance(scripts(letter)[0], Symbol):
            if context.knows("d") and not context.allows_opaque:
                return not spaced and scripts(top)[:2] == (d, None)
            return scripts(top.items[0] if isinstance(top, Run) else top)[:2] == (d, None)
    return False


def _command(context: Context, node: Command) -> Value:
    if node.name == "|":
        raise node.error(f"the last bar of '{node}' has no partner", "conditioning")
    if node.name == ":":
        raise node.error(f"the colon in '{node}' cannot be read", "sets")
    if node.name == "!" and isinstance(inner := node.arguments[0], Command) and inner.name == "!":
        raise node.lacks("double factorials")
    if node.name == r"\frac" and _is_derivative(context, *node.arguments):
        raise node.lacks("derivatives")
    if node.name == r"\frac" and all(re.fullmatch(r"d ?\\?\w+", str(part)) for part in node.arguments):
        context.guess(f"{node} is a quotient, and no derivative")
    first, *others = arguments = [_operand(context, argument) for argument in node.arguments]
    if node.name == r"\frac":
        return quotient(*arguments)
    if node.name == "!":
        return call("factorial", INTEGER, first)
    if node.name == r"\sqrt" and others:
        context.guess(f"{node} is undefined where its argument is negative")
        return power(first, quotient(whole(1), others[0]))
    if node.name == r"\sqrt":
        return call("sqrtm" if first.is_matrix else "sqrt", first.array or REAL, first)
    shape = Scalar(all(argument.shape == INTEGER for argument in arguments))
    if node.name == r"\bmod":
        return made(" % ".join(each.at(Level.POWER) for each in arguments), Level.QUOTIENT, shape, *arguments)
    return call(_BINARY[node.name], shape, *arguments)
