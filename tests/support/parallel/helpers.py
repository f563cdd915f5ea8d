"""What the local and the cluster tests share."""

import os
import subprocess
import sys
import time

import psutil


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def first_time(path):
    """Count an attempt in a file, and say whether it was the first."""
    with path.open("a") as file:
        file.write("x")
    return path.read_text() == "x"


def die_once(path):
    if first_time(path):
        psutil.Process().kill()
    return "survived"


def hang_with_a_child(path):
    """Note both process ids, then stay in one call that never lets another thread run."""
    child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(300)"])
    draft = path.with_suffix(".part")
    draft.write_text(f"{os.getpid()} {child.pid}")
    draft.replace(path)
    sum(range(10**11))


def wait_for_the_end_of(path):
    pids = list(map(int, path.read_text().split()))
    wait_until(lambda: all(map(ended, pids)), seconds=20)
