"""What a Dask worker runs before anything of ours. It travels by value: the worker's copy may differ."""

import hashlib
import importlib.metadata
import importlib.util
from pathlib import Path
from typing import Any


def installation() -> dict[str, str]:
    """The version of each package that must be the same on every machine."""
    dask = {name: importlib.import_module(name).__version__ for name in ("dask", "distributed")}
    return dask | {"boundcheck": _own_version()}


def _own_version() -> str:
    """With a digest of the source, since two checkouts share their version's number."""
    spec = importlib.util.find_spec("boundcheck")
    if spec is None or spec.origin is None:
        return ""
    package, digest = Path(spec.origin).parent, hashlib.sha256()
    for name in sorted(path.relative_to(package).as_posix() for path in package.rglob("*.py")):
        if not name.startswith("proofs/"):  # a wheel has the papers inside the package
            digest.update((package / name).read_bytes().replace(b"\r\n", b"\n"))
    try:
        number = importlib.metadata.version("boundcheck")
    except importlib.metadata.PackageNotFoundError:
        number = "of no version"
    return f"{number} (source {digest.hexdigest()[:8]})"


def run_if_same(wanted: dict[str, str], task: dict[str, Any]) -> tuple[str, dict[str, str], Any]:
    """The worker's address and installation, and the task's reply if that is the one wanted."""
    import distributed

    address, found = distributed.get_worker().address, installation()
    if found != wanted:
        return address, found, None
    from boundcheck.support.parallel.supervisor import supervise

    return address, found, supervise(task)
