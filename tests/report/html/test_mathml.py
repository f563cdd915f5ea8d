from boundcheck.report.html.mathml import mathml


def test_a_template_cannot_bring_markup():
    written = mathml(r"\href{javascript:x}{a} \text{<script>} \style{color:red}{b}")
    assert "&lt;script&gt;" in written
    assert not any(markup in written for markup in ("<script", "href", "style"))


def test_bold_letters_are_unicode_since_browsers_ignore_the_variant():
    assert all(letter in mathml(r"\boldsymbol{\beta} \boldsymbol{\Gamma} \mathbf{ab}") for letter in "𝜷𝚪𝐚𝐛")


def test_a_line_can_break_at_terms_and_relations_outside_brackets():
    assert mathml(r"-a + (b - c) \le d").count("<span>") == 3


def test_what_cannot_be_converted_is_shown_as_text():
    assert mathml(r"\left( <b>") == r"<code>\left( &lt;b&gt;</code>"
