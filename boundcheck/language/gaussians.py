"""Gaussians with a mean and a spread, and catching `normal(1, 1)` where that was meant for one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from boundcheck.language.syntax import Node, Source, names_in, parse, subtrees, tokens
from boundcheck.support.errors import InputError
from boundcheck.terms.binders import over
from boundcheck.terms.build import as_vector, build
from boundcheck.terms.definitions import named
from boundcheck.terms.domains import element_domain
from boundcheck.terms.entrywise import entrywise
from boundcheck.terms.guards import guarded
from boundcheck.terms.sorts import Matrix, Scalar, ShapeError, sizes
from boundcheck.terms.term import Term, number

KEYWORDS = ("mean", "sd", "cov")
_OF_A_MATRIX = ("tr", "det", "inv", "pinv", "rank", "diag", "norm", "opnorm", "inner", "eigmin", "eigmax")


def standard_law(lengths: list[Term], parameters: Mapping[str, Term]) -> Term:
    """The law of the standard draw, whose sizes may be read off the mean or the covariance."""
    if "sd" in parameters and "cov" in parameters:
        raise ShapeError("normal takes sd or cov, not both")
    shape = as_vector(parameters.get("mean", number(0))).sort
    if not lengths and isinstance(shape, Matrix):
        lengths = [shape.rows] if shape.is_column else [shape.rows, shape.cols]
    if not lengths and "cov" in parameters and isinstance(shape := parameters["cov"].sort, Matrix):
        lengths = [shape.rows]
    return Term("normal", lengths)


def shifted(name: str, law: Term, parameters: Mapping[str, Term]) -> Term:
    """The name, defined as mean + spread times a standard draw."""
    return named(name, _shifted(Term("random", [law], f"{name}'"), law, parameters))


def _shifted(draw: Term, law: Term, parameters: Mapping[str, Term]) -> Term:
    if law.op == "list":
        each, start, stop = law.args
        return over("tabulate", lambda i: _shifted(Term("item", [draw, i]), each, parameters), start, stop)
    if "cov" in parameters:
        draw = build("sqrtm", parameters["cov"]) * draw
    elif "sd" in parameters and (sd := parameters["sd"]).value != 1:
        if not isinstance(sd.sort, Scalar):
            raise ShapeError(f"sd must be a number, but {sd} is {sd.sort}; give a matrix as cov")
        draw = guarded("provided", sd, [sd >= 0]) * draw
    mean = parameters.get("mean", number(0))
    if mean.value == 0:
        return draw
    if isinstance(mean.sort, Scalar) and isinstance(draw.sort, Matrix):
        return entrywise(Term.__add__, mean, draw)
    return mean + draw


def normal_hint(source: Source, law: Node) -> str:
    written = [source.text[each.meta.start_pos : each.meta.end_pos] for each in subtrees(law)]
    mean, spread = written if len(written) == 2 else ("0", "1")
    form = f"normal(mean={mean}, sd={spread})"
    return f"the arguments of normal are sizes; for one number write {form}, where sd is not the variance"


@dataclass(frozen=True)
class Suspect:
    """A `normal(a, b)` that meets no operation of matrices."""

    as_number: str  # its law, with `normal()` in that place
    error: InputError


def suspect_normals(laws: Mapping[str, str], texts: Sequence[str]) -> dict[str, Suspect]:
    suspects = {}
    for name, written in laws.items():
        source = Source(written, f"random.{name}")
        law, lists = parse(source, "domain"), 0
        while law.data == "list_domain":
            law, lists = subtrees(law)[0], lists + 1
        kinds = [argument.data for argument in subtrees(law)]
        if tokens(law)[0] != "normal" or len(kinds) != 2 or "keyword" in kinds:
            continue
        if not any(_as_a_matrix(name, lists, parse(Source(text, ""), "expression")) for text in texts):
            as_number = f"{written[: law.meta.start_pos]}normal(){written[law.meta.end_pos :]}"
            cause = f"{name} is a matrix, but is used as a number: {normal_hint(source, law)}"
            suspects[name] = Suspect(as_number, source.error(law, cause))
    return suspects


def is_single(symbol: Term) -> bool:
    """Whether it is a 1 × 1 matrix, or a list of them, which arithmetic takes for a number."""
    return sizes(element_domain(symbol.args[0]).sort) == (number(1), number(1))


def _as_a_matrix(name: str, lists: int, text: Node) -> bool:
    """Whether a variable, which lies `lists` deep in lists, is subscripted or meets `.T`, `tr` or such."""
    for node in text.iter_subtrees():
        is_of_a_matrix = node.data == "transpose" or (node.data == "call" and tokens(node)[0] in _OF_A_MATRIX)
        if is_of_a_matrix and name in names_in(node, "name"):
            return True
        keys = 0
        while node.data == "subscript":
            node, *places = subtrees(node)
            keys += len(places)
        if keys > lists and node.data == "name" and tokens(node)[0] == name:
            return True
    return False
