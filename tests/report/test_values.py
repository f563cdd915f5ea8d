import pytest

from boundcheck.report.spans import Formula, Value
from boundcheck.report.values import value_latex, value_text


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("-3/7", r"x = -\frac{3}{7}"),
        ("≈1.5e-12", r"x \approx 1.5 \times 10^{-12}"),
        ("≈0.15 ± 0.016", r"x \approx 0.15 \pm 0.016"),
        (["1/2", "≈0.3"], r"x \approx \left(1/2, 0.3\right)"),
    ],
)
def test_a_value_is_typeset_whole(value, expected):
    assert value_latex(Value(Formula("x", "x"), value)) == expected


def test_a_long_vector_keeps_its_ends():
    assert value_text(Value(Formula("x"), list(map(str, range(100))))) == "x = [0, 1, 2, 3, 4, 5, …, 98, 99]"
