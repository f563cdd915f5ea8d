"""What is printed as LaTeX reads back as the same statement."""

import tomllib

import pytest

import boundcheck
from boundcheck.claims.statement import Statement
from boundcheck.language.transcripts import TABLES
from boundcheck.terms.latex import latex
from tests.generated.claims import generate
from tests.generated.interpreter import Outcome, outcome, points
from tests.language.latex.helpers import LET, RANDOM, VARS
from tests.language.latex.same_values import differ

# Seeds whose claims have a range of subscripts past a vector's end, or a product that ends before it starts.
PAST_THE_END, EMPTY_PRODUCTS = [5749], [2000, 2071, 2660]


def read_back(statement, tables):
    variables = tables.get("vars", {}) | tables.get("exists", {})
    printed = latex(statement.conclusion)
    return boundcheck.from_latex(printed, variables, tables.get("random", {}), let=tables.get("let", {}))


def compare(seeds):
    """How many claims read back, and how many are refused. One that reads as another statement fails."""
    read = refused = 0
    for seed in seeds:
        case = generate(seed)
        entries = tomllib.loads(str(case))["claim"][-1]
        tables = {key: entries[key] for key in (*TABLES, "assume") if key in entries}
        try:
            statement = boundcheck.claim("printed", entries["show"], **tables).default
        except boundcheck.InputError:
            continue
        if not isinstance(statement, Statement):
            continue
        try:
            text = read_back(statement, tables)
        except boundcheck.InputError as error:
            # A mean in a claim that has no random variable is refused on purpose.
            refused += "random" in tables or "declared as random" not in str(error)
            continue
        back = boundcheck.claim("read", text, **tables).default.conclusion
        some = points([*case.having("constant"), *case.having("variable")], {})[0][::-7][:4]
        some = [point for point in some if outcome(case, point) != Outcome.EXCLUDED]
        assert back == statement.conclusion or differ(statement.conclusion, back, some) is None, (seed, text)
        read += 1
    return read, refused


def test_generated_claims_read_back():
    read, refused = compare([*range(150), *PAST_THE_END, *EMPTY_PRODUCTS])
    assert read > 135
    assert refused <= 1


@pytest.mark.acceptance
def test_many_generated_claims_read_back():
    read, refused = compare(range(2000, 4000))
    assert refused < read / 400


@pytest.mark.parametrize(
    "show",
    [
        "norm(A) >= opnorm(A) + norm(x)",
        "tr(I(n)) == n",
        "inv(I(d) + eta*A) <= 2*I(d)",
        "zeros(d, d) <= A",
        "x[1] + A[0, 1] <= sum(x[i] for i in range(1, d))",
        "log(1 + a)^2 <= log((1 + a)^2) + tr(A*B)^2",
        "abs(a)*b*abs(c) <= abs(a*abs(b)*c)",
        "prod(u[i]*a for i in range(1, n + 1)) == prod(u[i] for i in range(1, n + 1))*a",
        "max(r*a for r in range(n)) > sum(a for t in range(T)) + t",
        "sum(x[i] for i in range(1, d + 2)) + sum(A[i, j] for i in range(d) for j in range(i, d)) > 0",
        "all(x[2*i + 1] <= x[d - i] for i in range(n))",
        "max(x[i] for i in range(2, n)) > sum(A[i, i]^(-1) for i in range(d))",
        "prod(a for i in range(n + 1, 2)) == sum(a for i in range(3, 1))",
        "u[min(n, 2)] > h[sum(k for k in range(2))]",
        "pinv(x)*y > 0",
        "[a, b].T*[b, c] > 0",
        "all(M[k](S) >= S*M[0](A)*S for k in range(T) for S in psd(d))",
        "log2(n) + sign(n) > 0",
        "det([[a, b], [b, c]]) < inner([a], [b])",
        "E(z - a)^2 <= E((z - a)^2)*P(z > 0 and Y < a)",
        "not (a > 0) or all(h[k] > 0 for k in range(T))",
    ],
)
def test_what_could_be_ambiguous_is_printed_so_that_it_is_not(show):
    tables = {"vars": VARS, "random": RANDOM, "let": LET}
    statement = boundcheck.claim("printed", show, **tables).default
    assert boundcheck.claim("read", read_back(statement, tables), **tables).default == statement


def test_a_list_that_is_used_as_a_vector_is_printed_with_its_own_numbering():
    statement = boundcheck.claim("printed", "norm(u, 1) >= 0", vars=VARS).default
    assert read_back(statement, {"vars": VARS}) == "sum(abs(u[i + 1]) for i in range(0, n)) >= 0"


def test_a_range_that_runs_one_past_the_end_is_not_taken_to_count_from_one():
    statement = boundcheck.claim("printed", "sum(x[i] for i in range(1, d + 1)) > 0", vars=VARS).default
    assert read_back(statement, {"vars": VARS}) == "sum(x[i + 0] for i in range(1, d + 1)) > 0"


def test_a_matrix_to_the_power_t_is_no_transpose():
    statement = boundcheck.claim("printed", "A^T >= A.T", vars=VARS).default
    assert read_back(statement, {"vars": VARS}) == "A^(T*1) >= A.T"


def test_the_comparison_sees_a_difference():
    (a,) = boundcheck.variables(a="real")
    assert differ(a * a <= 1, a + a <= 1, [{"a": 2}, {"a": 3}]) == {"a": 3}
