from boundcheck.claims.graph import Diagnosis, ProofGraph, Standing
from tests.report.samples import paper, reasoning, step


def test_a_false_theorem_is_traced_to_the_first_step_that_fails():
    graph = ProofGraph(paper().results)
    assert graph.theorems == ["false-theorem", "true-theorem"]
    assert graph.diagnosis(graph.proof("false-theorem")) == Diagnosis(
        root_causes=("slip",),
        broken_reasoning=(),
        inherited=("next", "false-theorem"),
        unplaced=(),
        stand_without_proof=(),
        undecided=(),
        repairs=("slip-mended", "mended-theorem"),
    )


def test_a_true_step_that_does_not_follow_breaks_the_proof():
    graph = ProofGraph(paper().results)
    diagnosis = graph.diagnosis(graph.proof("true-theorem"))
    assert (diagnosis.root_causes, diagnosis.broken_reasoning) == (("leap",), ("leap/inference",))
    assert diagnosis.stand_without_proof == ("leap", "true-theorem")


def test_a_step_that_fails_after_a_true_one_is_a_new_root_cause():
    graph = ProofGraph(
        [step("a", "ill-posed"), step("b", "proved", uses=["a"]), step("c", "refuted", uses=["b"])]
    )
    assert graph.standing == {"a": Standing.ROOT_CAUSE, "b": Standing.UNSUPPORTED, "c": Standing.ROOT_CAUSE}


def test_no_blame_is_placed_while_a_premise_is_undecided_or_unchecked():
    graph = ProofGraph(
        [step("a", "undecided"), step("b", "refuted", uses=["a"]), step("c", "refuted", uses=["absent"])]
    )
    diagnosis = graph.diagnosis(graph.steps)
    assert (diagnosis.root_causes, diagnosis.inherited) == ((), ())
    assert (diagnosis.unplaced, diagnosis.undecided) == (("b", "c"), ("a",))


def test_only_reasoning_that_assumes_its_premises_is_blamed_when_they_fail():
    graph = ProofGraph(
        [
            step("a", "refuted"),
            step("inferred", "refuted", follows_from=["a"]),
            reasoning("inferred", "inference", "refuted"),
            step("inductive", "refuted", uses=["a"]),
            reasoning("inductive", "step", "refuted"),
        ]
    )
    assert graph.standing["inferred"] == Standing.ROOT_CAUSE
    assert graph.standing["inductive"] == Standing.INHERITS


def test_without_marks_the_theorems_are_what_nothing_uses_but_not_repairs():
    results = [step("b", "refuted", uses=["a"]), step("a", "proved"), step("b2", "refuted", repairs="b")]
    graph = ProofGraph(results)
    assert graph.theorems == ["b"]
    assert graph.proof("b") == ["a", "b"]
    assert graph.diagnosis(graph.steps).repairs == ()


def test_reasoning_checked_alone_is_a_step_of_its_own():
    assert ProofGraph([reasoning("a", "step", "refuted")]).theorems == ["a/step"]
