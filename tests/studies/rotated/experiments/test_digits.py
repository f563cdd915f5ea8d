import gzip

import numpy as np
import pytest

from boundcheck.studies.rotated.experiments import digits
from boundcheck.support.errors import InputError
from tests.studies.rotated.experiments.idx_files import idx, write_digits

LABELS, IMAGES = "t10k-labels-idx1-ubyte", "t10k-images-idx3-ubyte"


@pytest.mark.parametrize("zipped", [False, True])
def test_idx_files_are_read(tmp_path, zipped):
    read = digits.read_digits(write_digits(tmp_path, count=12, zipped=zipped))
    assert read.train.images.shape == (12, 16)
    assert read.test.labels.tolist() == read.test.images.argmax(axis=1).tolist() == [*range(10), 0, 1]
    assert "12 to train" in read.describe()


def test_the_fingerprint_follows_the_content_and_not_the_name(tmp_path):
    before = digits.read_digits(write_digits(tmp_path)).fingerprint()
    dotted = (tmp_path / LABELS).rename(tmp_path / "t10k-labels.idx1-ubyte")
    assert digits.read_digits(tmp_path).fingerprint() == before
    dotted.write_bytes(idx([0] * 40))
    assert digits.read_digits(tmp_path).fingerprint() != before


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (LABELS, b"", "not a 1-dimensional IDX file"),
        (IMAGES, b"<html>404 Not Found</html>", "not a 3-dimensional IDX file"),
        (LABELS, idx([1] * 40)[:-1], "promises 40 bytes of data, but it has 39"),
        (LABELS, idx([]), "holds no data"),
        (LABELS, idx([1] * 39), "39 labels for 40 images"),
        (LABELS, idx([1] * 39 + [12]), "label 40 is 12, not a digit"),
        (LABELS, gzip.compress(idx([1] * 40), mtime=0)[:-9], "damaged or incomplete gzip"),
        (IMAGES, idx(np.zeros((40, 3, 3))), "test images have 9"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    (write_digits(tmp_path) / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        digits.read_digits(tmp_path)


def test_what_is_missing_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere: is not a folder"):
        digits.read_digits(tmp_path / "nowhere")
    with pytest.raises(InputError, match="has no file train-images-idx3-ubyte"):
        digits.read_digits(tmp_path)


def test_the_size_limit_applies_after_unzipping(tmp_path, monkeypatch):
    monkeypatch.setattr(digits, "MAX_IDX_BYTES", 500)
    with pytest.raises(InputError, match="larger than the limit"):
        digits.read_digits(write_digits(tmp_path, zipped=True))


def test_the_sample_is_split_evenly_and_without_overlap():
    pytest.importorskip("mlxtend")
    sample = digits.sample_digits()
    assert np.bincount(sample.train.labels).tolist() == [400] * 10
    assert np.bincount(sample.test.labels).tolist() == [100] * 10
    assert set(map(bytes, sample.train.images)).isdisjoint(map(bytes, sample.test.images))
