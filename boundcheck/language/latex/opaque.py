"""Calls and expectations that cannot be read, as new variables: what holds for any value holds for them."""

import re
import zlib
from collections.abc import Sequence

from boundcheck.language.latex.context import Context, Opaque
from boundcheck.language.latex.spelling import name_of
from boundcheck.language.latex.symbols import declared_value
from boundcheck.language.latex.tokens import spelled
from boundcheck.language.latex.tree import Node, Run, tokens_of
from boundcheck.language.latex.values import Array, Level, Members, Shape, Value
from boundcheck.terms.sorts import REAL

_NAME_LENGTH = 24


def opaque(
    context: Context, nodes: Sequence[Node], needs: str, shape: Shape = REAL, domain: str = "real"
) -> Value:
    """One that uses bound indices is a list over them. Inside a mean, only the whole mean can be opaque."""
    whole = Run(tuple(nodes), tokens=tokens_of(*nodes))
    loops = [loop for loop in context.loops.values() if loop.name in whole.free]
    ends = {word for loop in loops for word in re.findall(r"\w+", f"{loop.start} {loop.stop}")}
    has_fixed_ranges = all(loop.start and loop.stop for loop in loops) and ends.isdisjoint(context.loops)
    if not context.allows_opaque or context.means or not has_fixed_ranges:
        raise whole.lacks(needs)
    if isinstance(shape, Array):
        rows, cols = context.sizes.found(shape.rows), context.sizes.found(shape.cols)
        if "?" in rows + cols:
            raise whole.lacks(needs)
        domain = f"vector({rows})" if cols == "1" else f"matrix({rows}, {cols})"
    for loop in reversed(loops):
        loop.is_subscript = True
        domain = f"list({domain}, range({loop.start}, {loop.stop}))"
    # The checksum keeps apart terms whose spelled names agree, and gives a term one name in every formula.
    checksum = zlib.crc32(repr((whole, [(loop.start, loop.stop) for loop in loops])).encode())
    name = f"{name_of(*nodes)[:_NAME_LENGTH].strip('_')}_{checksum:08x}"
    name = name if name[0].isalpha() else f"term_{name}"
    if name in context.known:
        shape = declared_value(context, name, whole).shape
        for _ in loops:
            shape = shape.element if isinstance(shape, Members) else shape
    latex = spelled(whole.tokens)
    term = context.opaque.setdefault(name, Opaque(name, domain, latex, needs))
    context.guess(f"{term.latex} is the opaque {name}")
    subscripts = "".join(f"[{loop.name}]" for loop in loops)
    shape = shape if isinstance(shape, Array) else REAL
    return Value(name + subscripts, Level.ATOM, shape, frozenset(loop.name for loop in loops))
