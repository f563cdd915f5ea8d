"""Labels, headers and triangles, through the scenario that names the file."""

import re
from pathlib import Path

import numpy as np
import pytest

from boundcheck.studies.sgd.numerics.exact import exact_forgetting
from boundcheck.studies.sgd.scenarios.reader import load_scenario, read_scenario
from boundcheck.support.errors import InputError

SAVED = Path(__file__).parents[3] / "data" / "scenarios"
ROWS = [[0.5, -1.25, 0.75], [1.5, 0.25, -0.5], [-0.75, 1.0, 0.25], [0.25, 0.5, 1.5]]
H = [[4, 1, -0.5], [1, 3, 0.25], [-0.5, 0.25, 2]]


def table(header=None, before=None, after=None):
    """ROWS as CSV. `before` and `after` hold a further cell for each row, with spaces between them."""
    margins = [[[cell] for cell in side.split()] if side else [[]] * len(ROWS) for side in (before, after)]
    lines = [
        ",".join([*left, *map(str, row), *right]) for row, left, right in zip(ROWS, *margins, strict=True)
    ]
    return "\n".join([header, *lines] if header else lines)


@pytest.fixture
def read(tmp_path):
    def read(content, entry='data = "x.csv"', top=""):
        (tmp_path / "x.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        (tmp_path / "s.toml").write_text(f"eta = 0.01\nN = 5\nw_star = 1\n{top}\n[[task]]\n{entry}")
        return read_scenario(tmp_path / "s.toml")

    return read


def rows_of(file):
    return file.scenario.tasks[0].data.tolist()


@pytest.mark.parametrize(
    ("name", "excess"),
    [("badly-scaled", 0.5), ("timestamps", 17 / 24), ("five-digits", 0.06263), ("lower-triangle", 0.248448)],
)
def test_saved_scenarios_have_their_values(name, excess):
    assert exact_forgetting(load_scenario(SAVED / f"{name}.toml")).excess == pytest.approx(excess, abs=1e-6)


@pytest.mark.parametrize("name", ["gas-header", "sodium-header", "r-rows"])
def test_saved_tables_have_their_rows(name):
    assert rows_of(read_scenario(SAVED / f"{name}.toml")) == ROWS


def test_a_decimal_comma_between_spaces_separates_nothing(read):
    assert rows_of(read("aa -0,90\nab 7,24\nac 7,63\nad -4,14\nae 3,21")) == [
        [-0.9],
        [7.24],
        [7.63],
        [-4.14],
        [3.21],
    ]


def test_a_table_that_pandas_saved_twice_loses_both_indices():
    expected = np.loadtxt(SAVED / "pandas-twice.csv", delimiter=",", skiprows=1)[:, 2:]
    assert rows_of(read_scenario(SAVED / "pandas-twice.toml")) == expected.tolist()


@pytest.mark.parametrize(
    ("name", "message"), [("indefinite", "eigenvalue -4"), ("year-header", "line 1 is ambiguous: 2019, 2020")]
)
def test_saved_scenarios_that_are_refused(name, message):
    with pytest.raises(InputError, match=message):
        load_scenario(SAVED / f"{name}.toml")


@pytest.mark.parametrize(
    "content",
    [
        *(table(f"{name},b,c") for name in ("no", "I", "index", "ID", "row", "time", "NA", "None", "inf")),
        table("RI,NA,MG"),
        table("2024-01-01,02/01/2024,3.1.2024"),
        table("µg/m³,°C,größe").encode("cp1252"),
        table("date,a,b,c", "01/02/2024 02/02/2024 03/02/2024 04/02/2024"),
        table("date,a,b,c", "01.02.2024 02.02.2024 03.02.2024 04.02.2024").replace(",", ";"),
        table("No.,a,b,c", "1 2 3 4"),
        table("id,a,b,c", "17 A4 9 B2"),
        table("id,name,a,b,c", "7,Ann 3,Bo 9,Cy 4,Di"),
        table("country,a,b,c", "FR NA DE US"),
        table(",2019,2020,2021", "0 1 2 3"),
        table("a,b,c", '"9" "2" "7" "5"'),
    ],
)
def test_what_has_one_reading_is_read(read, content):
    assert rows_of(read(content)) == ROWS


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (table(None, "51 52 53 54"), "the first column"),
        (table(None, "907 12 455 38"), "the first column"),
        (table("patient_id,a,b,c", "7 7 3 9"), "'patient_id'"),
        (table("a,b,c,userId", None, "7 7 3 9"), "'userId'"),
        (table("NO,a,b,c", "12 7 30 9"), "'NO'"),
        (table("Jahr,a,b,c", "2001 2002 2003 2004"), "'Jahr'"),
        (table("when,a,b,c", "20240301 20240105 20240105 20231231"), "'when'"),
        (table("when,a,b,c", "1/2024 2/2024 3/2024 4/2024"), "'when'"),
        (table("time (s),a,b,c", "0.0 0.1 0.2 0.3"), "'time (s)'"),
        (table("zip,a,b,c", "02139 94305 02139 10027"), "'zip'"),
        (table(",X,a,b,c", "1,1 2,2 3,3 4,4"), "column 2 ('X')"),
        (table("a,b,c,species", None, "cat dog cat cat"), "'species'"),
        (table("a,b,c,target", None, "0 1 1 0"), "'target'"),
        (table("when,a,b,c", "202403 202401 202401 202312"), "'when'"),
        (table("when,a,b,c", "2024.03 2024.01 2024.01 2023.12"), "'when'"),
        (table("customer,a,b,c", "10153 31722 20519 10153"), "'customer'"),
        (table("a,b,c", "17 17 4 4"), "one name too few"),
        (table("mass,a,b,c", "1.5D+00 2.5D-01 1.0D+00 3.0D+00"), "'mass'"),
        (table("2019,2020,2021"), "line 1"),
        (table("1,2,3"), "line 1"),
        (table("400.5,410.5,425.5"), "line 1"),
        (table("7157,672,1956"), "line 1"),
        (table("age,2019,2020"), "line 1"),
        ("Sales\n" + table("2021,2020,2019"), "line 2"),
        (table("country,2019,2020,2021", "FR IT DE US"), "line 1"),
    ],
)
def test_a_doubt_is_named_and_the_line_that_it_offers_settles_it(read, content, named):
    with pytest.raises(InputError, match=re.escape(named)) as refusal:
        read(content)
    assert rows_of(read(content, re.search(r"write (data = .*)", str(refusal.value))[1])) == ROWS


@pytest.mark.parametrize("labels", [["0"], ["1"], ["2019"], ["17", "42"]])
def test_an_index_before_one_or_two_rows_is_a_doubt(read, labels):
    content = "\n".join(f"{label},0.5,1.5" for label in labels)
    with pytest.raises(InputError, match="first column is ambiguous"):
        read(content)
    assert rows_of(read(content, top="d = 3"))[0] == [int(labels[0]), 0.5, 1.5]


@pytest.mark.parametrize("content", ["year,a,b\n2020,0.5,1.5", "patient_id,a,b\n7,0.5,1.5", "a,b\n7,0.5,1.5"])
def test_a_vector_in_one_row_may_have_a_label(read, content):
    with pytest.raises(InputError, match=r"first column.* is ambiguous"):
        read(content, 'eigenvalues = "x.csv"')
    assert read(content, 'eigenvalues = "x.csv"', "d = 2").scenario.tasks[0].eigenvalues.tolist() == [
        0.5,
        1.5,
    ]


@pytest.mark.parametrize("heading", ["", "x\n"])
def test_the_dimension_tells_decimal_commas_from_two_columns(read, heading):
    content = heading + "1,5\n-0,25\n7,75"
    with pytest.raises(InputError, match="decimal commas; set d = 2"):
        read(content)
    assert rows_of(read(content, top="d = 1")) == [[1.5], [-0.25], [7.75]]
    assert rows_of(read(content, top="d = 2")) == [[1, 5], [0, 25], [7, 75]]


def test_a_header_tells_whether_commas_separate(read):
    assert rows_of(read("a,b\n1,5\n7,75\n3,2")) == [[1, 5], [7, 75], [3, 2]]
    assert rows_of(read("id,b\n4,5\n7,75\n3,2", top="d = 1")) == [[5], [75], [2]]
    with pytest.raises(InputError, match="decimal commas; set d = 4"):
        read("a,b\n1,5,2,5\n7,75,3,25")


def test_a_label_that_starts_like_a_comment_costs_no_row(read):
    with pytest.raises(InputError, match="line 3 is ambiguous: it could be a comment"):
        read(table("name,a,b,c", "Ann #7 Cy Di"))
    assert rows_of(read(table("name,a,b,c", 'Ann "#7" Cy Di'))) == ROWS
    assert rows_of(read(table("a,b,c") + "\n#7,1,2")) == ROWS


def test_a_first_row_of_question_marks_is_no_heading(read):
    with pytest.raises(InputError, match="line 2, value 1 is '\\?'"):
        read("a,b\n?,?\n0.5,1.5")


def test_the_scenario_may_keep_what_looks_like_labels(read):
    assert rows_of(read(table("2019,2020,2021"), 'data = { file = "x.csv", header = false }'))[1:] == ROWS
    numbered = table("id,a,b,c", "1 2 3 4")
    assert rows_of(read(numbered, 'data = { file = "x.csv", labels = [] }'))[1] == [2, *ROWS[1]]
    assert rows_of(read(numbered, 'data = { file = "x.csv", labels = ["id", 4] }'))[1] == ROWS[1][:2]


def test_the_dimension_settles_a_doubt_with_a_note(read):
    content = table("year,a,b,c", "2001 2001 2002 2002")
    without, kept = read(content, top="d = 3"), read(content, top="d = 4")
    assert (rows_of(without), rows_of(kept)[0]) == (ROWS, [2001, *ROWS[0]])
    assert "('year') is read as row labels" in without.notes[0]
    assert "('year') is read as a feature" in kept.notes[0]


def test_saying_that_there_is_a_header_costs_no_row(read):
    for content in (table("a,b,c"), table("first thing,b,c").replace(",", " ")):
        assert rows_of(read(content, 'data = { file = "x.csv", header = true }')) == ROWS


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{ header = true }", "needs a file"),
        ('{ file = "x.csv", label = [1] }', "did you mean 'labels'"),
        ('{ file = "x.csv", header = 1 }', "true or false"),
        ('{ file = "x.csv", labels = "aa" }', "must list columns"),
        ('{ file = "x.csv", labels = ["A"] }', "no column 'A'; did you mean 'a'"),
        ('{ file = "x.csv", labels = [0] }', "numbered from 1 to 3"),
        ('{ file = "x.csv", labels = [1, 2, 3] }', "no column of numbers"),
        ('{ file = "x.npy", header = true }', "neither header nor labels"),
    ],
)
def test_mistakes_in_describing_a_file(read, entry, message):
    with pytest.raises(InputError, match=message):
        read(table("a,b,c"), f"data = {entry}")


@pytest.mark.parametrize(
    "content",
    [
        "4\n1 3\n-0.5 0.25 2",
        "4,1,-0.5\n,3,0.25\n,,2",
        "4 1 -0.5\n  3 0.25\n    2",
        ";a;b;c\na;4;1;-0,5\nb;;3;0,25\nc;;;2",
        '"","a","b","c"\n"a",4,NA,NA\n"b",1,3,NA\n"c",-0.5,0.25,2',
        ",0,1,2\n0,4,,\n1,1,3,\n2,-0.5,0.25,2",
        "2019,2020,2021\n4,1,-0.5\n1,3,0.25\n-0.5,0.25,2",
        "year,2019,2020,2021\n2019,4,1,-0.5\n2020,1,3,0.25\n2021,-0.5,0.25,2",
        "NO,Na,time\n4,1,-0.5\n1,3,0.25\n-0.5,0.25,2",
    ],
)
def test_covariances_as_people_save_them(read, content):
    np.testing.assert_allclose(read(content, 'covariance = "x.csv"').scenario.tasks[0].covariance, H)


@pytest.mark.parametrize("form", ["%.5g", "%.4e", "%.6f"])
def test_a_rounded_singular_covariance_is_read_with_a_note(read, form):
    rows = np.random.default_rng(0).standard_normal((3, 8)) * np.geomspace(0.1, 3, 8)
    file = read("\n".join(",".join(form % x for x in row) for row in rows.T @ rows), 'covariance = "x.csv"')
    np.testing.assert_allclose(file.scenario.tasks[0].covariance, rows.T @ rows, rtol=1e-3, atol=1e-4)
    assert "rounding" in file.notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("4,0,0\n1,3,0\n-0.5,0.25,2", "only its lower triangle"),
        ("0.33,0.67\n0.67,1.33", "save it with more digits"),
        ("4,1,-0.5\n1,3\n-0.5,0.25,2", "ragged: line 2"),
    ],
)
def test_a_covariance_that_cannot_be_read_names_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content, 'covariance = "x.csv"')


def test_rows_past_those_that_show_the_layout_are_held_to_it(read):
    lines = ["1;2"] * 12_000
    assert rows_of(read("\n".join([*lines, "0,5;1.200,5"])))[-1] == [0.5, 1200.5]
    with pytest.raises(InputError, match="line 12001, value 2 is 'x'"):
        read("\n".join([*lines, "1;x", *lines[:30]]))
