"""The worker's side: run each request that arrives on standard input, and answer on standard output.

This file is run by its path and imports nothing of the package, so a worker is up in milliseconds.
"""

import contextlib
import importlib
import os
import pickle
import signal
import sys
import traceback
from typing import IO, Any


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8))
    pipe.write(message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    """The next message, or None once the other end has gone."""
    header = pipe.read(8)
    size = int.from_bytes(header)
    message = pipe.read(size)
    return message if len(header) == 8 and len(message) == size else None


def unpack(reply: bytes) -> Any:
    """The result in a reply; or the exception in it, raised here."""
    succeeded, value = pickle.loads(reply)
    if succeeded:
        return value
    raise value


def _guard(lifeline: int) -> None:
    """Fork a process that kills this process group when the parent's end of the lifeline closes.

    A thread would not do: it cannot run while a long call into C holds the interpreter.
    """
    if sys.platform != "win32" and os.fork() == 0:
        os.closerange(0, 3)
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)
    os.close(lifeline)


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the pipes out of reach of the function and its children, whose output goes to standard error."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, replies


def _pack(succeeded: bool, value: object) -> bytes:
    import cloudpickle  # only now is the parent's `sys.path` in place

    return bytes(cloudpickle.dumps((succeeded, value)))


def _pack_error(error: BaseException) -> bytes:
    trace = "".join(traceback.format_exception(error))
    try:
        error.add_note(f"\nIn the worker:\n{trace}")
        reply = _pack(False, error)
        pickle.loads(reply)
    except Exception:
        return _pack(False, RuntimeError(f"a worker raised an exception that does not pickle:\n{trace}"))
    return reply


def _answer(request: bytes, replies: IO[bytes]) -> bytes:
    try:
        folder, sys.path[:], imports, *call = pickle.loads(request)
        os.chdir(folder)
        for module in imports:
            importlib.import_module(module)
        function, item = map(pickle.loads, call)
        send(replies, b"")  # unpickling has done the imports, so the item's clock may start
        return _pack(True, function(item))
    except BaseException as error:
        return _pack_error(error)


def _serve() -> None:
    if sys.platform != "win32":
        _guard(int(sys.argv[1]))
    requests, replies = _take_pipes()
    with contextlib.suppress(OSError):  # the parent has gone
        send(replies, os.getpid().to_bytes(8))
        while (request := receive(requests)) is not None:
            send(replies, _answer(request, replies))
    os._exit(0)


if __name__ == "__main__":
    _serve()
