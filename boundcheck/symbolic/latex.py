"""Terms as LaTeX that looks like a paper's."""

import re

from boundcheck.symbolic.domains import is_infinite
from boundcheck.symbolic.families import Clause
from boundcheck.symbolic.latex_names import latex_name
from boundcheck.symbolic.sizes import tidy
from boundcheck.symbolic.sorts import List, Matrix, Operator, Sort
from boundcheck.symbolic.term import OPERATIONS, SYMBOLS, Term
from boundcheck.symbolic.text import AND, ATOM, COMPARE, IF, NOT, OR, POWER, PRODUCT, SUM, chain, decimal

_SIGNS = {"": "", "<=": r"\le", "<": "<", ">=": r"\ge", ">": ">", "==": "=", "!=": r"\ne"}
_LOEWNER = _SIGNS | {"<=": r"\preceq", "<": r"\prec", ">=": r"\succeq", ">": r"\succ"}
_BIG = {"sum": r"\sum", "prod": r"\prod", "minimum": r"\min", "maximum": r"\max"}
_SUPERSCRIPTS = {"transpose": r"\top", "inv": "-1", "pinv": "+", "sqrtm": "1/2"}
_TEMPLATES = {
    "pi": r"\pi",
    "e": "e",
    "inf": r"\infty",
    "sqrt": r"\sqrt{#1}",
    "abs": r"\left|#1\right|",
    "floor": r"\left\lfloor #1\right\rfloor",
    "ceil": r"\left\lceil #1\right\rceil",
    "binomial": r"\binom{#1}{#2}",
    "I": r"\mathbf{I}",
    "zeros": r"\mathbf{0}",
    "norm": r"\left\|#1\right\|",
    "inner": r"\left\langle #1, #2\right\rangle",
    "eigmin": r"\lambda_{\min}\left(#1\right)",
    "eigmax": r"\lambda_{\max}\left(#1\right)",
    "P": r"\mathbb{P}\left(#1\right)",
    "E": r"\mathbb{E}\left[#1\right]",
    "if": r"\begin{cases} #2 & \text{if } #1 \\ #3 & \text{otherwise} \end{cases}",
    "map": r"\left(#2 \mapsto #1\right)",
    "stack": "#1",
    "vector": r"\mathbb{R}^{#1}",
    "matrix": r"\mathbb{R}^{#1 \times #2}",
    "unit": r"\{\mathbf{v} \in \mathbb{R}^{#1} : \|\mathbf{v}\| = 1\}",
    "simplex": r"\Delta_{#1}",
    "sym": r"\mathbb{S}^{#1}",
    "psd": r"\mathbb{S}_{+}^{#1}",
    "pd": r"\mathbb{S}_{++}^{#1}",
    "orthogonal": r"\mathrm{O}(#1)",
    "chi2": r"\chi^{2}_{#1}",
    "binomial_law": r"\mathrm{Binomial}(#1, #2)",
    "randint": r"\mathrm{Uniform}\{#1, \dots, #2\}",
}


def latex(term: Term, level: int = IF) -> str:
    """The term in LaTeX, in brackets if it binds more loosely than `level`."""
    written, binding = _write(term)
    return rf"\left({written}\right)" if binding < level else written


def declaration(symbol: Term) -> str:
    """`x ∈ domain`, or `z ∼ law`."""
    return " ".join([latex(symbol), r"\sim" if symbol.op == "random" else r"\in", latex(symbol.args[0])])


def clause_latex(clause: Clause) -> str:
    target = _subscripted(clause.name, clause.value.sort, clause.target)
    spans = "".join(rf", \quad {_span(*index_range)}" for index_range in clause.ranges)
    return f"{target} = {latex(clause.value)}{spans}"


def _filled(template: str, args: tuple[Term, ...] | list[Term]) -> str:
    return re.sub(r"#(\d)", lambda slot: f"{{{latex(args[int(slot[1]) - 1])}}}", template)


def _listed(terms: tuple[Term, ...] | list[Term]) -> str:
    return ", ".join(map(latex, terms))


def _span(index: Term, start: Term, stop: Term) -> str:
    return rf"{latex(start)} \le {latex(index)} \le {latex(tidy(stop - 1))}"


def _subscripted(name: str, sort: Sort, keys: tuple[Term, ...] | list[Term] = ()) -> str:
    while isinstance(sort, List):
        sort = sort.element
    return latex_name(name, bold=isinstance(sort, Matrix), subscripts=tuple(map(latex, keys)))


def _ends_open(term: Term) -> bool:
    """Whether the term ends in a big operator, which would swallow a factor set after it."""
    return term.op in _BIG or term.op == "apply" or (term.op == "mul" and _ends_open(term.args[1]))


def _product(left: Term, right: Term) -> str:
    first = latex(left, ATOM if _ends_open(left) else SUM if left.op == "neg" else PRODUCT)
    second = latex(right, PRODUCT)
    if isinstance(left.sort, Operator) and isinstance(right.sort, Operator):
        return rf"{first} \circ {second}"
    return rf"{first} \cdot {second}" if re.match(r"\d|\\frac", second) else rf"{first} \, {second}"


def _raised(base: Term, exponent: str) -> str:
    written, binding = _write(base)
    return rf"\left({written}\right)^{{{exponent}}}" if binding < ATOM else f"{{{written}}}^{{{exponent}}}"


def _exponent(term: Term) -> str:
    return f"{latex(term.args[0], PRODUCT)}/{latex(term.args[1], POWER)}" if term.op == "div" else latex(term)


def _write(term: Term) -> tuple[str, int]:
    if term.value is not None:
        size = abs(term.value)
        digits = decimal(size) or rf"\frac{{{size.numerator}}}{{{size.denominator}}}"
        return "-" * (term.value < 0) + digits, SUM if term.value < 0 else ATOM if decimal(size) else POWER
    if links := chain(term):
        signs = _LOEWNER if isinstance(links[0][1].sort, Matrix) else _SIGNS
        return " ".join(f"{signs[sign]} {latex(side, SUM)}" for sign, side in links).strip(), COMPARE
    match term:
        case Term("add" | "sub", (left, right)):
            return f"{latex(left, SUM)} {'+' if term.op == 'add' else '-'} {latex(right, PRODUCT)}", SUM
        case Term("neg", (operand,)):
            return "-" + latex(operand, PRODUCT), SUM
        case Term("mul", (left, right)):
            return _product(left, right), PRODUCT
        case Term("div", (top, bottom)):
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}", POWER
        case Term("mod", (left, right)):
            return rf"{latex(left, PRODUCT)} \bmod {latex(right, POWER)}", SUM
        case Term("pow", (base, exponent)):
            return _raised(base, _exponent(exponent)), POWER
        case Term("transpose" | "inv" | "pinv" | "sqrtm", (matrix,)):
            return _raised(matrix, _SUPERSCRIPTS[term.op]), POWER
        case Term("factorial", (operand,)):
            return latex(operand, ATOM) + "!", POWER
        case Term("apply", (operator, matrix)):
            return rf"{latex(operator, PRODUCT)} \circ {latex(matrix, POWER)}", PRODUCT
        case Term("sum" | "prod", (body, index, start, stop)):
            limits = f"_{{{latex(index)} = {latex(start)}}}^{{{latex(tidy(stop - 1))}}}"
            return f"{_BIG[term.op]}{limits} {latex(body, PRODUCT)}", PRODUCT
        case Term("minimum" | "maximum", (body, *span)):
            return f"{_BIG[term.op]}_{{{_span(*span)}}} {latex(body, PRODUCT)}", PRODUCT
        case Term("all" | "any", (body, *span)):
            return (
                rf"{latex(body, AND)} \quad \text{{for {'all' if term.op == 'all' else 'some'} }} {_span(*span)}",
                OR,
            )
        case Term("and" | "or", parts):
            level = AND if term.op == "and" else OR
            return rf" \;\text{{ {term.op} }}\; ".join(latex(part, level + 1) for part in parts), level
        case Term("not", (operand,)):
            return rf"\text{{not }} {latex(operand, ATOM)}", NOT
    written = _atom(term)
    has_superscript = term.op in (*SYMBOLS, "call", "item") and "^" in written and not written.endswith(")")
    return written, POWER if has_superscript else ATOM


def _atom(term: Term) -> str:
    if term.op in SYMBOLS:
        return _subscripted(term.name, term.sort)
    if template := _TEMPLATES.get(term.op) or OPERATIONS[term.op].latex:
        return _filled(template, term.args)
    match term:
        case Term("call", (Term(data=(_, template)), *arguments)):
            return _filled(template, arguments)
        case Term("call", (definition, *arguments)):
            return _subscripted(definition.name, term.sort, arguments)
        case Term("member" | "own", (owner, *keys)):
            return _subscripted(term.name if term.op == "member" else owner.name, term.sort, keys)
        case Term("item" | "entry"):
            return _entry(term)
        case Term("opnorm", (matrix,)):
            return rf"\left\|{latex(matrix)}\right\|_{{\mathrm{{op}}}}"
        case Term("listed", entries):
            return rf"\left({_listed(entries)}\right)"
        case Term("tabulate", (body, *span)):
            return rf"\left({latex(body)}\right)_{{{_span(*span)}}}"
        case Term("real" | "int", ends):
            return _interval(term, *ends)
        case Term("list", (each, start, stop)):
            return rf"\left({latex(each)}\right)^{{{latex(tidy(stop - start))}}}"
        case Term("normal", sizes):
            return r"\mathcal{N}(0, 1)" + (rf"^{{{' × '.join(map(latex, sizes))}}}" if sizes else "").replace(
                "×", r"\times"
            )
    return rf"\operatorname{{{term.op.replace('_', '-')}}}\left({_listed(term.args)}\right)"


def _entry(term: Term) -> str:
    owner, keys = term, []
    while owner.op in ("item", "entry"):
        owner, *last = owner.args
        keys = last + keys
    if owner.op in SYMBOLS:
        return _subscripted(owner.name, term.sort, keys)
    if owner.op == "call" and len(owner.args) == 1 and owner.args[0].data == (owner.args[0].name,):
        return _subscripted(owner.args[0].name, term.sort, keys)
    return rf"\left[{latex(owner)}\right]_{{{_listed(keys)}}}"


def _interval(term: Term, low: Term, high: Term) -> str:
    numbers = r"\mathbb{R}" if term.op == "real" else r"\mathbb{Z}"
    if is_infinite(low) and is_infinite(high):
        return numbers
    opening, closing = str(term.data)
    if term.op == "real":
        return rf"\left{opening}{latex(low)}, {latex(high)}\right{closing}"
    return rf"{numbers} \cap \left{opening}{latex(low)}, {latex(high)}\right{closing}"
