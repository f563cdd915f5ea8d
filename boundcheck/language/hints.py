"""What to type instead of a common spelling that the language does not have."""

import re
from collections.abc import Collection

from boundcheck.support.errors import suggestion

_IMPLICATION = "put the hypothesis under --assume (assume, in a file), or write (not a) or b"
_BY_SIGN = {
    "=": "write == for an equation",
    "|": "write abs(x) or norm(x)",
    "‖": "write norm(x)",
    "√": "write sqrt(x)",
    "'": "write .T for a transpose",
    "&": "write 'and'",
    "~": "write 'not'",
    "!": "write factorial(n)",
    "{": "use round brackets",
    "\\": "write plain text, not LaTeX",
    "$": "write plain text, not LaTeX, and leave out the dollar signs",
    "⇒": _IMPLICATION,
    "→": _IMPLICATION,
    "∑": "write sum(a[i] for i in range(n))",
    "⟨": "write inner(x, y)",
}
# Patterns for the text with a mark, ‸, just before what was not expected.
_BY_CONTEXT = {
    r"=‸=?>|‸==?>": f"write >= to compare; for an implication, {_IMPLICATION}",
    r"-‸>|‸implies\b": f"there is no implication: {_IMPLICATION}",
    r"\^T\s+‸": "write .T for a transpose and * for a product, as in x.T*y",
    r"^[Rℝ]‸\^": "write vector(d) or matrix(m, n)",
    r"^‸\{": "write a range, as in int[0, 1]",
    r"<‸>": "write != for 'is not equal to'",
    r"<‸<|>‸>": "there is no 'much less than'; name a constant under --exists (exists, in a file)",
    r"‸\|\|[^|]+\|\|": "write norm(x)",
    r"[\w)\]]\s*‸\|\|": "write 'or'",
    r"\b[PE]\(.*[\w)\]]\s*‸\|": "conditioning is not supported; write P(a and b)/P(b) for P(a | b)",
    r"‸mod\b": "write % for a remainder, as in n % 2",
    r"‸(iff|then|where|when|given)\b": _IMPLICATION,
    r"\b(np|numpy|math|sympy|sp|torch|jnp|scipy)‸\.(?:\w+\.)*(?P<name>\w+)": "write {name}, without a module",
}
_FUNCTIONS = {
    "Var": "write E((x - E(x))^2)",
    "Cov": "write E((x - E(x))*(y - E(y)))",
    "mean": "write sum(x)/len(x), or E(x) for an expectation",
    "pow": "write x^y",
    "power": "write x^y",
    "lambda_max": "write eigmax(A)",
    "lambda_min": "write eigmin(A)",
    "transpose": "write A.T",
    "relu": "write max(x, 0)",
    "Pr": "write P(...)",
    "Prob": "write P(...)",
    "sup": "write max(... for i in range(n)), or declare the variable and drop the sup",
    "inf": "write min(... for i in range(n)), or declare the variable and drop the inf",
    "O": "name the constant, under --exists (exists, in a file)",
}
_OTHER_FUNCTIONS = re.compile(
    r"(a|arc)(sin|cos|tan)h?|log1p|expm1|exp2|cot|sec|sinc|erfc?|gamma|softmax|logdet|eig"
)
_DOMAINS = {
    "R": "write real",
    "float": "write real",
    "Z": "write int",
    "integer": "write int",
    "N": "write int[0, inf) for the natural numbers, or normal(mean=0, sd=1) for a Gaussian",
    "Gaussian": "write normal(mean=0, sd=1)",
    "gaussian": "write normal(mean=0, sd=1)",
    "U": "write uniform(a, b)",
}


def for_syntax(text: str, position: int, functions: Collection[str], *, may_multiply: bool) -> str:
    """The end of a message about what stands at a position. `may_multiply`: an operand follows an operand."""
    marked = f"{text[:position]}‸{text[position:]}"
    for pattern, hint in _BY_CONTEXT.items():
        if found := re.search(pattern, marked, re.DOTALL):
            return "; " + hint.format(**found.groupdict())
    if (call := re.search(r"(\w+)\s+‸([\w.]+)", marked)) and call[1] in functions:
        return f"; write {call[1]}({call[2]}), with brackets"
    if text[position] in _BY_SIGN:
        return f"; {_BY_SIGN[text[position]]}"
    return "; write * for a product" if may_multiply else ""


def for_name(name: str, known: Collection[str]) -> str:
    if name.lower() in ("oo", "inf", "infty", "infinity"):
        return "; write inf"
    if (entry := re.fullmatch(r"(\w+)_(\w+)", name)) and entry[1] in known:
        return f"; write {entry[1]}[{entry[2]}] for an entry, counting from 0, or declare it"
    if factors := _factors(name, known):
        return f"; write {'*'.join(factors)} for a product"
    # Any two letters are alike enough to be suggested for one another.
    similar = suggestion(name, known) if len(name) > 2 or name.swapcase() in known else ""
    return similar or f'; declare it, as in --for "{name} in real" (vars, in a file)'


def _factors(name: str, known: Collection[str]) -> list[str]:
    """Declared names that make this one when they are run together, the longest first."""
    names = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    factors = re.findall(names, name) if known else []
    return factors if "".join(factors) == name else []


def for_function(name: str, functions: Collection[str], known: Collection[str]) -> str:
    if name in _FUNCTIONS:
        return f"; {_FUNCTIONS[name]}"
    for function in functions:
        if len(function) > 1 and name.endswith(function) and name.removesuffix(function) in known:
            return f"; write {name.removesuffix(function)}*{function}(...) for a product"
    # A near miss such as asin for sin is another function, and must not be offered for it.
    similar = "" if _OTHER_FUNCTIONS.fullmatch(name) else suggestion(name, functions)
    return similar or f'; define it, as in --let "{name}(x) = ..." (let, in a file)'


def for_domain(name: str, domains: Collection[str], laws: Collection[str]) -> str:
    kinds = {"domains": domains, "laws": laws}
    lists = [f"the {kind} are {', '.join(names)}" for kind, names in kinds.items() if names]
    if name in _DOMAINS:
        return "; ".join(["", _DOMAINS[name], *lists])
    return suggestion(name, [*domains, *laws, "list"]) or "; ".join(["", *lists])
