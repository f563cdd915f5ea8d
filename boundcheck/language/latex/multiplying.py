"""Factors to a product. How much a `/` takes in is asked, since writers do not agree on it."""

from collections.abc import Sequence
from dataclasses import dataclass

from boundcheck.language.latex.context import Context
from boundcheck.language.latex.tree import Node
from boundcheck.language.latex.values import Level, Value, call, made, quotient
from boundcheck.terms.sorts import REAL, TRUTH

_ENTRYWISE = (r"\odot", r"\circ")


@dataclass(frozen=True)
class Factor:
    value: Value
    node: Node  # its first item
    sign: str = ""  # what stands before it; nothing if it is juxtaposed
    is_spaced: bool = False
    is_function: bool = False


def multiplied(context: Context, factors: Sequence[Factor]) -> Value:
    for factor in factors:
        if factor.value.shape == TRUTH and len(factors) > 1:
            raise factor.node.error(f"the statement '{factor.node}' stands in a product")
    value, at = factors[0].value, 1
    while at < len(factors):
        factor = factors[at]
        count = (
            _divisor_length(context, factors, at)
            if factor.sign == "/"
            else _number_length(value, factors, at)
        )
        if value.is_vector and factor.sign in (r"\cdot", *_ENTRYWISE):
            count = _vector_length(factors, at)
        if factor.sign in _ENTRYWISE and any(each.value.is_matrix for each in factors[max(at - 20, 0) : at]):
            raise factor.node.error(f"a matrix may act before {factor.sign} or after it; add brackets")
        operand = context.sizes.product(*(each.value for each in factors[at : at + count]))
        value, at = _combined(context, value, factor, operand), at + count
    return value


def _juxtaposed_numbers(factors: Sequence[Factor], at: int) -> list[int]:
    """The lengths of the runs of juxtaposed factors, from this one on, whose product is a number."""
    lengths, is_row = [], False
    for count, place in enumerate(range(at, len(factors)), 1):
        factor, array = factors[place], factors[place].value.array
        if (count > 1 and factor.sign) or (array and not is_row and array.rows != "1"):
            break
        if array:
            is_row = array.cols != "1"
        if not is_row:
            lengths.append(count)
    return lengths


def _divisor_length(context: Context, factors: Sequence[Factor], at: int) -> int:
    lengths = _juxtaposed_numbers(factors, at) or [1]
    if len(lengths) == 1:
        return lengths[0]
    written = f"/{factors[at].node} {factors[at + lengths[0]].node}"
    return lengths[0] if context.ask(f"in '{written}' the divisor may end in two places") else lengths[-1]


def _number_length(left: Value, factors: Sequence[Factor], at: int) -> int:
    """In `A x^T y`, the row and what follows it are one number."""
    right = factors[at].value.array
    if left.array and right and right.rows == "1" and not left.is_vector and "?" not in left.array.cols:
        return (_juxtaposed_numbers(factors[at : at + 20], 0) or [1])[0]
    return 1


def _vector_length(factors: Sequence[Factor], at: int) -> int:
    """In `x \\cdot A y`, the second vector is all that is juxtaposed up to a column."""
    for count, factor in enumerate(factors[at : at + 20], 1):
        array = factor.value.array
        if (count > 1 and factor.sign) or (array and array.rows == "1"):
            break
        if factor.value.is_vector:
            return count
    return 1


def _combined(context: Context, left: Value, factor: Factor, right: Value) -> Value:
    sign = factor.sign
    if sign == "/":
        return quotient(left, right)
    if sign in _ENTRYWISE:
        if not (left.is_vector and right.is_vector):
            raise factor.node.error(
                f"{sign} can be read only between vectors", "compositions and entrywise products"
            )
        text = f"{left.at(Level.PRODUCT)} ⊙ {right.at(Level.POWER)}"
        return made(text, Level.QUOTIENT, context.sizes.common(left, right), left, right)
    are_vectors = left.is_vector and right.is_vector
    if (sign == r"\cdot" and are_vectors) or (sign == r"\bullet" and left.array and right.array):
        context.sizes.common(left, right)
        return call("inner", REAL, left, right)
    if sign == r"\times" and are_vectors:
        raise factor.node.lacks("cross products")
    return context.sizes.product(left, right)
