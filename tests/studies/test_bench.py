import numpy as np
import pytest

from tests.studies.benches import bench_in, interrupt_after


def squares(bench, numbers):
    """The squares, and which of them had to be computed."""
    computed = []

    def square(number):
        computed.append(number)
        return {"square": np.array(number**2)}

    return [int(result["square"]) for result in bench.compute(square, numbers)], computed


def test_an_interrupted_run_resumes_and_other_settings_do_not_share_its_results(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        squares(bench_in(tmp_path, progress=interrupt_after(2)), [1, 2, 3])
    assert squares(bench_in(tmp_path), [4, 1, 2, 3]) == ([16, 1, 4, 9], [4, 3])


def test_a_fresh_run_ignores_checkpoints(tmp_path):
    squares(bench_in(tmp_path), [5])
    assert squares(bench_in(tmp_path, fresh=True), [5]) == ([25], [5])


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-30], lambda data: data.replace(b"\x19\0\0", b"\x1a\0\0")]
)
def test_a_damaged_checkpoint_is_computed_again(tmp_path, damage):
    squares(bench_in(tmp_path), [5])
    (file,) = tmp_path.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert squares(bench_in(tmp_path), [5]) == ([25], [5])


def test_workers_return_results_in_the_order_asked(tmp_path):
    assert squares(bench_in(tmp_path, jobs=2), [3, 1, 2])[0] == [9, 1, 4]
