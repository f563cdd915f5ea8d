from tests.kernel.reference import PAGE, page


def test_the_docs_show_every_rule_and_lemma():
    assert PAGE.read_text(encoding="utf-8") == page(), "run python -m tests.kernel.reference"
