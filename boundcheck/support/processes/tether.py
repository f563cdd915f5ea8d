"""Tying a worker and all its descendants to this process, so that they end with it however it ends."""

import contextlib
import os
import signal
import sys
from typing import Any

assert sys.platform != "win32"  # which tells mypy to skip the rest there


class Tether:
    """A session of the worker's own, out of reach of Ctrl-C, and a pipe whose closing kills it."""

    def __init__(self) -> None:
        self._lifeline = os.pipe()
        self.arguments = [str(self._lifeline[0])]
        self.options: dict[str, Any] = {"start_new_session": True, "pass_fds": self._lifeline[:1]}

    def attach(self, pid: int) -> None:
        """Nothing is left to do: the worker watches its end of the pipe."""

    def cut(self, child: int) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):  # macOS, if only zombies are left
            os.killpg(child, signal.SIGKILL)
        for end in self._lifeline:
            os.close(end)
