"""Proofs that use other claims: what they may use, and what they then rest on."""

import json
import tomllib
from dataclasses import replace

import pytest

import boundcheck
from boundcheck import InputError, Paper, check, claim, use
from boundcheck.claims.result import Result
from boundcheck.claims.storage import checksum, result_to_json
from boundcheck.engine.check import perform
from boundcheck.engine.replaying import as_lemma
from boundcheck.engine.schedule import Task, in_order
from boundcheck.engine.verify.files import entries, verify_entry
from boundcheck.engine.verify.results import verify_stored
from boundcheck.kernel.certificates import proof_of
from boundcheck.kernel.theorem import Derivation, ProofError, Theorem
from boundcheck.language.claim_files import paper_from
from boundcheck.report.outline import outline

REAL = {"x": "real"}
GAP = "tr(expm(A)*expm({B})) - tr(expm(A + {B}))"
PAIR = {"A": "sym(2)", "B": "sym(2)", "x": "real(0, 3)"}
# The Golden-Thompson inequality, which is beyond the prover.
POSITIVE = claim("positive", f"{GAP.format(B='B')} >= 0", vars=PAIR)
SQUARE = claim("square", "z^2 >= 2*z - 1", vars={"z": "real"})


def checked(each):
    return check(each, effort=0.02, timeout=120)


def claims_in(text):
    return {each.id: each for each in paper_from(tomllib.loads(text), "paper").claims}


def notes(result):
    return [step.note for _, step in outline(result.finding.proof or result.finding.conditional_proof)]


def resealed(stored):
    return stored | {"checksum": checksum(stored)}


@pytest.fixture(scope="module")
def resting():
    return checked(claim("user", f"{GAP.format(B='(B/2)')} + 1 > 0", vars=PAIR, by=[POSITIVE]))


@pytest.fixture(scope="module")
def proved():
    return checked(claim("user", "exp(x)^2 >= 2*exp(x) - 1", vars=REAL, by=[SQUARE]))


def test_a_proof_names_its_lemma_and_carries_that_proof(proved):
    assert (proved.verdict, proved.rests_on, notes(proved)) == ("proved", (), ["By square(z = exp(x))."])
    assert verify_stored(json.loads(json.dumps(result_to_json(proved)))).outcome == "replayed"


def test_a_proof_from_a_tested_lemma_rests_on_it(resting):
    stored = result_to_json(resting)
    assert (stored["verdict"], stored["rests_on"], "proof" in stored) == ("tested", ["positive"], False)
    assert verify_stored(stored).checked == ("conditional proof",)


def test_only_a_theorem_of_the_lemma_makes_a_theorem(resting, proved):
    proof = proof_of(resting.finding.conditional_proof)
    (other,) = proved.finding.lemmas
    assert [each.claim for each in Derivation(resting.statement, proof).uses] == ["positive"]
    for lemmas in ((), (Theorem(other.statement, proof_of(other.proof)),)):
        with pytest.raises(ProofError, match="positive, which is not proved"):
            Theorem(resting.statement, proof, lemmas)


def test_a_conditional_proof_cannot_be_passed_off(resting):
    stored = result_to_json(resting)
    proof = stored.pop("conditional_proof")
    promoted = {key: value for key, value in stored.items() if key != "rests_on"}
    assert "not proved" in verify_stored(resealed(promoted | {"verdict": "proved", "proof": proof})).problem
    renamed = stored | {"conditional_proof": proof, "rests_on": ["other"]}
    assert "rests on positive" in verify_stored(resealed(renamed)).problem


def test_a_stored_proof_fails_without_its_lemmas_proof(proved):
    stored = result_to_json(proved)
    assert verify_stored(stored).ok
    circular = [stored["lemmas"][0] | {"proof": stored["proof"]}]
    for lemmas in ([], circular):
        assert verify_stored(resealed(stored | {"lemmas": lemmas})).outcome == "wrong"


def test_a_false_lemma_proves_nothing():
    false = claim("false", "z^2 >= z", vars={"z": "real"})
    assert checked(claim("user", "x^4 >= x^2", vars=REAL, by=[false])).verdict == "refuted"
    true_anyway = checked(claim("user", "x^4 >= x^2", vars={"x": "real[1, inf)"}, by=[false]))
    assert (true_anyway.verdict, true_anyway.finding.lemmas) == ("proved", ())


@pytest.mark.parametrize(
    ("domain", "assume", "show", "value"),
    [
        ("real[1, inf)", [], "x^2 >= x", "x"),
        ("int", [], "x^2 >= x", "x"),
        ("real", ["z >= 1"], "x^2 >= x", "x"),
        ("real[1, inf)", [], "(1 + 1/x^2)^2 >= 1 + 1/x^2", "1 + 1/x^2"),
    ],
)
def test_a_lemma_does_not_serve_outside_its_domain(domain, assume, show, value):
    lemma = claim("lemma", "z^2 >= z", vars={"z": domain}, assume=assume)
    result = check(claim("user", show, vars=REAL, by=[use(lemma, f"(z = {value})")]), search=False)
    assert (result.verdict, result.rests_on) == ("undecided", ())


def test_an_unproved_lemma_that_is_not_needed_does_not_count():
    result = checked(claim("user", "exp(x)^2 >= 2*exp(x) - 1", vars=PAIR, by=[POSITIVE, SQUARE]))
    assert (result.verdict, [each.id for each in result.finding.lemmas]) == ("proved", ["square"])


def test_values_may_be_terms():
    (y,) = boundcheck.variables(y="real")
    user = claim("user", (y + 1) ** 2 >= 2 * (y + 1) - 1, by=[use("square", z=y + 1)])
    assert user.by == ("square(z = y + 1)",)
    assert notes(checked(Paper("paper", [SQUARE, user]).claims[1])) == ["By square(z = y + 1)."]
    with pytest.raises(InputError, match="no claim has the id 'square'"):
        check(user)


def test_a_lemma_is_checked_once_for_all_who_use_it(monkeypatch):
    lemma, seen = claim("lemma", "z^2 >= 2*z - 1", vars={"z": "real"}), []
    monkeypatch.setattr(
        "boundcheck.engine.check.perform",
        lambda task, **rest: seen.append(task.claim.id) or perform(task, **rest),
    )
    for name in ("first", "second"):
        assert check(claim(name, "x^4 >= 2*x^2 - 1", vars=REAL, by=[lemma]), search=False).verdict == "proved"
    assert seen == ["lemma", "first", "second"]


def test_only_the_proved_reading_of_a_lemma_serves():
    lemma = claim("lemma", "z^2 >= z", vars={"z": "real"}, readings={"whole": {"vars": {"z": "int"}}})
    for domain, verdict in (("int", "proved"), ("real", "undecided")):
        user = claim("user", "x^2 >= x", vars={"x": domain}, by=[lemma])
        assert check(user, search=False).verdict == verdict


def test_a_lemma_gives_the_constant_of_its_proof():
    lemma = claim("lemma", "z - z^2 <= C", vars={"z": "real"}, exists={"C": "real(0, inf)"})
    result = checked(claim("user", "exp(x) - exp(x)^2 <= 1", vars=REAL, by=[lemma]))
    assert (result.verdict, notes(result)[0]) == ("proved", "By lemma(z = exp(x)).")


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ('["b"]', '["a(x = 1)"]', "cycle: (a -> b -> a|b -> a -> b)"),
        ('["a"]', "[]", "cycle: a -> a"),
        ('["c(x = 1)"]', "[]", "claim 'a', by: no claim has the id 'c'"),
        ('["b(y = 1)"]', "[]", "'b' has no variable 'y'"),
        ('["b(x = w)"]', "[]", "by 'b', column 7: unknown name 'w'"),
        ('["b(x = 1, x = 2)"]', "[]", "'x' is given twice"),
        ('["b(x = [1, 2])"]', "[]", "x of 'b' is a number, and its value is a vector"),
        ("[1]", "[]", "by: must be a list"),
    ],
)
def test_bad_citations_are_named(first, second, message):
    entry = '[[claim]]\nid = "{}"\nvars = {{ x = "real" }}\nshow = "x <= x"\nby = {}\n'
    with pytest.raises(InputError, match=message):
        claims_in(entry.format("a", first) + entry.format("b", second))


CHAIN = """
[[context]]
id = "map"
vars = { N = "int[1, inf)", q = "real[0, 1]", c = "real[0, 1]" }
let = { "x[0]" = "c", "x[t + 1] for t in range(N)" = "q*x[t]*(1 - x[t])" }
[[claim]]
id = "shrinks"
given = "map"
vars = { t = "int[0, N - 1]" }
show = "x[t + 1] <= q*x[t]"
[[claim]]
id = "geometric"
given = "map"
show = "all(x[t] <= q^t*x[0] for t in range(N + 1))"
follows_from = ["shrinks"]
induction = "t"
"""


def test_each_claim_is_checked_once_and_reasoning_then_proves_it():
    """The first tries of the claim and of its inference are made to find no proof."""
    geometric, tasks = claims_in(CHAIN)["geometric"], list[Task]()

    def run(batch):
        for task in batch:
            tasks.append(task)
            prove = task.is_second_try or task.claim.id not in ("geometric", "geometric/inference")
            yield task, perform(task, seed=0, timeout=120, effort=0.02, search=True, prove=prove)

    *_, result = in_order([geometric], run, {}, prove=True)
    assert (result.id, result.verdict) == ("geometric", "proved")
    assert {"shrinks", "geometric/step", "geometric/inference"} <= {each.id for each in result.finding.lemmas}
    assert len({(task.claim.id, task.is_second_try) for task in tasks}) == len(tasks) == 7
    assert verify_stored(result_to_json(result)).outcome == "replayed"


def test_a_proved_inference_from_a_tested_premise_rests_on_it():
    user = claim("user", f"{GAP.format(B='B')} + x > 0", vars=PAIR, follows_from=["positive"])
    result = checked(Paper("paper", [POSITIVE, user]).claims[1])
    assert (result.verdict, result.rests_on) == ("tested", ("positive",))


LEMMA = '[[claim]]\nid = "square"\nvars = {{ z = "real" }}\nshow = "z^2 >= 2*z - {}"\n'
USER = '[[claim]]\nid = "{}"\nvars = {{ x = "real" }}\nshow = "exp(x)^2 >= 2*exp(x) - 1"\nby = ["{}"]\n'


def audited(path, out):
    boundcheck.audit(path, out=out, jobs=1, effort=0.02, timeout=120)
    return {each["id"]: each for each in json.loads((out / f"{path.stem}.json").read_text())["claims"]}


def test_a_changed_lemma_in_another_file_invalidates_what_was_proved_from_it(tmp_path):
    paper, out = tmp_path / "paper.toml", tmp_path / "out"
    (tmp_path / "lemmas.toml").write_text(LEMMA.format(1))
    paper.write_text(USER.format("first", "lemmas.toml:square") + USER.format("second", "first"))
    lemmas = audited(paper, out)["second"]["lemmas"]
    assert [each["id"] for each in lemmas] == ["lemmas.toml:square", "first"]
    (tmp_path / "lemmas.toml").write_text(LEMMA.format(0))
    assert boundcheck.verify(out / "paper.json").ok
    assert [each["id"] for each in audited(paper, out)["second"]["lemmas"]] == ["first"]


def test_verify_finds_that_a_lemma_has_changed(tmp_path):
    paper, out = tmp_path / "paper.toml", tmp_path / "out"
    paper.write_text(LEMMA.format(1) + USER.format("user", "square"))
    user = audited(paper, out)["user"]
    paper.write_text(LEMMA.format(2) + USER.format("user", "square"))
    lemma = audited(paper, out)["square"]
    document = json.loads((out / "paper.json").read_text()) | {"claims": [lemma, user]}
    (tmp_path / "mixed.json").write_text(json.dumps(document))
    problems = [each.problem for each in boundcheck.verify(tmp_path / "mixed.json")]
    assert (bool(problems[0]), problems[1]) == (False, "its proof uses square, which now says something else")


def test_files_may_not_cite_each_other(tmp_path):
    (tmp_path / "a.toml").write_text(USER.format("one", "b.toml:two"))
    (tmp_path / "b.toml").write_text(USER.format("two", "a.toml:one"))
    with pytest.raises(InputError, match=r"cycle: a\.toml -> b\.toml -> a\.toml"):
        boundcheck.load(tmp_path / "a.toml")
    (tmp_path / "b.toml").write_text(LEMMA.format(1))
    with pytest.raises(InputError, match="no claim there has the id 'two'"):
        boundcheck.load(tmp_path / "a.toml")


def test_the_reports_say_and_draw_what_a_claim_rests_on(tmp_path):
    entry = '[[claim]]\nid = "{}"\nvars = {{ A = "sym(2)", B = "sym(2)" }}\nshow = "{} >= {}"\nby = {}\n'
    links = [("a", 0, []), ("b", -1, ["a"]), ("c", -2, ["b"])]
    paper = tmp_path / "paper.toml"
    paper.write_text("".join(entry.format(name, GAP.format(B="B"), low, by) for name, low, by in links))
    assert [each.get("rests_on") for each in audited(paper, tmp_path / "out").values()] == [
        None,
        ["a"],
        ["b"],
    ]
    assert (tmp_path / "out/index.html").read_text().count('class="edge plain rests"') == 2
    text = (tmp_path / "out/paper.md").read_text()
    assert "**Left to prove:** [`a`]" in text or "**Left to prove:** `a`" in text


def test_a_second_try_does_not_prove_a_claim_about_nothing():
    doubling = {"u[0]": "1", "u[t + 1] for t in range(n)": "2*u[t]"}
    tested = replace(claim("premise", "n >= 1", vars={"n": "int[1, 5]"}), provable=False)
    user = claim(
        "user", "n > 0", vars={"n": "int[1, 5]"}, let=doubling, assume=["u[n] < 0"], follows_from=["premise"]
    )
    assert checked(Paper("paper", [tested, user]).claims[1]).verdict == "undecided"


def test_a_lemma_of_the_same_id_in_another_file_does_not_hide_a_change(tmp_path):
    paper, out = tmp_path / "paper.toml", tmp_path / "out"
    (tmp_path / "other.toml").write_text(LEMMA.format(1) + USER.format("middle", "square"))
    user = USER.format("user", 'square", "other.toml:middle')
    paper.write_text(LEMMA.format(1) + user)
    assert [each["id"] for each in audited(paper, out)["user"]["lemmas"]] == ["square"]
    paper.write_text(LEMMA.format(0) + user)
    assert audited(paper, out)["square"]["verdict"] == "refuted"
    assert boundcheck.verify(out / "paper.json").ok


@pytest.mark.parametrize(
    ("path", "message"),
    [("/home/someone/lemmas.toml", "by its path from this one"), ("a\\u0000.toml", "cannot be read")],
)
def test_a_path_that_will_not_do_is_named(tmp_path, path, message):
    (tmp_path / "paper.toml").write_text(USER.format("user", f"{path}:square"))
    with pytest.raises(InputError, match=message):
        boundcheck.load(tmp_path / "paper.toml")


def problem_beside(user, lemma):
    claims = [resealed(each) for each in json.loads(json.dumps([user, lemma]))]
    return verify_entry(entries({"claims": claims})[0]).problem


def test_a_lemma_cannot_be_shown_as_one_claim_and_used_as_another(proved):
    user, other = result_to_json(proved), checked(claim("square", "z^2 >= 0", vars={"z": "real"}))
    decoy = as_lemma("square", other.statement, other.finding.proof)
    finding = replace(proved.finding, lemmas=(*proved.finding.lemmas, decoy))
    with_decoy = result_to_json(Result(proved.claim, {proved.reading: finding}))
    assert "says something else" in problem_beside(with_decoy, result_to_json(other))
    assert "says something else" in problem_beside(user, result_to_json(other) | {"at": {"idle": 1}})


def test_a_proof_cannot_use_a_claim_that_the_graph_does_not_show(resting):
    user, lemma = result_to_json(resting), result_to_json(checked(POSITIVE))
    assert not problem_beside(user, lemma)
    assert "which it does not cite" in problem_beside(user | {"by": []}, lemma)
