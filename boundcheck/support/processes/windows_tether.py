"""The tether on Windows."""

import ctypes
import struct
import subprocess
import sys
from ctypes.wintypes import HANDLE
from typing import Any

assert sys.platform == "win32"  # which tells mypy to skip the rest elsewhere

_windows = ctypes.WinDLL("kernel32", use_last_error=True)
_windows.CreateJobObjectW.restype = _windows.OpenProcess.restype = HANDLE
_EXTENDED_LIMITS, _KILL_ON_CLOSE, _SET_QUOTA_AND_TERMINATE = 9, 0x2000, 0x0101


class Tether:
    """A job object, whose processes Windows kills when its one handle is closed."""

    def __init__(self) -> None:
        self._job = HANDLE(_windows.CreateJobObjectW(None, None))
        limits = ctypes.create_string_buffer(144 if sys.maxsize > 2**32 else 112)
        struct.pack_into("I", limits, 16, _KILL_ON_CLOSE)
        _windows.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, len(limits))
        self.arguments: list[str] = []
        self.options: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

    def attach(self, pid: int) -> None:
        """Take the id that the worker reports: in a virtual environment, our child only launches it."""
        process = HANDLE(_windows.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
        _windows.AssignProcessToJobObject(self._job, process)
        _windows.CloseHandle(process)

    def cut(self, child: int) -> None:
        _windows.CloseHandle(self._job)
