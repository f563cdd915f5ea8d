import random
from itertools import combinations

from boundcheck.claims.graph import ProofGraph
from boundcheck.report.html.layout import draw, panels
from tests.report.samples import paper


def test_a_hundred_steps_fit_the_page_without_overlap():
    generator, names = random.Random(0), [f"lemma-{number}" for number in range(100)]
    premises = {
        name: generator.sample(names[max(0, at - 25) : at], min(at, 2)) for at, name in enumerate(names)
    }
    drawing = draw(premises)
    boxes = {box.id: box for box in drawing.boxes}
    assert drawing.width <= 1120
    assert len(drawing.edges) == sum(map(len, premises.values()))
    assert all(boxes[edge.premise].top < boxes[edge.user].top for edge in drawing.edges)
    assert all(box.width / 2 <= box.x <= drawing.width - box.width / 2 for box in drawing.boxes)
    for a, b in combinations(drawing.boxes, 2):
        assert a.row != b.row or abs(a.x - b.x) > (a.width + b.width) / 2


def test_many_premises_of_one_step_take_several_rows():
    names = [f"lemma-{number}" for number in range(60)]
    assert draw({**dict.fromkeys(names, ()), "theorem": names}).width <= 1400


def test_each_theorem_has_its_own_drawing_and_other_chains_follow():
    drawn = [
        (name, {box.id for box in drawing.boxes}) for name, drawing in panels(ProofGraph(paper().results))
    ]
    assert drawn == [
        ("false-theorem", {"basic", "slip", "next", "false-theorem"}),
        ("true-theorem", {"basic", "leap", "true-theorem"}),
        (None, {"slip-mended", "mended-theorem"}),
    ]
