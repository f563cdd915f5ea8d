import os
import socket
import sys
import threading
import time
import warnings

import psutil
import pytest

import boundcheck.support.parallel
from boundcheck.rotated import estimate_drop
from boundcheck.support.errors import InputError
from boundcheck.support.parallel import Lost, Workers, WorkLost, gather, spread
from tests.support.parallel import helpers

distributed = pytest.importorskip("distributed")


def local_cluster(folder, **options):
    return distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=1,
        threads_per_worker=2,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=str(folder),
        **options,
    )


@pytest.fixture(scope="module")
def workers(tmp_path_factory):
    with local_cluster(tmp_path_factory.mktemp("dask")) as cluster:
        yield Workers(scheduler=cluster.scheduler_address)


def on_the_worker(workers, code):
    with (
        warnings.catch_warnings(action="ignore"),
        distributed.Client(workers.scheduler, set_as_default=False) as client,
    ):
        client.run(lambda: exec(code, {}))


def test_a_cluster_gives_the_local_result(workers):
    model = {"d": 2, "n": 3, "p": 9, "trials": 600, "permutation": True}
    assert estimate_drop(**model, scheduler=workers.scheduler) == estimate_drop(**model)
    assert gather(abs, [], workers) == []


def test_equal_items_each_run(workers):
    assert len(set(gather(os.urandom, [16] * 4, workers))) == 4


def test_limits_and_crashes_are_as_they_are_locally(workers, tmp_path):
    calls = [lambda: time.sleep(100), lambda: os._exit(7), lambda: helpers.die_once(tmp_path / "attempts")]
    assert dict(spread(lambda call: call(), calls, workers, limit=1)) == {
        0: Lost("time", "it passed the time limit of 1 s"),
        1: Lost("crash", "its process died (exit status 7)"),
        2: "survived",
    }


def test_an_exception_arrives_intact_and_stops_the_other_items(workers, tmp_path):
    def work(item):
        if item:
            helpers.hang_with_a_child(tmp_path / "pids")
        helpers.wait_until((tmp_path / "pids").exists)
        raise InputError("a.toml: no claims")

    with pytest.raises(InputError, match="no claims"):
        gather(work, [0, 1], workers)
    helpers.wait_for_the_end_of(tmp_path / "pids")


def test_a_killed_dask_worker_costs_a_retry_and_leaves_nothing_behind(workers, tmp_path):
    with distributed.Client(workers.scheduler, set_as_default=False) as client:
        (dask_worker,) = client.run(os.getpid).values()

    def work(item):
        if item == 1 and helpers.first_time(tmp_path / "attempts"):
            (tmp_path / "pids").write_text(str(os.getpid()))
            psutil.Process(dask_worker).kill()
            time.sleep(100)
        return -item

    assert gather(work, range(4), workers) == [0, -1, -2, -3]
    assert helpers.ended(dask_worker)
    helpers.wait_for_the_end_of(tmp_path / "pids")


def test_the_run_ends_when_the_last_worker_has_gone(monkeypatch, tmp_path):
    monkeypatch.setattr("boundcheck.support.parallel.cluster.RESTART_SECONDS", 0.2)
    monkeypatch.setattr("boundcheck.support.parallel.cluster.POLL_SECONDS", 0.1)
    with local_cluster(tmp_path / "dask", processes=False, protocol="tcp") as cluster:

        def desert():
            helpers.wait_until((tmp_path / "pids").exists)
            cluster.scale(0)

        threading.Thread(target=desert, daemon=True).start()
        with pytest.raises(WorkLost, match="last worker died"):
            gather(
                helpers.hang_with_a_child, [tmp_path / "pids"], Workers(scheduler=cluster.scheduler_address)
            )
    helpers.wait_for_the_end_of(tmp_path / "pids")


@pytest.mark.parametrize("is_late", [False, True])
def test_a_worker_with_other_source_gives_no_result(workers, tmp_path, monkeypatch, is_late):
    (tmp_path / "__init__.py").touch()
    if is_late:
        monkeypatch.setattr("boundcheck.support.parallel.cluster._Cluster.check", lambda _: None)
    move = "import boundcheck; boundcheck.__spec__.origin = {!r}"
    on_the_worker(workers, move.format(str(tmp_path / "__init__.py")))
    try:
        with pytest.raises(
            InputError, match=r"the worker at tcp.* has boundcheck .*install the same version"
        ):
            gather(os.mkdir, [tmp_path / "ran"], workers)
    finally:
        on_the_worker(workers, move.format(boundcheck.__file__))
    assert not (tmp_path / "ran").exists()


def test_a_worker_with_another_dask_is_named(workers):
    on_the_worker(workers, "import distributed; distributed.__version__ = '2025.1.0'")
    try:
        with pytest.raises(InputError, match=r"the worker at tcp.* has distributed 2025\.1\.0, and this"):
            gather(abs, [1], workers)
    finally:
        on_the_worker(workers, f"import distributed; distributed.__version__ = {distributed.__version__!r}")


def test_a_scheduler_with_another_dask_is_named_before_a_client_starts(workers, monkeypatch):
    ours = distributed.versions.get_versions()
    newer = ours | {"packages": ours["packages"] | {"dask": "2099.1.0"}}
    monkeypatch.setattr("boundcheck.support.parallel.cluster.get_versions", lambda: newer)
    monkeypatch.delattr(distributed, "Client")
    with pytest.raises(InputError, match=r"the scheduler has dask .*, and this machine has 2099\.1\.0"):
        gather(abs, [1], workers)


def test_an_address_that_does_not_answer(monkeypatch):
    monkeypatch.setattr("boundcheck.support.parallel.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match=f"{address}: no Dask scheduler answered"):
            gather(abs, [1], Workers(scheduler=address))


@pytest.mark.parametrize("address", ["", "pigeon://127.0.0.1:1", "tcp://127.0.0.1:port"])
def test_a_malformed_address(address):
    with pytest.raises(InputError, match="scheduler's address"):
        gather(abs, [1], Workers(scheduler=address))


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "boundcheck.support.parallel.cluster", raising=False)
    monkeypatch.delattr(boundcheck.support.parallel, "cluster", raising=False)
    with pytest.raises(InputError, match=r"boundcheck\[cluster\]"):
        gather(abs, [1], Workers(scheduler="unused"))
