"""A context with `as_needed` lends a claim all that bears on it, and nothing else."""

import tomllib

import pytest

from boundcheck import InputError
from boundcheck.language.claim_files import paper_from

CONTEXT = """
[[context]]
id = "all"
as_needed = true
vars.n = "int[1, inf)"
vars.k = "int[1, n]"
vars.i = { guess = "int", why = "by its letter" }
vars.v = "vector(n)"
vars.a = "real"
vars.b = { guess = "real" }
vars.c = "real"
vars.sqrt = "real"
let.twice = "2*c"
let."f(b)" = "b + a"
let."x[0]" = "a"
let."x[i + 1] for i in range(n)" = "x[i]/2"
"""


def claim(text, assume="[]"):
    document = f'{CONTEXT}assume = {assume}\n[[claim]]\nid = "one"\ngiven = "all"\n{text}'
    return paper_from(tomllib.loads(document), "paper").claims[0]


@pytest.mark.parametrize(
    ("text", "assume", "variables"),
    [
        ('show = "sqrt(a) >= 0"', "[]", "a"),
        ('show = "sum(v[i] for i in range(n)) >= 0"', "[]", "nv"),
        ('show = "f(1) >= twice"', "[]", "ac"),
        ('show = "x[n] >= 0"', "[]", "an"),
        ('show = "a >= 0"', '["b <= twice", "twice <= a", "n >= 2"]', "abc"),
        ('show = "c >= 0"', '["twice >= a"]', "ac"),
        ('show = "n >= 2"', '["k >= 2", "norm(v) <= 1"]', "kn"),
        ('show = "a >= 0"\nreadings.other.show = "c >= 0"', "[]", "ac"),
        ("latex = 'a \\le c'", "['c \\le b']", "abc"),
        ('let.a = "c + 1"\nshow = "a >= 0"', "[]", "c"),
    ],
)
def test_the_variables_that_are_lent(text, assume, variables):
    lent = claim(text, assume)
    assert "".join(sorted(symbol.name for symbol in lent.default.variables)) == variables
    assert lent.draft == ("b" in variables)


def test_a_lemmas_values_may_mention_further_names():
    lemma = '[[claim]]\nid = "lemma"\nvars.y = "real"\nshow = "y^2 >= 0"'
    (citation,) = claim(f'show = "a^2 >= 0"\nby = ["lemma(y = twice)"]\n{lemma}').citations["as written"]
    assert str(citation.values["y"]) == "twice"


def test_a_claims_own_domain_takes_the_place_of_a_guess():
    assert not claim('vars.b = "real[0, 1]"\nshow = "b <= 1"').draft


def test_bad_text_stops_a_file_unless_it_is_a_drafts():
    with pytest.raises(InputError, match="unknown name 'q'"):
        claim('show = "q <= a"')
    assert claim('draft = true\nshow = "q <= a"').default.reason.startswith("could not be read: show")
    with pytest.raises(InputError, match=r"vars\.q: must be a domain in quotes"):
        claim('vars.q = { gues = "real" }\nshow = "q <= 1"')
