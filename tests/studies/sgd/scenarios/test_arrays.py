import pickle

import numpy as np
import pytest

from boundcheck.studies.sgd.scenarios.arrays import read_array
from boundcheck.support.errors import InputError

MATRIX = [[2.5, -1], [-1, 1200.25]]


def read(tmp_path, content, shape, d=None):
    path = tmp_path / "m.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_array(path, shape, d=d).values.tolist()


@pytest.mark.parametrize("shape", ["square", "rows"])
@pytest.mark.parametrize(
    "content",
    [
        "2.5,-1\n-1,1200.25",
        "\ufeffa,b\r\n2.5,-1\r\n\r\n-1,1200.25\r\n,\r\n",
        "a\tb\n2.5\t-1\n-1\t1200.25\n".encode("utf-16"),
        "My covariance, 2024 run, final\n\na,b\n2.5,-1\n-1,1200.25\n",
        "Run 3,,\n,a,b\na,2.5,-1\nb,-1,1200.25\n",
        "Run 3\n2.5,-1\n-1,1200.25\n",
        ",0,1\n0,2.5,-1\n1,-1,1200.25\n",
        "id,a,b\n17,2.5,-1\n4,-1,1200.25\n",
        "1,2.5,-1\n2,-1,1200.25\n",
        '"V1" "V2"\n"1" 2.5 -1\n"2" -1 1200.25\n',
        "sep=;\na;b\n2,5;−1\n-1;1.200,25\n",
        '"2,5",-1\n-1,"1200,25"\n',
        '2.5,-1\n-1,"1,200.25"\n',
        "2,5 -1,0\n-1,0 1200,25\n",
        "# saved by numpy\n  2.5e+00  -1.0e+00\n -1.0e+00   1.20025e+03\n",
        "```csv\n2.5,-1\n-1,1200.25\n```\n",
        "5/2, -1,\n-1, 1200.25,\n",
        ";;\n;2,5;-1\n;-1;1200,25\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, content, shape):
    assert read(tmp_path, content, shape, d=2) == MATRIX


@pytest.mark.parametrize(
    "content",
    [
        "0.5\n2\n",
        "0.5,2\n",
        "w\n0.5\n2\n",
        ",0\n0,0.5\n1,2\n",
        "0\n0.5\n2\n",
        "i;w\n1;0,5\n2;2\n",
        "w\n0,5\n2\n",
    ],
)
def test_vectors(tmp_path, content):
    assert read(tmp_path, content, "vector", d=2) == [0.5, 2]


def test_the_size_settles_whether_a_margin_holds_labels(tmp_path):
    assert read(tmp_path, "0,1\n2.5,-1\n-1,1200.25\n", "square") == MATRIX
    assert read(tmp_path, "1,5\n2,7\n", "rows", d=2) == [[1, 5], [2, 7]]
    assert read(tmp_path, "1,5\n2,7\n", "square") == [[1, 5], [2, 7]]
    assert read(tmp_path, "0\n0.5\n2\n", "vector", d=3) == [0, 0.5, 2]
    assert read(tmp_path, "0,5\n1,25\n2,5\n", "rows", d=2) == [[0, 5], [1, 25], [2, 5]]


@pytest.mark.parametrize(
    ("content", "shape", "message"),
    [
        ("", "rows", "no row of numbers"),
        ("a,b\n", "rows", "no row of numbers"),
        ("5,2\n3\n", "rows", "ragged: line 2 has 1"),
        ("5\n3,4\n5,6\n", "rows", "ragged: line 2 has 2"),
        ("NaN,NaN\n3,4\n", "rows", "line 1, value 1 is 'NaN'"),
        ("oops,2\n3,4\n", "rows", "line 1, value 1 is 'oops'"),
        ("#DIV/0!,2\n3,4\n", "rows", "line 1, value 1 is '#DIV/0!'"),
        ("5,,2\n3,4,5\n", "rows", "line 1, value 2 is empty"),
        ("a,b,c\n5,2,\n3,4,\n", "rows", "column 'c' has no values"),
        ("a,b,c\n,5,2\n,3,4\n", "rows", "column 'a' has no values"),
        ("5,1e999\n", "rows", "not a finite number"),
        ("1,234;5\n6;7\n", "rows", "'1,234' on line 1 is ambiguous"),
        ("1,5;5\n6;7.5\n", "rows", "mixes decimal points and decimal commas"),
        ("1,5.5\n2,7.5\n", "rows", "first column is ambiguous"),
        ("0,1\n5.5,2\n", "rows", "line 1 is ambiguous"),
        ("0,5\n1,25\n", "vector", "row numbers or decimal commas"),
        ("5.5,2\n3,4\n", "vector", "not one row or column"),
        ("a,5,2\nb,3,4\nTotal,8,6\n", "rows", "line 3 looks like a summary"),
        (b"\xff\x00\x93", "rows", "not UTF-8"),
    ],
)
def test_bad_tables_name_the_file_and_the_cause(tmp_path, content, shape, message):
    with pytest.raises(InputError, match=rf"m\.csv.*{message}"):
        read(tmp_path, content, shape)


@pytest.mark.parametrize("array", [np.float32(MATRIX), np.asfortranarray(MATRIX), np.array(MATRIX, ">f8")])
def test_npy(tmp_path, array):
    np.save(tmp_path / "m.npy", array)
    assert read_array(tmp_path / "m.npy", "square").values.tolist() == MATRIX


def header_only(shape):
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    return lambda file: np.lib.format.write_array_header_1_0(file, header)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda file: np.save(file, np.array([{}], dtype=object)), "pickled"),
        (lambda file: pickle.dump(MATRIX, file), "pickle is never loaded"),
        (lambda file: np.save(file, np.array([1j])), "not real numbers"),
        (header_only((10**6, 10**6)), "memory limit"),
        (header_only((2, 2)), "not a whole"),
        (lambda file: file.write(b"\x93NUMPY\x01\x00\x02\x00{\n"), "not a whole"),
        (lambda file: [np.save(file, MATRIX) for _ in range(2)], "goes on past its array"),
        (lambda file: None, "not a whole"),
    ],
)
def test_bad_npy(tmp_path, write, message):
    with (tmp_path / "m.npy").open("wb") as file:
        write(file)
    with pytest.raises(InputError, match=rf"m\.npy.*{message}"):
        read_array(tmp_path / "m.npy", "square")


def test_a_line_with_a_number_is_never_passed_over_in_silence(tmp_path):
    (tmp_path / "w.csv").write_text("w1\n~0.5\n2\n3\n")
    values, _, notes = read_array(tmp_path / "w.csv", "vector")
    assert (values.tolist(), notes) == ([2, 3], [f"{tmp_path / 'w.csv'}: line 2 is read as a heading"])


def test_no_damage_to_a_npy_header_escapes_as_another_error(tmp_path):
    path, generator = tmp_path / "m.npy", np.random.default_rng(0)
    np.save(path, MATRIX)
    whole = path.read_bytes()
    damaged = [whole.replace(b"'<f8'", descr) for descr in (b"()   ", b"[()] ", b"{}   ", b"'2f8'")]
    damaged += [whole.replace(b"(2, 2), }    ", shape) for shape in (b"(-2, -2), }  ", b"(True, 4), } ")]
    for place, byte in zip(generator.integers(6, 70, 300), generator.integers(256, size=300), strict=True):
        damaged.append(whole[:place] + bytes([byte]) + whole[place + 1 :])
    refusals = []
    for content in damaged:
        path.write_bytes(content)
        try:
            assert read_array(path, "square").values.shape == (2, 2)
        except InputError as error:
            refusals.append(str(error))
    assert len(refusals) > 250
    assert all(refusal.startswith(f"{path}: ") for refusal in refusals)


@pytest.mark.parametrize(
    "title", ["Lengths, in cm", "Lengths, 2024", "Lengths, in cm\nlength", "Lengths,cm\nx"]
)
@pytest.mark.parametrize(("shape", "d"), [("rows", 1), ("vector", 3), ("vector", None)])
def test_a_comma_in_a_title_does_not_split_decimal_commas(tmp_path, title, shape, d):
    assert np.ravel(read(tmp_path, f"{title}\n3,5\n4,25\n9,5\n", shape, d)).tolist() == [3.5, 4.25, 9.5]


@pytest.mark.parametrize(
    ("content", "shape", "d", "message"),
    [
        ("Lengths, in cm\n3,5\n7,25\n4,5\n", "rows", None, "line 2 .*decimal commas"),
        ("Eigenvalues, sorted\n0,5\n1,25\n2,5\n", "vector", 3, "row numbers or decimal commas"),
        ("Sample, weighed dry\n3,5\n7,25\n4,5\n", "rows", 1, "line 1 .*two columns, or be a title"),
    ],
)
def test_a_title_does_not_decide_what_a_comma_means(tmp_path, content, shape, d, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, shape, d)


def test_names_with_a_space_between_them_are_still_a_header(tmp_path):
    assert read(tmp_path, "x, y\n3,5\n7,2\n", "rows", d=2) == [[3, 5], [7, 2]]
    assert read(tmp_path, "x, y\n3, 5\n7, 2\n", "rows") == [[3, 5], [7, 2]]
