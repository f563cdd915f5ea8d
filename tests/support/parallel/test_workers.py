import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from boundcheck.support.errors import InputError
from boundcheck.support.parallel import Lost, Workers, WorkLost, gather, spread
from tests.support.parallel import helpers


@pytest.fixture(scope="module")
def workers():
    with Workers(2) as workers:
        yield workers


def pid(_):
    return os.getpid()


@pytest.mark.parametrize("items", [[], [3], range(40)])
def test_results_come_in_the_order_of_the_items(workers, items):
    assert gather(lambda x: x * x, iter(items), workers) == [x * x for x in items]


def test_a_slow_item_holds_up_neither_results_nor_other_items(workers, tmp_path):
    def wait_if_first(item):
        helpers.wait_until(lambda: item or (tmp_path / "go").exists())

    outcomes = spread(wait_if_first, range(4), workers)
    assert [next(outcomes)[0] for _ in range(3)] == [1, 2, 3]
    (tmp_path / "go").touch()
    assert list(outcomes) == [(0, None)]


def test_only_unsupervised_serial_work_runs_here(workers):
    assert gather(pid, range(2), Workers(1)) == [os.getpid()] * 2
    assert gather(pid, range(1), workers) == [os.getpid()]
    assert gather(pid, range(1), workers, limit=60) != [os.getpid()]


def test_processes_are_reused_until_closed():
    with Workers(1) as workers:
        workers.warm("wave", "no_such_module")
        assert gather(lambda name: name in sys.modules, ["wave"], workers, limit=60) == [True]
        (only,) = {each for _ in range(2) for each in gather(lambda _: os.getpid(), "ab", workers, limit=60)}
    assert helpers.ended(only)


def test_blas_has_one_thread_whatever_the_environment_says(monkeypatch):
    def threads(_):
        import numpy  # noqa: F401
        import threadpoolctl

        return max((library["num_threads"] for library in threadpoolctl.threadpool_info()), default=1)

    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    threads(None)
    assert gather(threads, [0], Workers(1)) == gather(threads, [0], Workers(1), limit=60) == [1]


def test_a_time_limit_kills_the_item_and_its_children_without_a_retry(workers, tmp_path):
    def work(item):
        if item == 0 and helpers.first_time(tmp_path / "attempts"):
            helpers.hang_with_a_child(tmp_path / "pids")
        return item

    outcomes = dict(spread(work, range(3), workers, limit=2))
    assert outcomes == {0: Lost("time", "it passed the time limit of 2 s"), 1: 1, 2: 2}
    helpers.wait_for_the_end_of(tmp_path / "pids")


def test_loading_an_item_is_not_on_its_clock(workers):
    class SlowToLoad:
        def __reduce__(self):
            return time.sleep, (1.2,)

    assert gather(repr, [SlowToLoad()], workers, limit=1) == ["None"]


def test_a_killed_worker_costs_a_retry(workers, tmp_path):
    assert gather(helpers.die_once, [tmp_path / "a", tmp_path / "b"], workers) == ["survived"] * 2


def test_an_item_that_crashes_twice_is_lost(workers, tmp_path):
    def crash(item):
        if item:
            helpers.first_time(tmp_path / "attempts")
            os._exit(7)

    outcomes = dict(spread(crash, [0, 1, 0], workers))
    assert outcomes == {0: None, 1: Lost("crash", "its process died (exit status 7)"), 2: None}
    assert (tmp_path / "attempts").read_text() == "xx"
    with pytest.raises(WorkLost, match="part 2 of 2 was lost: its process died"):
        gather(crash, [0, 1], workers)


def test_a_worker_that_died_while_idle_is_replaced(workers):
    (before,) = gather(lambda _: os.getpid(), [0], workers, limit=60)
    psutil.Process(before).kill()
    assert gather(abs, [-1, -2], workers) == [1, 2]


def test_the_memory_cap_counts_children():
    def hold(megabytes):
        code = f"import time; held = b'x' * {megabytes} * 10**6; time.sleep({megabytes / 5})"
        return subprocess.call([sys.executable, "-S", "-c", code])

    outcomes = dict(spread(hold, [150, 1], Workers(1, memory=10**8)))
    assert outcomes == {0: Lost("memory", "it passed the memory limit of 100 MB"), 1: 0}


def test_an_exception_arrives_intact_and_stops_the_other_items(workers, tmp_path):
    def work(item):
        if item:
            helpers.hang_with_a_child(tmp_path / "pids")
        helpers.wait_until((tmp_path / "pids").exists)
        raise InputError("a.toml: no claims")

    with pytest.raises(InputError) as caught:
        gather(work, [0, 1], workers)
    assert str(caught.value) == "a.toml: no claims"
    assert "in work" in caught.value.__notes__[0]
    helpers.wait_for_the_end_of(tmp_path / "pids")


def test_what_does_not_pickle_is_reported(workers):
    def fail(_):
        raise ValueError("the cause", threading.Lock())

    with pytest.raises(RuntimeError, match="the cause"):
        gather(fail, [0, 1], workers)
    with pytest.raises(TypeError, match="pickle"):
        gather(lambda _: threading.Lock(), [0, 1], workers)


def test_a_function_cannot_disturb_the_pipes(capfd):
    def chatter(data):
        print("printed")
        os.write(1, b"written\n")
        return data + sys.stdin.buffer.read()

    assert gather(chatter, [bytes(10**6)], Workers(1), limit=60) == [bytes(10**6)]
    output = capfd.readouterr()
    assert (output.out, output.err.split()) == ("", ["printed", "written"])


def test_workers_follow_the_current_folder(workers, tmp_path, monkeypatch):
    gather(abs, [0, 1], workers)
    monkeypatch.chdir(tmp_path)
    assert gather(lambda _: Path.cwd(), [0, 1], workers) == [Path.cwd()] * 2


def test_workers_may_have_workers(workers):
    assert gather(lambda x: gather(abs, [x], Workers(1), limit=60), [-1, -2], workers) == [[1], [2]]


def start_script(tmp_path, body):
    script = tmp_path / "script.py"
    script.write_text(f"from boundcheck.support.parallel import *\n{body}")
    return subprocess.Popen(
        [sys.executable, script],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def test_a_script_needs_no_main_guard(tmp_path):
    body = "def double(x): return 2 * x\nprint(gather(double, [1, 2], Workers(2)))"
    assert start_script(tmp_path, body).communicate(timeout=60) == ("[2, 4]\n", "")


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_nothing_outlives_the_parent(tmp_path, name):
    body = """
import pathlib, signal
from tests.support.parallel.helpers import hang_with_a_child
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    gather(hang_with_a_child, [pathlib.Path("pids")], Workers(1), limit=100)
except KeyboardInterrupt:
    pass
"""
    parent = start_script(tmp_path, body)
    try:
        helpers.wait_until((tmp_path / "pids").exists)
    finally:
        os.killpg(parent.pid, getattr(signal, name))
    assert parent.communicate(timeout=60) == ("", "")
    helpers.wait_for_the_end_of(tmp_path / "pids")


def test_jobs_must_be_positive():
    with pytest.raises(InputError, match="at least 1, not 0"):
        Workers(0)
