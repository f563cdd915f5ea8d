"""Formulas that have one reading, and those that have several."""

import json
from pathlib import Path

import pytest

import boundcheck
from tests.language.latex.helpers import read, readings

AMBIGUOUS = [
    json.loads(line)
    for line in (Path(__file__).parents[2] / "data/ambiguous-latex.jsonl").read_text().splitlines()
]


def table(text):
    return [tuple(part.strip() for part in line.split(" => ")) for line in text.strip().splitlines()]


NUMBERS = r"""
\frac ab + \tfrac12 c - {a \over b} => a/b + (1/2)*c - a/b
-a^2 + (-a)^2 - (b - c) => -a^2 + (-a)^2 - (b - c)
a \cdot -b + -c => a*(-b) + (-c)
a/b \cdot c + a/b/c + a/{bc} => (a/b)*c + (a/b)/c + a/(b*c)
2^{a^b} + (2^a)^b + 2^{-n} => 2^(a^b) + (2^a)^b + 2^(-n)
\sqrt[3]{a} \sqrt2 b => a^(1/3)*sqrt(2)*b
.5 a + 1.25 + 1{,}000 + 10\,000 => 0.5*a + 1.25 + 1000 + 10000
a.b \times c * s => a*b*c*s
2n! + (2n)! + \binom n2 + {n \choose m} => 2*factorial(n) + factorial(2*n) + binomial(n, 2) + binomial(n, m)
\lfloor a \rfloor \left\lceil b \right\rceil => floor(a)*ceil(b)
(n \bmod 2) + (a \wedge b) + (a \vee 1) => n % 2 + min(a, b) + max(a, 1)
(a - b)_+^2 + [c]^+ => max(a - b, 0)^2 + max(c, 0)
e^{-a} + \mathrm{e} + 2\pi => exp(-a) + e + 2*pi
\left\{ a + b \right\} \Big[ c - s \Big] => (a + b)*(c - s)
η ε ≤ δ − 1 => eta*epsilon <= delta - 1
|a| - 2|b| + ||a| - |b|| + |a||b| => abs(a) - 2*abs(b) + abs(abs(a) - abs(b)) + abs(a)*abs(b)
|a| \, b \, |c| => abs(a)*b*abs(c)
\underbrace{(a + b)}_{\text{first } \ge 0} c \overset{(i)}{\le} s => (a + b)*c <= s
\begin{cases} a & \text{if } a > 0 \\ 0, & \text{otherwise.} \end{cases} => a if a > 0 else 0
\begin{cases} a & a > 0 \\ b & a \le 0 \end{cases} => a if a > 0 else b
\begin{cases} a & a > 0 \\ b & a < 0 \end{cases} => a if a > 0 else b if a < 0 else 1/0
\mathbb{1}\{a > 0\} b + 1_{\{a < b\}} => (1 if a > 0 else 0)*b + (1 if a < b else 0)
"""
FUNCTIONS = r"""
\log\log n + \ln 2n \cdot a => log(log(n)) + log(2*n)*a
\log_2 n + \log_{a} b + \log_e c => log2(n) + log(b)/log(a) + log(c)
\log(n)^2 + \log(n) m + \exp(a + b)^2 => log(n)^2 + log(n)*m + exp(a + b)^2
\log n / \log m + \log(n)/n => log(n)/log(m) + log(n)/n
\exp{-a^2/2} + \log{(1 + a)} b => exp(-a^2/2) + log(1 + a)*b
\log n \sum_{i=1}^n u_i => log(n)*sum(u[i] for i in range(1, n + 1))
\cos a \, x => cos(a)*x
\max\{a, b\} c + \min(a, 1, b) + log(a) => max(a, b)*c + min(a, 1, b) + log(a)
\operatorname{sgn}(a) \sec b => sign(a)*(1/cos(b))
f(a + b)^2 + f(1) => f(a + b)^2 + f(1)
"""
NAMES = r"""
\hat{r}^* + {\hat r}^{\star} => r_hat_star + r_hat_star
s'_n + s_n^{\prime} + s^{'}_n => s_prime_n + s_prime_n + s_prime_n
2 gap_n + \Delta s + n^{(1 - \eta)} => 2*gap_n + Delta_s + n^(1 - eta)
L_{\max} L_{max} L_\text{max} \hat\beta_B^2 => L_max*L_max*L_max*beta_hat_B^2
G_N^\lambda \varepsilon => G_N_lambda*epsilon
\lambda_{\max}(1 - a) + \lambda_{\min}(A) => lambda_max*(1 - a) + eigmin(A)
w_{t-1} + w^{(t)} + w^{t} + w(t) - w_0 => w[t - 1] + w[t] + w[t] + w[t] - w[0]
g_{t,1} + g_{tn} + g_t^n + g_n^{(t)} + g_t(n) => g[t][1] + g[t][n] + g[t][n] + g[t][n] + g[t][n]
u_1^2 + u_{2n} + h_{t} => u[1]^2 + u[2*n] + h[t]
x_1 + x_d + A_{12} => x[0] + x[d - 1] + A[0, 1]
x_0 + x_1 => x[0] + x[1]
x[1] + (Ax)[0] => x[1] + (A*x)[0]
"""
MATRICES = r"""
X^\top_{1,2} + (A B)^\top_{1,2} => X.T[0, 1] + (A*B).T[0, 1]
w^{(t)\top} x + w^{(t)T} y => w[t].T*x + w[t].T*y
x^\top A^{-1} y + x^T y + x^{\mathsf T} X^T X y => x.T*inv(A)*y + x.T*y + x.T*X.T*X*y
A x^\top y => A*(x.T*y)
x \cdot A y + \langle x, y \rangle_A + A \bullet B => inner(x, A*y) + x.T*A*y + inner(A, B)
(I - \eta A)^t x + X^+ X x => (I(d) - eta*A)^t*x + pinv(X)*X*x
X X^\top + \eta I \succeq \mathbf{0} => X*X.T + eta*I(n) >= 0
\mathbf{1}^\top x + \operatorname{tr} I_n => [1 for _ in range(d)].T*x + tr(I(n))
\sqrt{A} + e^{A} + \log A => sqrtm(A) + expm(A) + logm(A)
A^{-\top} + A^{\dagger/2} => inv(A).T + sqrtm(pinv(A))
[x - y]_+ => max(x - y, 0)
\operatorname{tr} AB + \mathrm{Tr}(A) \det B + \log\det A => tr(A*B) + tr(A)*det(B) + log(det(A))
\|x\| + ||x||_1 + \lVert x \rVert_\infty^2 + \|x\|_q => norm(x) + norm(x, 1) + norm(x, inf)^2 + norm(x, q)
\|x - x^*\|_A^2 + \|x\|_{A^{-1}} => (x - x_star).T*A*(x - x_star) + sqrt(x.T*inv(A)*x)
\|X\| + \|X\|_{\mathrm{op}} + \|X\|_F + \|X\|_* => opnorm(X) + opnorm(X) + norm(X) + tr(sqrtm(X.T*X))
\|x\| \sqrt{n} \|y\| => norm(x)*sqrt(n)*norm(y)
\mathbf{Ax} + \vec{y} \odot \vec{y} + 1/2 \mathbf{x} => A*x + y ⊙ y + (1/2)*x
\begin{pmatrix} a & b \\ b & c \end{pmatrix} \begin{bmatrix} 1 \\ s \end{bmatrix} => [[a, b], [b, c]]*[1, s]
(a, b)^\top => [a, b]
x \ge 0 => min(x) >= 0
x < y => max(x - y) < 0
"""
FOLDS = r"""
\sum_{i=1}^{d-1} x_i => sum(x[i - 1] for i in range(1, d))
\sum_{i \le d} x_i => sum(x[i - 1] for i in range(1, d + 1))
\sum_{i=1}^t x_i + x[1] => sum(x[i - 1] for i in range(1, t + 1)) + x[1]
\sum_{2 \le i, j \le m} u_i v_j => sum(u[i]*v[j] for i in range(2, m + 1) for j in range(2, m + 1))
\sum_{i \le t, j \le m} u_i v_j => sum(u[i]*v[j] for i in range(1, t + 1) for j in range(1, m + 1))
\max_{i, j < m} u_i v_j => max(u[i]*v[j] for i in range(1, m) for j in range(1, m))
\sum_{i, j < m : i \ne j} u_i v_j => sum(u[i]*v[j] for i in range(1, m) for j in range(1, m) if i != j)
\sum_{i, j = 1, \dots, m} u_i v_j => sum(u[i]*v[j] for i in range(1, m + 1) for j in range(1, m + 1))
\sum_{2 \le i \ne j < m} u_i v_j => sum(u[i]*v[j] for i in range(2, m) for j in range(2, m) if i != j)
\sum_{1 \le t, j \le m} u_t v_j => sum(u[t]*v[j] for t in range(1, m + 1) for j in range(1, m + 1))
\sum_{i \in [n]} i + \sum_i v_i => sum(i for i in range(1, n + 1)) + sum(v[i] for i in range(1, n + 1))
\sum_{t=1}^T a + t_0 + L_{max} => sum(a for t in range(1, T + 1)) + t_0 + L_max
\sum u_i v_i => sum(u[i]*v[i] for i in range(1, n + 1))
-\sum_{i=1}^n u_i - v_i + a => -sum(u[i] - v[i] for i in range(1, n + 1)) + a
\sum_{i=1}^n \sum_{j=0}^{i-1} j + u_i => sum(sum(j for j in range(0, i)) + u[i] for i in range(1, n + 1))
\sum_{1 \le i < j \le n} u_i u_j => sum(u[i]*u[j] for i in range(1, n + 1) for j in range(i + 1, n + 1))
\sum_{i<j} u_i u_j => sum(u[i]*u[j] for i in range(1, n + 1) for j in range(i + 1, n + 1))
\sum_{i,j=1}^n u_i v_j => sum(u[i]*v[j] for i in range(1, n + 1) for j in range(1, n + 1))
\sum_{j \ne m} u_j => sum(u[j] for j in range(1, n + 1) if j != m)
\sum_{m < j} u_j + m => sum(u[j] for j in range(m + 1, n + 1)) + m
\sum_{j \le m} u_j => sum(u[j] for j in range(1, m + 1))
\sum_{\substack{i=1 \\ i \ne m}}^n u_i => sum(u[i] for i in range(1, n + 1) if i != m)
\sum_{i: u_i > 0} v_i => sum(v[i] for i in range(1, n + 1) if u[i] > 0)
\sum_{0 \le k < a} k => sum(k for k in range(0, ceil(a)))
\sum_{i=1}^d x_i^2 => sum(x[i - 1]^2 for i in range(1, d + 1))
\sum_i x_i y_i => sum(x[i]*y[i] for i in range(0, d))
\sum_i i x_i => sum(i*x[i - 1] for i in range(1, d + 1))
\prod_{i=1}^n u_i a => prod(u[i] for i in range(1, n + 1))*a
\prod_{i=1}^n a u_i => prod(a*u[i] for i in range(1, n + 1))
\max_{i=1,\dots,n} |u_i| \|v\|_1 => max(abs(u[i]) for i in range(1, n + 1))*norm(v, 1)
\underset{0 \le k \le T}{\min} \|w_k\| => min(norm(w[k]) for k in range(0, T + 1))
\sup_{i \in \{1, 2, \ldots, n\}} -u_i => max(-u[i] for i in range(1, n + 1))
"""
MEANS = r"""
\mathbb{E} z Y a + \mathbb{E} z \mathbb{E} Y => E(z*Y)*a + E(z)*E(Y)
\mathbb{E} Y \log Y + \E\|\xi\|^2 + E(z)^2 => E(Y*log(Y)) + E(norm(xi)^2) + E(z)^2
\mathbb{E}_z[z^2] + \operatorname{Var}(z) => E(z^2) + E((z - E(z))^2)
\Pr[|z| > a] + \mathbb{P}(z > 0, Y < a) => P(abs(z) > a) + P(z > 0 and Y < a)
\mathbb{E}[\mathbb{E}[zY \mid z]^2] => E(sum(E(z*Y) for z in [z for _ in range(1)])^2)
"""
STATEMENTS = r"""
a < 1, \forall a < 0 \\ b < 2, \forall b < 1 => (not (a < 0) or a < 1) and (not (b < 1) or b < 2)
a < 1 \text{ or } b < 1 \\ c < 1 => (a < 1 or b < 1) and c < 1
a, b \ge 0 => a >= 0 and b >= 0
ab \le 1 \quad \forall 0 \le a, b \le 1 => not (0 <= a <= 1 and 0 <= b <= 1) or a*b <= 1
\smash[b]{a} \displaybreak[3] \le \textcolor[rgb]{1,0,0}{b} => a <= b
$a := b$. => a == b
\[ a \not= b \label{eq:1} \tag{2} \] => a != b
\begin{align*} a &\le b \\ &\quad - c \\[2pt] &< s, \end{align*} => a <= b - c < s
a \le \left( b \right. \\ \left. + c \right) => a <= b + c
a &\le b \\ c &\le s => a <= b and c <= s
a > 0 \implies a^3 > 0 => not (a > 0) or a^3 > 0
a^3 > 0 \quad \text{if } a > 0 => not (a > 0) or a^3 > 0
a b > 0, \quad \forall a, b > 0 => not (a > 0 and b > 0) or a*b > 0
u_i \le 1 \text{ for all } i \in [n] => all(u[i] <= 1 for i in range(1, n + 1))
a \in (0, 1] \text{ or } a \in [2, \infty) => 0 < a <= 1 or 2 <= a
a \le b \;\; (3) => a <= b
a \le b % a comment => a <= b
"""
QUESTIONS = r"""
\exp \sum_i u_i a => exp(sum(u[i] for i in range(1, n + 1))*a) => exp(sum(u[i] for i in range(1, n + 1)))*a
\sum_{i=n}^1 u_i => sum(u[i] for i in range(n, 0, -1)) => sum(u[i] for i in range(n, 2))
\sum_{i=1}^d x[i] => sum(x[i - 1] for i in range(1, d + 1)) => sum(x[i] for i in range(1, d + 1))
A^{-1}_{1,2} => inv(A)[0, 1] => A[0, 1]^(-1)
(x^\top y)^T => (x.T*y).T => (x.T*y)^T
g_t^2 => g[t][2] => g[t]^2
\tr (A + B) A => tr(A + B)*A => tr((A + B)*A)
\tr (A + B)^\top A => tr((A + B).T)*A => tr((A + B).T*A)
0 \le a \wedge b \le 1 => 0 <= a and b <= 1 => 0 <= min(a, b) <= 1
a < 1 \text{ if } b > 0 \\ c < 1 => (not (b > 0) or a < 1) and c < 1 => not (b > 0 and c < 1) or a < 1
\mathbb{E}(z - a) z => E((z - a)*z) => E(z - a)*z
n != m => factorial(n) == m => n != m
1/2a => 1/(2*a) => (1/2)*a
a/b\log n => a/(b*log(n)) => (a/b)*log(n)
\log 1/\delta => log(1)/delta => log(1/delta)
\log n \sqrt{a} => log(n)*sqrt(a) => log(n*sqrt(a))
\log n \, a => log(n)*a => log(n*a)
\sin{a} b => sin(a)*b => sin(a*b)
\log(1 + a)^2 => log(1 + a)^2 => log((1 + a)^2)
\mathbb{E}(z - a)^2 => E((z - a)^2) => E(z - a)^2
c {a + b} => c*(a + b) => c*a + b
{ab}^2 => (a*b)^2 => a*b^2
2\frac12 => 2 + 1/2 => 2*(1/2)
1e-3 => 1e-3 => 1*e - 3
a^0.5 => a^0*0.5 => a^0.5
\mathbb{E}{z + Y}^2 => E((z + Y)^2) => E(z + Y)^2
\prod_{k=T}^1 k => prod(k for k in range(T, 0, -1)) => prod(k for k in range(T, 2))
|x| => norm(x) => abs(x)
\lambda_{\max}(A) => eigmax(A) => lambda_max*A
\max_i u_i a => max(u[i] for i in range(1, n + 1))*a => max(u[i]*a for i in range(1, n + 1))
\prod_i u_i / a => prod(u[i] for i in range(1, n + 1))/a => prod(u[i]/a for i in range(1, n + 1))
\sum_{t=1}^T a + t => sum(a + t for t in range(1, T + 1)) => sum(a for t in range(1, T + 1)) + t
a^3 > 0, \quad a > 0 => a^3 > 0 and a > 0 => not (a > 0) or a^3 > 0
"""


@pytest.mark.parametrize(
    ("formula", "expected"),
    [row for text in (NUMBERS, FUNCTIONS, NAMES, MATRICES, FOLDS, MEANS, STATEMENTS) for row in table(text)],
)
def test_a_formula_has_its_reading(formula, expected):
    assert read(formula) == expected


@pytest.mark.parametrize("row", table(QUESTIONS), ids=lambda row: row[0])
def test_an_ambiguous_formula_has_each_reading(row):
    formula, *expected = row
    found = readings(formula)
    assert [reading.text for reading in found] == expected
    assert all(reading.questions for reading in found)


@pytest.mark.parametrize("case", AMBIGUOUS, ids=lambda case: case["id"])
def test_a_known_ambiguity_gets_its_convention_or_its_question(case):
    declarations = {"vars": case["vars"], "random": case.get("random", {})}
    if case["means"] != "ask":
        texts = boundcheck.from_latex(case["latex"], **declarations), case["means"]
        found, meant = (boundcheck.claim("c", text, **declarations).default for text in texts)
        assert found == meant
        return
    with pytest.raises(boundcheck.InputError) as raised:
        boundcheck.from_latex(case["latex"], **declarations)
    first, second = (str(raised.value).index(option) for option in case["options"])
    assert first < second


def test_a_question_about_one_symbol_is_asked_once():
    assert len(readings(r"A^T B + B^T A + A^T")) == 2


def test_a_convention_that_may_be_wrong_is_reported():
    assert readings(r"\|A\|")[0].guesses == (r"\|A\| is the operator norm",)
    assert readings(r"\|A\|_2")[0].guesses == ()


def test_symbols_that_differ_only_in_font_have_a_name_each():
    domains = {"x": "real", "x_bold": "vector(3)"}
    assert boundcheck.from_latex(r"x \|\mathbf{x}\|", domains) == "x*norm(x_bold)"


def test_a_name_is_found_however_it_is_spelled():
    domains = dict.fromkeys(["η", "eps", "lam", "x0"], "real")
    assert boundcheck.from_latex(r"\eta \epsilon \lambda x_0", domains) == "η*eps*lam*x0"


def test_a_double_bar_parts_the_arguments_of_a_defined_function():
    domains, let = {"p": "real", "q": "real"}, {"D(r, s)": "r - s"}
    assert boundcheck.from_latex(r"D(p \| q) + D(q || 1 - p)", domains, let=let) == "D(p, q) + D(q, 1 - p)"


def test_with_no_declarations_letters_are_numbers():
    assert boundcheck.from_latex(r"\sqrt{a_n} \le e^{\gamma}") == "sqrt(a_n) <= exp(gamma)"
    for formula in (r"\|A\|_2 \le 1", r"\eta(1 - \eta) \le 1", r"\frac{dy}{dx} > 0"):
        with pytest.raises(boundcheck.InputError):
            boundcheck.from_latex(formula)
