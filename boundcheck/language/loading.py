"""Finding and loading papers: a bundled one by name, or any claim file, Python file or package by path."""

import hashlib
import importlib.util
import sys
import traceback
from pathlib import Path

from boundcheck.claims.paper import Paper
from boundcheck.language.claim_files import read_claim_file
from boundcheck.support.errors import InputError, suggestion

_PACKAGE = Path(__file__).parent.parent


def bundled_papers() -> dict[str, Path]:
    """A wheel ships them inside the package; in a checkout they lie beside it."""
    folder = _PACKAGE / "proofs" if (_PACKAGE / "proofs").is_dir() else _PACKAGE.parent / "proofs"
    return {module.parent.name: module.parent for module in sorted(folder.glob("*/__init__.py"))}


def load(paper: str | Path) -> Paper:
    """A bundled paper, a claim file, or a Python file or package that defines `paper`.

    A claim file never runs code. A Python paper is a program, so load only one that you trust.
    """
    bundled = bundled_papers()
    path = bundled.get(paper, Path(paper)) if isinstance(paper, str) else paper
    try:
        is_folder, exists = path.is_dir(), path.exists()
    except OSError as error:
        raise InputError(f"{paper}: cannot be read: {error.strerror}") from None
    if not exists and not path.suffix:
        hint = suggestion(str(paper), bundled) or f"; the bundled ones are {', '.join(bundled)}"
        raise InputError(f"unknown paper '{paper}'{hint}")
    if is_folder:
        return _run_python(path / "__init__.py")
    return _run_python(path) if path.suffix == ".py" else read_claim_file(path)


def _run_python(path: Path) -> Paper:
    if not path.is_file():
        raise InputError(f"{path}: there is no such file")
    name = f"_boundcheck_paper_{hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]}"
    for loaded in [module for module in sys.modules if module.partition(".")[0] == name]:
        del sys.modules[loaded]
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise InputError(f"{path}: cannot be loaded as Python")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    writes_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True  # leave the user's folder alone
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        folder = str(path.resolve().parent)
        stack = traceback.extract_tb(error.__traceback__)
        calls = [f for f in stack if not f.filename.startswith(str(_PACKAGE))]
        own = [call for call in calls if str(Path(call.filename).resolve()).startswith(folder)]
        place = f"{own[-1].filename}, line {own[-1].lineno}" if own else str(path)
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{place}: {cause}") from None
    finally:
        sys.dont_write_bytecode = writes_bytecode
    if not isinstance(paper := getattr(module, "paper", None), Paper):
        raise InputError(f"{path}: it must define `paper = boundcheck.Paper(...)`")
    return paper
