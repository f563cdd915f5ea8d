"""What cannot be read is refused with its cause, and never read as something else."""

import random
import sys

import pytest

import boundcheck
from boundcheck.language.latex.tokens import Unreadable, spelled, tokenise
from tests.language.latex.helpers import read, readings
from tests.language.latex.test_meaning import (
    FOLDS,
    FUNCTIONS,
    MATRICES,
    MEANS,
    NAMES,
    NUMBERS,
    STATEMENTS,
    table,
)

REFUSED = r"""
a \foo b => unknown command \foo
(a + b \le c => '(' is not closed
a + b) \le c => ')' closes nothing
a + \le c => nothing stands after '+'
a \le => nothing stands after
a^b^c => two scripts
\frac{a} => ends too early
|a + b => no partner
a \le b \text{ by convexity} => the words 'by convexity'
a \le b \quad c => not both statements
0 \le a, b \le 1 => may hold for both
a \le b \\ -c \le s => begin a new statement
a \not\le b => \not
a \nleq b => \nleq
a + b \wedge c => put its operands in brackets
a \le 5% of b => begins a comment
\gamma \le 1 => gamma is not declared
s^{(n)} => s_n is not declared
\sum_{i=1}^n a_i => must be declared as a list
\sum_{i=1} u_i => has no end
\sum_i a => no declared list
\mathbf{x}^\top x => would both be x
\epsilon \le \varepsilon => would both be epsilon
\max(1,000) => is no number
u_{-1} => no member -1
|A| => determinant
\operatorname{tr} I => nothing gives the size
(A + B)' => transpose
\overline{ab} => more than a letter
A x \odot y => add brackets
& a \le b \\ & -c \le s => begin a new statement
a &\le b & -c &\le s => begin a new statement
a \quad b \le c => not both statements
u_i > 0 \ \forall i \text{ and } a > 0 => may be claimed too
\sum_{i=1, i \text{ odd}}^n u_i => the words 'odd'
\sum_{x=1}^n \mathbf{x}^\top y => rename the index
\sum_{f=1}^n f(f + 1) => rename the index
\hat\beta_B + \beta_{\hat B} => would both be
\hat\beta_B + \hat\beta_{\mathcal B} => would both be
x_* + x^* => would both be
\mathrm{a} + a => would both be
a < 1, \forall a < 0, \quad b < 2, \forall b < 1 => a second statement
\sum_{t \le m, n \le m} u_t v_n => is about no index
\sum_{n=1}^m \sum_i u_i => the name of a size
\sum_{d=1}^m \tr(A + I) => the name of a size
\sum_{i=0}^{d-1} x_i + \sum_{j=1}^d y_j => and others from 1
(x)^+ => several meanings
\begin{cases}\end{cases} => is empty
1e9999 => past the limit
b.5 => decimal point
2 . 5 => decimal point
\max(1,050) => is no number
\sqrt25 => only one digit
\frac123 => only one digit
a \underset{\sim}{<} b => another relation
a \overset{n \to \infty}{=} b => another relation
\begin{pmatrix} a & \\ & b \end{pmatrix} => is blank
\norm[1]{x} => not a size
"""
LACKING = r"""
a \lesssim b => asymptotic notation
a \le O(n) => asymptotic notation
a \approx b => approximate equality
a \pm b => a choice of sign
u_1 + \cdots + u_n => an ellipsis
\int_0^1 a => integrals
\nabla F(x) => gradients
\frac{\mathrm{d} a}{\mathrm{d} b} => derivatives
\frac{d}{da} a^2 => derivatives
\sum_{k=0}^\infty a^k => infinite series
\sum_{i \in S} u_i => sets
\sum_{k=0,2,\dots,n} k => ranges with a step
\max_{0 \le r \le 1} r(1 - r) => extremes over real sets
\arg\min_i u_i => minimisers
\sin^{-1} a => inverse functions
f^{-1}(a) => inverse and iterated functions
u_{(1)} => order statistics
\mathbb{E}_t[z] => conditioning
\mathbb{E}_z[zY] => conditioning
\mathbb{P}(z > 0 \mid Y > a) => conditioning
z \overset{d}{=} Y => unspecified laws
\|z\|_2 => norms of functions and of random variables
\|x\|_n => this norm
\|x\|_{(2)} => this norm
\|A\|_{2,2} => this norm
\mathbf{1}_t^\top x => indicator vectors
"""


@pytest.mark.parametrize(("formula", "cause"), table(REFUSED))
def test_a_refusal_gives_its_cause(formula, cause):
    with pytest.raises(boundcheck.InputError) as raised:
        read(formula)
    assert cause in str(raised.value)


@pytest.mark.parametrize(("formula", "concept"), table(LACKING))
def test_a_missing_concept_is_named(formula, concept):
    with pytest.raises(Unreadable) as raised:
        readings(formula)
    assert raised.value.needs == concept


def test_a_mean_needs_something_random():
    with pytest.raises(boundcheck.InputError, match="declared as random"):
        boundcheck.from_latex(r"\mathbb{E}[X^2] \le \mathbb{E}[X]^2", {"X": "real"})


def test_an_error_points_at_the_call_of_the_macro_that_caused_it():
    with pytest.raises(boundcheck.InputError, match="line 2, column 5: unknown command"):
        read("a \\le\nb + \\mine", r"\def\mine{\foo}")


def test_an_escape_that_swallowed_a_command_is_explained():
    with pytest.raises(boundcheck.InputError, match="taken as an escape"):
        read("a \times b")


@pytest.mark.parametrize(
    "formula",
    [
        "a + " * 6000 + "a",
        r"\sum_{i=1," + "1" * 5000 + r",\dots,n} u_i",
        "(" * 3000 + "a" + ")" * 3000,
        "{" * 3000 + "a" + "}" * 3000,
        "a^{" * 2000 + "a" + "}" * 2000,
        r"\sqrt" * 3000 + " a",
        r"\hat" * 3000 + " a",
        r"\log" * 3000 + " a",
        r"\mathbb{E}" * 1500 + " z",
        r"\sum_{i=1}^n" * 1000 + " a",
        r"\text{$" * 1500 + "a" + "$}" * 1500,
        "x^{n + " * 19 + "n" + "}" * 19,
        "n" + "!" * 5000,
        "s" + "'" * 5000,
        "|a|b" * 2000 + "|c|",
        "a^23 + " * 100 + "a",
        " + ".join(f"{k}/{k}a" for k in range(1, 30)),
        r"\|x\|_{" + r"A\|" * 30 + "x" + r"\|_A" * 30 + "}",
        r"\operatorname{Var}(z" * 30 + ")" * 30,
    ],
    ids=lambda formula: formula[:14],
)
def test_input_past_a_limit_is_refused(formula):
    with pytest.raises(boundcheck.InputError):
        read(formula)


def calls_made(formula):
    count = 0

    def counted(*_):
        nonlocal count
        count += 1

    sys.setprofile(counted)
    try:
        read(formula)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    "part", ["a + ", "a ", "|a| + ", r"\sum_i u_i + ", r"\frac{a}{b} \le ", "x_1 + ", r"E(z) + "]
)
def test_work_is_linear_in_the_length(part):
    short, long = (calls_made(part * count + "a") for count in (30, 300))
    assert long < 11 * short


def test_work_is_linear_in_the_depth():
    shallow, deep = (calls_made("x[1 + 0 " * depth + "n" + "]" * depth) for depth in (3, 12))
    assert deep < 20 * shallow


def test_a_damaged_formula_is_read_or_refused_and_nothing_else():
    rng = random.Random(0)
    texts = NUMBERS, FUNCTIONS, NAMES, MATRICES, FOLDS, MEANS, STATEMENTS
    formulas = [tokenise(formula) for text in texts for formula, _ in table(text)]
    refused = 0
    for _ in range(400):
        tokens, other = list(rng.choice(formulas)), rng.choice(formulas)
        at, start = rng.randrange(len(tokens)), rng.randrange(len(other))
        tokens[at : at + rng.randrange(3)] = other[start : start + rng.randrange(4)]
        try:
            readings(spelled(tokens), opaque=rng.random() < 0.5)
        except Unreadable:
            refused += 1
    assert 100 < refused < 350
