from boundcheck import claim
from boundcheck.claims.graph import ProofGraph
from boundcheck.claims.result import Result
from boundcheck.report.causes import Causes
from boundcheck.report.spans import Formula, Ref
from tests.report.samples import finding


def using(name, verdict, phi="x^2", **options):
    stated = claim(name, "Phi <= c", vars={"x": "real"}, let={"Phi": phi, "c": "2*x"}, **options)
    return Result(stated, {"as written": finding(verdict, stated.default)})


def named(cause, *results):
    line = Causes(ProofGraph(results)).shared_definition(cause)
    return [
        span.text if isinstance(span, Formula) else span.id
        for span in line
        if isinstance(span, Formula | Ref)
    ]


FAILING = using("a", "refuted"), using("b", "refuted", uses=["a"]), using("c", "refuted", uses=["b"])


def test_the_definition_that_a_repair_changes_is_named_with_its_heirs():
    assert named("a", *FAILING, using("mended", "proved", "x", repairs="a")) == ["Phi", "b", "c"]
    assert named("b", *FAILING) == []


def test_a_definition_that_the_repair_keeps_is_not_blamed():
    assert named("a", *FAILING, using("mended", "proved", repairs="a")) == []


def test_root_causes_that_share_a_definition_name_it_unless_it_stands_elsewhere():
    causes = using("a", "refuted"), using("b", "refuted")
    assert named("b", *causes, using("other", "tested", "x")) == []
    assert named("b", *causes) == ["Phi", "a"]
