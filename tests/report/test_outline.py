from boundcheck import claim
from boundcheck.claims.steps import Step
from boundcheck.engine.verdict import proved
from boundcheck.kernel.rule import Proof
from boundcheck.kernel.rules.definedness import Opening
from boundcheck.kernel.rules.evaluation import Intervals
from boundcheck.kernel.rules.logic import Cases, Forget, Have
from boundcheck.kernel.theorem import Theorem
from boundcheck.report.outline import idea, outline
from boundcheck.report.spans import LemmaRef

SHOWN = Proof(Intervals())


def test_the_argument_is_shown_and_its_routine_is_not():
    statement = claim("c", "x^2 >= 0", vars={"x": "real"}).default
    (x,) = statement.variables
    cases = Proof(Cases(x > 0), (SHOWN, Proof(Forget((abs(x) >= 0,)), (SHOWN,))))
    proof = Proof(Opening(()), (Proof(Have(abs(x) >= 0), (SHOWN, cases)),))
    shown = [
        (level, step.method, step.goal) for level, step in outline(proved(Theorem(statement, proof)).proof)
    ]
    assert shown == [
        (0, "have", "x^2 >= 0"),
        (1, "cases", "if abs(x) >= 0, then x^2 >= 0"),
        (2, "intervals", "if x > 0, then x^2 >= 0"),
        (2, "intervals", "if x <= 0, then x^2 >= 0"),
    ]


def test_definedness_comes_last_and_is_no_part_of_the_idea():
    condition = Step("cover", "x != 0", lemmas=("triangle",))
    proof = Step("statement", "goal", steps=(condition, Step("cases", "goal", lemmas=("bernoulli",))))
    assert [(level, step.method) for level, step in outline(proof)] == [
        (0, "cases"),
        (0, "statement"),
        (1, "cover"),
    ]
    assert idea(proof) == ["By ", "cases", ", from ", LemmaRef("bernoulli"), "."]
