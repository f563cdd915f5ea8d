"""Bad input gets a message that names the file, the claim, the place and the cause."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import boundcheck
from boundcheck.language.claim_files import paper_from, read_claim_file
from boundcheck.language.claims import KEYS
from boundcheck.support.errors import InputError
from tests.evaluate.trees import seeded


@pytest.fixture
def message(tmp_path):
    def of(toml):
        path = tmp_path / "paper.toml"
        path.write_text(toml, encoding="utf-8")
        with pytest.raises(InputError) as caught:
            read_claim_file(path)
        assert str(caught.value).startswith(f"{path}: ")
        return str(caught.value).removeprefix(f"{path}: ")

    return of


def table(name, *lines, show="0 < 1"):
    return "\n".join(
        ["[[claim]]", f'id = "{name}"', f"show = {json.dumps(show, ensure_ascii=False)}", *lines, ""]
    )


@pytest.mark.parametrize(
    ("show", "expected"),
    [
        ("alpha + * 2 > 0", "column 9: unexpected '*'"),
        ("2 alpha > 0", "column 3: unexpected 'alpha'; write * for a product"),
        ("(alpha > 0", "column 11: a bracket is not closed"),
        ("alpha = 1", "column 7: unexpected '='; write =="),
        ("|alpha| > 0", "column 1: unexpected '|'; write abs(x)"),
        ("1 < alpah", "column 5: unknown name 'alpah'; did you mean 'alpha'?"),
        ("sqr(alpha) > 0", "column 1: unknown function 'sqr'; did you mean 'sqrt'?"),
        ("alpha^T > 0", "column 7: unknown name 'T'; write .T for a transpose"),
        ("alpha(1) > 0", "column 1: 'alpha' is not a function"),
        ("exp(1, 2) > 0", "column 1: exp takes 1 argument, not 2"),
        ("alpha + 1", "column 1: this is a number, not a statement"),
        ("alpha > 0 and\n  beta > 0", "line 2, column 3: unknown name 'beta'"),
        ("__import__('os') > 0", "column 12: unexpected"),
        ("alpha < 9^9^9^9", "column 11: this power has more than the limit of 100,000 digits"),
        ("alpha < 1e99999999", "column 9: a number may have at most 1,000 digits"),
        ("tr(I(10^6)) > 0", "column 4: this has more than the limit of 1,000,000 entries"),
        pytest.param("(" * 9_000 + "1" + ")" * 9_000, "column 41: brackets are nested past", id="deep"),
        pytest.param("(" * 10_000 + "1" + ")" * 10_000, "column 20001: the text is longer", id="long"),
        pytest.param("-" * 5_000 + "1 > 0", "column 120: operations are nested past", id="signs"),
    ],
)
def test_bad_statements(message, show, expected):
    text = message(table("c", 'vars = { alpha = "real" }', show=show))
    assert text.startswith(f"claim 'c': show, {expected}")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('vars = { x = "real(1, 1]" }', "vars.x, column 1: real(1, 1] is empty"),
        ('vars = { x = "int(0, 1)" }', "vars.x, column 1: int(0, 1) is empty"),
        ('vars = { y = "real", x = "real[y + 1, y]" }', "vars.x, column 1: real[y + 1, y] is empty"),
        ('vars = { x = "list(real[pi, 3], 2)" }', "vars.x, column 6: real[pi, 3] is empty"),
        ('vars = { x = "projection(2, 3)" }', "vars.x, column 1: projection(2, 3) is empty"),
        ('vars = { x = "psd(1000000)" }', "vars.x, column 1: this has more than the limit"),
        ('vars = { x = "pds(2)" }', "vars.x, column 1: unknown domain or law 'pds'; did you mean 'pd"),
        ('vars = { x = "normal(2)" }', "vars.x, column 1: 'normal' belongs under 'random'"),
        (
            'random = { z = "normal(0, 1)" }',
            "random.z, column 1: normal(0, 1) is not a law; the arguments of normal are",
        ),
        ("vars = { x = 3 }", "vars.x: must be text in quotes"),
        ('vars = { x = "real" }\nlet = { x = "1" }', "let.x: the name 'x' is declared twice"),
        ('let = { p = "q", q = "p" }', "the definition of 'q' is circular: q -> p -> q"),
        ('asume = ["1 > 0"]', "unknown key 'asume'; did you mean 'assume'?"),
        ('assume = ["1 > 0", "1 >"]', "assume[1], column 4: the text ends too early"),
        ('expect = "refute"', "expect: 'refute' is not a verdict; did you mean 'refuted'?"),
        ('readings = { r = { show = "y > 0" } }', "reading 'r': show, column 1: unknown name 'y'"),
        ('given = "nowhere"', "given: no context has the id 'nowhere'"),
    ],
)
def test_bad_entries(message, line, expected):
    assert message(table("c", line)).startswith(f"claim 'c': {expected}")


@pytest.mark.parametrize(
    ("clauses", "expected"),
    [
        ({"x[t] for t in range(T)": "x[t] + 1"}, "'x' is circular: x[0] needs x[0]"),
        ({"x[0]": "y[0]", "y[0]": "x[0]"}, "is circular"),
        ({"x[0]": "1", "x[t] for t in range(1, T)": "x[t + 1]"}, "'x' leaves x[4] undefined"),
        ({"x[t + 1] for t in range(T)": "x[t]"}, "'x' leaves x[0] undefined, and x[1] needs it"),
        ({"x[0]": "1", "x[t + 2] for t in range(T)": "x[t + 1]"}, "'x' leaves x[1] undefined"),
        ({"x[0]": "1", "x[t] for t in range(T)": "2"}, "'x' defines x[0] twice"),
        ({"x[0]": "v", "x[t + 1] for t in range(T)": "norm(x[t])"}, "'x' changes shape"),
        ({"x[0]": "1", "x[t + 1] for t in range(T)": "x[t]*v"}, "'x' changes shape"),
        ({"x[0]": "0", "x[t + 1] for t in range(T)": "x[t]*v"}, "'x' changes shape"),
        ({"x[0]": "1", "x[0, 1]": "2"}, "'x' has 1 subscript(s) elsewhere"),
    ],
)
def test_bad_recurrences(message, clauses, expected):
    let = ", ".join(f'"{key}" = "{value}"' for key, value in clauses.items())
    text = message(table("c", 'vars = { T = "int[1, inf)", v = "vector(2)" }', f"let = {{ {let} }}"))
    assert text.startswith("claim 'c': ")
    assert expected in text


@pytest.mark.parametrize("key", ["uses", "follows_from"])
def test_bad_references(message, key):
    assert message(table("one", f'{key} = ["twoo"]') + table("two")) == (
        f"claim 'one', {key}: no claim has the id 'twoo'; did you mean 'two'?"
    )
    cycle = table("one", f'{key} = ["two"]') + table("two", f'{key} = ["one"]')
    assert message(cycle).endswith("in a cycle: one -> two -> one")


@pytest.mark.parametrize(
    ("toml", "expected"),
    [
        (table("c") + table("c"), "claim 'c', id: an earlier claim has the same id"),
        ('[[claim]]\nshow = "0 < 1"', "claim number 1: id: it needs one"),
        ('[[claim]]\nid = "c"', "claim 'c': it has no 'show'"),
        ('[claim]\nid = "c"', "begin each claim with [[claim]]"),
        ("[[claims]]", "unknown key 'claims'; did you mean 'claim'?"),
        ("", "it holds no claim"),
        ("[[claim]]\nid = c", "is not valid TOML"),
        ('[[claim]]\nid =\u00a0"c"', "line 2, column 5); there is a no-break space there"),
        ("[[claim]]\nid = “c”", "there is a left double quotation mark there"),
        (table("c", 'vars = { η = "real" }'), 'greek small letter eta there: put the name in "quotes"'),
        ("```toml\n[[claim]]", "remove the Markdown fence"),
        ('[[context]]\nid = "p"\ngiven = "q"\n[[context]]\nid = "q"\ngiven = "p"', "cycle: p -> q -> p"),
        ('[[context]]\nid = "p"\ngiven = "q"', "context 'p': given: no context has the id 'q'"),
    ],
)
def test_bad_files(message, toml, expected):
    assert expected in message(toml)


def test_sizes_with_thousands_of_digits_are_refused():
    with pytest.raises(InputError, match="more than the limit"):
        boundcheck.claim("c", "0 < 1", vars={"x": f"vector({'*'.join(['1e999'] * 6)})"})


ATOMS = ["0", "1", "-1", "0.5", "1e9", "x", "d", "v", "A", "a", "z", "f", "r", "i", "pi", "inf", "T", "range"]
FORMS = [
    *(
        f"({{}} {sign} {{}})"
        for sign in ("+", "-", "*", "/", "^", "%", "//", "⊙", "<", "==", ">=", "and", "or")
    ),
    *(f"{name}({{}})" for name in ("sqrt", "I", "diag", "inv", "norm", "len", "sum", "min", "P", "E", "f")),
    *(f"{name}({{}}, {{}})" for name in ("norm", "clip", "inner", "zeros", "max", "binomial", "range")),
    *(f"{name}({{}} for i in range({{}}))" for name in ("sum", "prod", "max", "all")),
    *(
        "{}[{}]",
        "{}[{}, {}]",
        "{}[{}:{}]",
        "{}[:, {}]",
        "{}.T",
        "[{}, {}]",
        "[[{}], [{}]]",
        "(not {})",
        "{}²",
    ),
    *("[{} for i in {}]", "({} if {} else {})", "clip({}, {}, {})", "sum({} for i in {} if {})"),
]
DOMAINS = ["real[{}, {})", "int({}, {}]", "vector({})", "projection({}, {})", "list(sym({}), {})", "real"]
LAWS = ["normal({}, {})", "uniform({}, {})", "binomial({}, {})", "list(chi2({}), range({}, {}))", "normal()"]
KEYS_OF_LET = ["r[{}]", "r[{}, {}]", "r[i + {}] for i in range({})", "r[i] for i in {}", "r(i)", "r"]


def filled(random, forms, depth):
    form = random.choice(forms)
    parts = (
        filled(random, FORMS if random.random() < depth / 3 else ATOMS, depth - 1)
        for _ in range(form.count("{}"))
    )
    return form.format(*parts)


def claim_or_clean_error(entries):
    with suppress(InputError):
        for check in paper_from({"claim": [entries]}, "paper").checks():
            assert check.readings


@seeded(300)
@given(st.randoms(use_true_random=True))
def test_any_well_formed_text_gives_a_claim_or_a_clean_error(random):
    domains = {"x": "real", "d": "int[1, 9]", "v": "vector(d)", "A": "psd(d)", "a": "list(vector(d), 3)"}
    let = {"f(i)": "i + x", "r[0]": "0", "r[i + 1] for i in range(d)": "r[i]/2 + v"}
    entries = {"id": "c", "vars": domains, "random": {"z": "normal(d)"}, "let": let, "induction": "i"}
    entries["show"] = f"{filled(random, FORMS, 2)} == {filled(random, FORMS + ATOMS, 1)}"
    match random.randrange(6):
        case 0:
            domains["w"] = filled(random, DOMAINS, 1)
        case 1:
            entries["random"]["z"] = filled(random, LAWS, 1)
        case 2:
            let[filled(random, KEYS_OF_LET, 1)] = filled(random, FORMS, 1)
        case 3:
            let[random.choice(list(let))] = filled(random, FORMS, 2)
    claim_or_clean_error(entries)


TEXT = st.text(max_size=12) | st.text("x1 ()[],.:^*-<=e²", max_size=12)
VALUES = st.recursive(
    TEXT | st.integers() | st.booleans() | st.floats() | st.dates(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT | st.just("show"), inner, max_size=2),
    max_leaves=3,
)


@seeded(200)
@given(st.sampled_from([*KEYS, "given"]), VALUES)
def test_any_value_under_any_key_gives_a_claim_or_a_clean_error(key, value):
    claim_or_clean_error({"id": "c", "vars": {"x": "real"}, "show": "x < 1", key: value})
