"""Tying a worker and all its descendants to this process, so that they end with it however it ends."""

import os
import sys
from typing import Any

if sys.platform == "win32":
    import ctypes
    import struct
    import subprocess
    from ctypes.wintypes import HANDLE

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = HANDLE
    _EXTENDED_LIMITS, _KILL_ON_CLOSE, _SET_QUOTA_AND_TERMINATE = 9, 0x2000, 0x0101

    class Tether:
        """A job object, whose processes Windows kills when its one handle is closed."""

        def __init__(self) -> None:
            self._job = HANDLE(_kernel.CreateJobObjectW(None, None))
            limits = ctypes.create_string_buffer(144 if sys.maxsize > 2**32 else 112)
            struct.pack_into("I", limits, 16, _KILL_ON_CLOSE)
            _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, len(limits))
            self.arguments: list[str] = []
            self.options: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

        def attach(self, pid: int) -> None:
            """Take the id that the worker reports: in a virtual environment, our child only launches it."""
            process = HANDLE(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
            _kernel.AssignProcessToJobObject(self._job, process)
            _kernel.CloseHandle(process)

        def cut(self, child: int) -> None:
            _kernel.CloseHandle(self._job)

else:
    import contextlib
    import signal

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
