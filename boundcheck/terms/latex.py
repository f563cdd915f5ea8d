"""Terms as LaTeX that looks like a paper's, and needs only amsmath and amssymb."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from boundcheck.terms.definitions import DERIVED
from boundcheck.terms.domains import is_infinite, unbounded
from boundcheck.terms.families import Clause
from boundcheck.terms.guards import is_evident
from boundcheck.terms.latex_names import latex_name
from boundcheck.terms.layout import integer_ends
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import INTEGER, REAL, List, Matrix, Operator, Sort
from boundcheck.terms.term import MEANS, OPERATIONS, SYMBOLS, Term
from boundcheck.terms.text import AND, ATOM, COMPARE, IF, NOT, OR, POWER, PRODUCT, SUM, chain, decimal

_SIGNS = {"": "", "<=": r"\le", "<": "<", ">=": r"\ge", ">": ">", "==": "=", "!=": r"\ne"}
_LOEWNER = _SIGNS | {"<=": r"\preceq", "<": r"\prec", ">=": r"\succeq", ">": r"\succ"}
_BIG = {"sum": r"\sum", "prod": r"\prod", "minimum": r"\min", "maximum": r"\max"}
_SUPERSCRIPTS = {"transpose": r"\top", "inv": "-1", "pinv": "+", "sqrtm": "1/2"}

# What stands before the arguments, their brackets, and what stands after them.
_BRACKETED = {
    "norm": ("", r"\|", r"\|", ""),
    "opnorm": ("", r"\|", r"\|", r"_{\mathrm{op}}"),
    "inner": ("", r"\langle", r"\rangle ", ""),
    "listed": ("", "(", ")", ""),
    "min": (r"\min", r"\{", r"\}", ""),
    "max": (r"\max", r"\{", r"\}", ""),
    "eigmin": (r"\lambda_{\mathrm{min}}", "(", ")", ""),
    "eigmax": (r"\lambda_{\mathrm{max}}", "(", ")", ""),
    "P": (r"\mathbb{P}", "(", ")", ""),
    "E": (r"\mathbb{E}", "[", "]", ""),
    "uniform": (r"\mathrm{Uniform}", "(", ")", ""),
    "binomial_law": (r"\mathrm{Binomial}", "(", ")", ""),
}
_TEMPLATES = {
    "pi": r"\pi",
    "e": r"\mathrm{e}",
    "inf": r"\infty",
    "binomial": r"\binom{#1}{#2}",
    "stack": "#1",
}
_SIZED = {"I": r"\mathbf{I}", "zeros": r"\mathbf{0}"}
_MAX_DIGITS = 8
_TALL = re.compile(r"\\(frac|sum|prod|binom|begin|left|Bigl)")
_LONG = 45  # symbols, which is about the width of a phone


def latex(term: Term, level: int = IF) -> str:
    """The term in LaTeX, in brackets if it binds more loosely than `level`."""
    written, binding = _write(term)
    return bracketed(written) if binding < level else written


def declaration(symbol: Term) -> str:
    """`x ∈ domain`, or `z ∼ law`. A list is given by its first and last entries."""
    domain, ends = symbol.args[0], []
    while domain.op == "list":
        domain, start, stop = domain.args
        ends.append((start, tidy(stop - 1)))
    names = [_subscripted(symbol.name, symbol.sort, keys) for keys in zip(*ends, strict=True)]
    declared = r", \ldots, ".join(dict.fromkeys(names)) or latex(symbol)
    if symbol.op == "random":
        drawn = rf"{declared} \sim {latex(domain)}"
        return rf"{drawn} \text{{ independently}}" if ends else drawn
    return rf"{declared} \in {latex(domain)}"


def clause_latex(clause: Clause) -> str:
    target = _subscripted(clause.name, clause.value.sort, clause.target)
    spans = "".join(rf", \quad {_span(*index_range)}" for index_range in clause.ranges)
    return f"{target} = {latex(clause.value)}{spans}"


def _filled(template: str, args: Sequence[Term]) -> str:
    return re.sub(r"#(\d)", lambda slot: f"{{{latex(args[int(slot[1]) - 1])}}}", template)


def _listed(terms: Sequence[Term]) -> str:
    return ", ".join(map(latex, terms))


def _span(index: Term, start: Term, stop: Term) -> str:
    return rf"{latex(start)} \le {latex(index)} \le {latex(tidy(stop - 1))}"


def _opened(binder: Term) -> tuple[Term, ...]:
    """Its arguments. Only a range from 0 shows how entries are counted, so another's index is a variable."""
    body, index, start, stop = binder.args
    owners = [
        part.args[0].sort for part in body.walk() if part.op in ("entry", "item") and index in part.args
    ]
    sizes = {size for sort in owners if isinstance(sort, Matrix) for size in (sort.rows, sort.cols)}
    if start.value == 0 or not sizes:
        return binder.args
    variable = Term("variable", [unbounded("int")], index.name)
    # A range from 1 to the size runs past the end, and with a bare key it would pass for a paper's.
    is_past_the_end = start.value == 1 and tidy(stop - 1) in sizes
    key = variable + 0 if is_past_the_end else variable
    return substitute(body, {index: key}), variable, start, stop


def _integers(body: Term, index: Term, start: Term, stop: Term) -> str:
    """A range that cannot be taken for an interval of reals."""
    if index.name[0] in "ijklmn" or any(_is_key(index, part) for part in body.walk()):
        return _span(index, start, stop)
    return rf"{latex(index)} = {latex(start)}, \ldots, {latex(tidy(stop - 1))}"


def _is_key(index: Term, term: Term) -> bool:
    return term.op in ("item", "entry", "member") and any(index in key.free for key in term.args[1:])


def _reaching(body: Term, index: Term) -> str:
    """The body of a product or an extreme, in brackets if its last factor could be read as outside it."""
    last = body
    while last.op == "mul":
        last = last.args[1]
    return latex(body, PRODUCT if index in last.free and not _ends_open(body) else POWER)


def _beside(terms: Sequence[Term], levels: Sequence[int]) -> list[str]:
    """Terms of one shape. An identity or a zero among them leaves its size to the others."""
    written = [latex(term, level) for term, level in zip(terms, levels, strict=True)]
    is_blank = [
        (term.args[1] if term.op == "mul" and term.args[0].sort in (REAL, INTEGER) else term).op in _SIZED
        for term in terms
    ]
    if all(is_blank):
        return written
    return [_without_size(text) if blank else text for text, blank in zip(written, is_blank, strict=True)]


def _without_size(written: str) -> str:
    before, sized, _ = max(
        (written.rpartition(rf"{letter}_") for letter in _SIZED.values()),
        key=lambda parts: len(parts[0] + parts[1]),
    )
    return before + sized[:-1]


def _subscripted(name: str, sort: Sort, keys: Sequence[Term] = ()) -> str:
    while isinstance(sort, List):
        sort = sort.element
    bold, script = isinstance(sort, Matrix), isinstance(sort, Operator)
    return latex_name(name, bold=bold, script=script, subscripts=tuple(map(latex, keys)))


def _ends_open(term: Term) -> bool:
    """Whether the term ends in a big operator, which would swallow a factor set after it."""
    return term.op in (*_BIG, "apply") or (term.op in ("mul", "neg") and _ends_open(term.args[-1]))


def _would_reach(left: Term, right: Term) -> bool:
    """Whether a big operator would seem to take in a later term, which uses the name of its index."""
    names = {symbol.name for symbol in right.free if symbol.sort == INTEGER}
    return bool(names) and _prints_big_operator(left, names)


def _prints_big_operator(term: Term, indices: set[str]) -> bool:
    """One that a name stands for is not printed."""
    if term.op in (*SYMBOLS, "define", "system"):
        return False
    is_one = term.op in _BIG and term.args[1].name in indices
    return is_one or any(_prints_big_operator(part, indices) for part in term.parts)


def _product(left: Term, right: Term) -> tuple[str, int]:
    first, binding = _write(left)
    is_negated = first.startswith("-") and left.op in ("neg", "mul", "number")
    if _ends_open(left) or (binding < PRODUCT and not is_negated):
        first, is_negated = bracketed(first), False
    second = latex(right, PRODUCT)
    if isinstance(left.sort, Operator) and isinstance(right.sort, Operator):
        sign = r"\circ"
    else:
        # Side by side, 2 and 3 would read as 23, and 2 and ½ as a mixed number.
        is_unclear = second[:1].isdigit() or (second.startswith(r"\frac") and first[-1].isdigit())
        sign = r"\cdot" if is_unclear else r"\,"
    return f"{first} {sign} {second}", SUM if is_negated else PRODUCT


def _raised(base: Term, exponent: str) -> str:
    written, binding = _write(base)
    # The square of log(1 + x) must not look like the logarithm of a square.
    is_unclear = ends_raised(written) or re.fullmatch(r"\\(operatorname\{)?(log|sin|cos|tan|tr)\b.*", written)
    is_tuple = base.op == "stack" and base.args[0].op == "listed"  # a paper transposes one to get a column
    is_like_member = base.op == "stack" and exponent != r"\top"
    is_like_inverse = base.op == "entry" and exponent[0] in "-T" and re.search(r"_\{.*,", written)
    needs_brackets = binding < ATOM or is_tuple or is_unclear or is_like_member or is_like_inverse
    return f"{bracketed(written) if needs_brackets else written}^{{{exponent}}}"


def _exponent(term: Term) -> str:
    if term.op != "div":
        return latex(term)
    top, bottom = term.args
    return f"{latex(top, SUM if top.op in ('neg', 'number') else PRODUCT)}/{latex(bottom, POWER)}"


def _number(size: Fraction) -> tuple[str, int]:
    digits = decimal(size)
    if digits is None:
        return rf"\frac{{{size.numerator}}}{{{size.denominator}}}", POWER
    significant = digits.replace(".", "").strip("0")
    if len(digits) <= _MAX_DIGITS or len(significant) > 1:
        return digits, ATOM
    power = f"10^{{{len(digits) - 1 if size > 1 else 2 - len(digits)}}}"
    return (power, POWER) if significant == "1" else (rf"{significant} \cdot {power}", PRODUCT)


@lru_cache(maxsize=50_000)
def _write(term: Term) -> tuple[str, int]:
    if term.value is not None:
        written, binding = _number(abs(term.value))
        return ("-" + written, SUM) if term.value < 0 else (written, binding)
    if links := chain(term):
        signs = _LOEWNER if any(isinstance(side.sort, Matrix) for _, side in links) else _SIGNS
        sides = _beside([side for _, side in links], [SUM] * len(links))
        return " ".join(
            f"{signs[sign]} {side}" for (sign, _), side in zip(links, sides, strict=True)
        ).strip(), COMPARE
    match term:
        case Term("add" | "sub", (left, right)):
            levels = [ATOM if _would_reach(left, right) else SUM, PRODUCT]
            return (" + " if term.op == "add" else " - ").join(_beside([left, right], levels)), SUM
        case Term("neg", (operand,)):
            return "-" + latex(operand, PRODUCT), SUM
        case Term("mul", (left, right)):
            return _product(left, right)
        case Term("div", (top, bottom)):
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}", POWER
        case Term("mod", (left, right)):
            return rf"{latex(left, POWER)} \bmod {latex(right, POWER)}", COMPARE
        case Term("pow", (base, exponent)):
            has_arrays = any(isinstance(part.sort, Matrix) for part in base.walk())
            is_like_transpose = has_arrays and _exponent(exponent) in ("T", "-T")
            return _raised(base, _exponent(exponent) + (r" \cdot 1" if is_like_transpose else "")), POWER
        case Term("pinv", (Term(sort=Matrix(is_column=True)) as vector,)):
            return _raised(vector, r"\dagger"), POWER  # with a plus it would be the positive part
        case Term("transpose" | "inv" | "pinv" | "sqrtm", (matrix,)):
            return _raised(matrix, _SUPERSCRIPTS[term.op]), POWER
        case Term("factorial", (operand,)):
            return latex(operand, ATOM) + "!", POWER
        case Term("apply", (operator, matrix)):
            first = latex(operator, ATOM if _ends_open(operator) else PRODUCT)
            return rf"{first} \circ {latex(matrix, POWER)}", PRODUCT
        case Term("map", (body, matrix)):
            return rf"{latex(matrix)} \mapsto {latex(body)}", IF
        case Term("sum" | "prod"):
            body, index, start, stop = _opened(term)
            limits = f"_{{{latex(index)} = {latex(start)}}}^{{{latex(tidy(stop - 1))}}}"
            if start != tidy(stop - 1) and is_evident(start >= tidy(stop - 1)):
                limits = f"_{{{_span(index, start, stop)}}}"  # the other form could count down
            written = latex(body, PRODUCT) if term.op == "sum" else _reaching(body, index)
            return f"{_BIG[term.op]}{limits} {written}", PRODUCT
        case Term("minimum" | "maximum"):
            body, index, start, stop = _opened(term)
            return (
                f"{_BIG[term.op]}_{{{_integers(body, index, start, stop)}}} {_reaching(body, index)}",
                PRODUCT,
            )
        case Term("if", (condition, Term(value=1), Term(value=0))):
            return r"\mathbf{1}" + bracketed(latex(condition), "[", "]"), ATOM
        case Term("if"):
            return _cases(term), IF
        case Term("forall", (body, variable, domain)):
            return rf"{latex(body, AND)} \quad \text{{for all }} {latex(variable)} \in {latex(domain)}", OR
        case Term("all" | "any" | "and" | "or" | "not"):
            return _logic(term)
    written = _atom(term)
    # A template brackets itself to be safe anywhere, and here it is known where that is needed.
    if term.op == "call" and (inside := unbracketed(written)):
        return inside, SUM
    return written, ATOM


def _cases(term: Term) -> str:
    rows: list[str] = []
    while term.op == "if":
        condition, then, term = term.args
        rows.append(rf"{latex(then)} & \text{{{'else if' if rows else 'if'} }} {latex(condition)}")
    body = r" \\ ".join([*rows, rf"{latex(term)} & \text{{otherwise}}"])
    return rf"\begin{{cases}} {body} \end{{cases}}"


def _logic(term: Term) -> tuple[str, int]:
    if term.op == "not":
        return rf"\text{{not }} {latex(term.args[0], ATOM)}", NOT
    if term.op in ("and", "or"):
        level = AND if term.op == "and" else OR
        return rf" \quad \text{{{term.op}}} \quad ".join(latex(part, NOT) for part in term.args), level
    body, spans = term, list[str]()
    while body.op == term.op:
        body, *span = _opened(body)
        spans.append(_integers(body, *span))
    ranges = r", \quad ".join(spans)
    return rf"{latex(body, AND)} \quad \text{{for {'all' if term.op == 'all' else 'some'} }} {ranges}", OR


def _atom(term: Term) -> str:
    if term.op in SYMBOLS:
        return _subscripted(term.name, term.sort)
    if pair := OPERATIONS[term.op].brackets:
        return bracketed(_listed(term.args), *pair).rstrip()
    if term.op in _SIZED:
        sizes = term.args[:1] if isinstance(term.sort, Matrix) and term.sort.is_column else term.args
        return f"{_SIZED[term.op]}_{{{_listed(sizes)}}}"
    if rows := _rows(term):
        return (
            r"\begin{pmatrix} "
            + r" \\ ".join(" & ".join(map(latex, row)) for row in rows)
            + r" \end{pmatrix}"
        )
    if term.op in _BRACKETED:
        before, opening, closing, after = _BRACKETED[term.op]
        if term.op == "norm" and isinstance(sort := term.args[0].sort, Matrix) and not sort.is_column:
            after = "_{F}"
        inside = _listed(term.parts)
        if term.op in MEANS and len(term.parts) > 1:
            inside = rf"{latex(term.parts[0])} \mid {_listed(term.parts[1:])}"
        return before + bracketed(inside, opening, closing).rstrip() + after
    if template := _TEMPLATES.get(term.op) or OPERATIONS[term.op].latex:
        return _filled(template, term.args)
    match term:
        case Term("call", (Term(data=(_, template)), *arguments)):
            return _filled(template, arguments)
        case Term("call", (definition, *arguments)) if definition.name in DERIVED or any(
            each.sort != INTEGER for each in arguments
        ):
            return _subscripted(definition.name, term.sort) + bracketed(_listed(arguments))
        case Term("call", (definition, *arguments)):
            return _subscripted(definition.name, term.sort, arguments)
        case Term("member" | "own", (owner, *keys)):
            return _subscripted(term.name if term.op == "member" else owner.name, term.sort, keys)
        case Term("item" | "entry"):
            return _entry(term)
        case Term("tabulate"):
            body, *span = _opened(term)
            return f"{bracketed(latex(body))}_{{{_span(*span)}}}"
    name = re.sub("[^A-Za-z0-9]", "", term.op)
    return _domain(term) or rf"\operatorname{{{name}}}{bracketed(_listed(term.args))}"


def _rows(term: Term) -> list[Sequence[Term]]:
    """Those of a matrix that is written out, or of a list with one entry, which brackets would not show."""
    match term:
        case Term("listed", (entry,)):
            return [[entry]]
        case Term("stack", (Term("listed", rows),)) if all(
            row.op == "stack" and row.args[0].op == "listed" for row in rows
        ):
            return [row.args[0].args for row in rows]
    return []


def _entry(term: Term) -> str:
    array, *places = term.args
    if array.op == "stack" and isinstance(numbered := array.args[0].sort, List) and numbered.start.value != 0:
        # As a vector, a list is counted from 0, but it is printed under its own name.
        member = Term("item", [array.args[0], tidy(places[0] + numbered.start)])
        return _entry(Term("item", [member, *places[1:]]) if places[1:] else member)
    if isinstance(array.sort, Matrix) and not all(key.op == "index" for key in places):
        # A paper's subscripts count from 1. These count from 0, and no range beside them shows it.
        written = latex(array, ATOM)
        return (bracketed(written) if ends_raised(written) else written) + bracketed(
            _listed(places), "[", "]"
        )
    owner, keys = term, list[Term]()
    while owner.op in ("item", "entry"):
        owner, *last = owner.args
        keys = last + keys
    if owner.op in SYMBOLS:
        return _subscripted(owner.name, term.sort, keys)
    if owner.op == "call" and len(owner.args) == 1 and owner.args[0].data == (owner.args[0].name,):
        return _subscripted(owner.args[0].name, term.sort, keys)
    return f"{bracketed(latex(owner), '[', ']')}_{{{_listed(keys)}}}"


def _domain(term: Term) -> str | None:
    match term:
        case Term("real" | "int", ends) if all(map(is_infinite, ends)):
            return r"\mathbb{R}" if term.op == "real" else r"\mathbb{Z}"
        case Term("int", (low, high)) if low.sort == INTEGER and (high.sort == INTEGER or is_infinite(high)):
            first, last = integer_ends(term)
            if is_infinite(last):
                members = [_listed([first, tidy(first + 1)]), r"\ldots"]
            elif tidy(last - first).value == 1:
                members = [latex(first), latex(last)]
            else:
                members = [latex(first), r"\ldots", latex(last)]
            return bracketed(", ".join(members), r"\{", r"\}")
        case Term("real" | "int", ends):
            interval = bracketed(_listed(ends), *str(term.data))
            return rf"\mathbb{{Z}} \cap {interval}" if term.op == "int" else interval
        case Term("list", (each, start, stop)):
            return f"{bracketed(latex(each))}^{{{latex(tidy(stop - start))}}}"
        case Term("projection", (size, *rank)):
            of_rank = rf" \text{{ of rank }} {latex(rank[0])}" if rank else ""
            return rf"\text{{orthogonal projections in }} \mathbb{{S}}^{{{latex(size)}}}{of_rank}"
        case Term("normal", (size,)):
            return rf"\mathcal{{N}}(\mathbf{{0}}, \mathbf{{I}}_{{{latex(size)}}})"
        case Term("normal" | "rademacher", sizes):
            law = r"\mathcal{N}(0, 1)" if term.op == "normal" else r"\mathrm{Uniform}\{-1, 1\}"
            shape = r" \times ".join(latex(size, PRODUCT) for size in sizes)
            return f"{law}^{{{shape}}}" if sizes else law
    return None


def bracketed(inside: str, opening: str = "(", closing: str = ")") -> str:
    """A line cannot break between `\\left` and `\\right`, so they are kept for what is tall and short."""
    if not _TALL.search(inside):
        space = " " if opening[-1].isalpha() else ""
        return f"{opening}{space}{inside}{closing}"
    if _symbols(inside) <= _LONG:
        return rf"\left{opening} {inside}\right{closing}"
    return rf"\Bigl{opening} {inside}\Bigr{closing}"


def unbracketed(written: str) -> str | None:
    """What is inside, if the whole of a formula is in one pair of round brackets."""
    whole = re.fullmatch(r"(?:\\left)?\((.*?)(?:\\right)?\)", written)
    depths = accumulate((sign in "([") - (sign in ")]") for sign in written[:-1].removeprefix(r"\left"))
    return whole[1].strip() if whole and "," not in _outline(whole[1]) and all(depths) else None


def ends_raised(written: str) -> bool:
    """Whether a formula ends in a superscript, so that it needs brackets to take another."""
    script = r"(\\[A-Za-z]+|.)"
    return re.search(rf"(\^{script}|')(_{script})?$", _outline(written.rstrip())) is not None


def _outline(written: str) -> str:
    """The formula with each outermost group in braces cut down to one character."""
    depth, kept = 0, []
    for token in re.findall(r"\\.|.", written):
        depth -= token == "}"
        if depth == 0 and token != "}":
            kept.append("#" if token == "{" else token)
        depth += token == "{"
    return "".join(kept)


def _symbols(written: str) -> int:
    bare = re.sub(r"\\(math[a-z]+|boldsymbol|operatorname|left|right|frac|,)|[{}^_ ]", "", written)
    return len(re.sub(r"\\[A-Za-z]+", "x", bare))
