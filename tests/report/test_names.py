import random

import boundcheck
from boundcheck.report.lets import let_values
from boundcheck.report.names import own_names
from boundcheck.report.values import value_text
from boundcheck.terms.rewriting import expand

NUMBERS = dict.fromkeys(["a", "b", "aa"], "real")
FORMS = ["{} + {}", "{} - {}", "{}*{}", "{}/{}", "{}^{}", "-{}", "({})", "({})", "sin({})", "max({}, {})"]


def statement(show, let, variables=NUMBERS):
    return boundcheck.claim("c", show, vars=variables, let=let).default


def expression(generator, depth, leaves):
    if depth == 0:
        return generator.choice(leaves)
    parts = (expression(generator, generator.randrange(depth), leaves) for _ in range(2))
    return generator.choice(FORMS).format(*parts)


def test_a_formula_with_the_names_put_back_parses_to_the_same_tree():
    generator, restored = random.Random(0), 0
    for _ in range(150):
        let = {"S": generator.choice(FORMS[:6]).format("a", generator.choice(["b", "2"]))}
        # The meaning is also pasted in without brackets, where it is seldom a whole part.
        leaves = ["S", let["S"], f"a{let['S']}", "b", "25"]
        original = statement(f"{expression(generator, 4, leaves)} <= S", let)
        with own_names(original):
            shown = f"{expand(original.conclusion)}"
        assert expand(statement(shown, let).conclusion) == expand(original.conclusion), shown
        assert shown.count("S") >= str(original.conclusion).count("S"), shown
        restored += shown.count("S")
    assert restored > 200


def test_a_proof_is_worded_in_the_users_names():
    claim = boundcheck.claim("c", "0 <= S^2 + 2*S + 1", vars=NUMBERS, let={"S": "a*b + aa"})
    proof = boundcheck.check(claim, search=False, timeout=600).finding.proof
    assert (proof.goal, proof.latex) == ("0 <= S^2 + 2*S + 1", r"0 \le S^{2} + 2 \, S + 1")
    assert str(expand(claim.default.conclusion)) == "0 <= (a*b + aa)^2 + 2*(a*b + aa) + 1"


def test_the_reason_for_being_undefined_is_in_the_users_names():
    claim = boundcheck.claim("c", "1/S^2 >= 0", vars=NUMBERS, let={"S": "a - b"})
    assert boundcheck.check(claim, effort=0.05, timeout=600).finding.reason.endswith("in 1/S^2")


def test_the_values_at_a_witness():
    let = {
        "half": "T/2",
        "pole": "1/(T - 3)",
        "x[1]": "0",
        "x[t + 1] for t in range(1, T + 1)": "x[t] + t",
        "f(t)": "x[t]^2",
        "v": "[T, 1]",
    }
    show = "all(f(t) + f(2) + v[0] <= (half if T == 3 else pole) for t in range(1, T + 2))"
    values = let_values(statement(show, let, {"T": "int[1, inf)"}), {"T": 3}, {"t": 4})
    assert set(map(value_text, values)) == {
        "x[1:] = [0, 1, 3, 6]",
        "f(t) = 36",
        "f(2) = 1",
        "v = [3, 1]",
        "half = 3/2",
    }


def test_a_function_keeps_its_name_at_new_arguments_and_only_where_it_is_meant():
    let = {"S(m)": "(x + m)^2 + m*x + 1"}
    stated = statement("S(n) >= 0", let, {"x": "real", "n": "int"})
    x, n = stated.variables
    k = n + 1
    with own_names(stated):
        assert str(2 * ((x + k) ** 2 + k * x + 1)) == "2*S(n + 1)"
        assert "S" not in str((x + k) ** 2 + n * x + 1)
