"""Writing a command's files: never over a user's own, and all of them or none."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from boundcheck.support.authorship import is_ours, was_edited
from boundcheck.support.errors import InputError

CHECKPOINTS = ".checkpoints"  # the subfolder from which an interrupted run resumes


@dataclass(frozen=True, kw_only=True)
class Outputs:
    """Name each file before the work, with `file` or `folder`, and `write` them together after it."""

    force: bool = False  # replace even what boundcheck did not write
    inputs: Sequence[Path] = ()  # these are never replaced

    def file(self, path: Path) -> Path:
        """Where to write a file that the user named. A link is followed."""
        with _naming(path):
            target = Path(os.path.realpath(path)) if path.is_symlink() else path
        self._require_free(target)
        _prepare(target.parent)
        return target

    def folder(self, folder: Path, names: Iterable[str]) -> None:
        """Make sure that files with these names may be written in a folder, and create it."""
        _prepare(folder)
        for name in names:
            self._require_free(folder / name)

    def subfolder(self, folder: Path) -> None:
        """Make sure that nothing stands where a folder of our own naming is to be."""
        with _naming(folder):
            if os.path.lexists(folder) and not folder.is_dir():
                self._require_free(folder)
                folder.unlink()

    def write(self, contents: Mapping[Path, str | bytes], *, outdated: Iterable[Path] = ()) -> None:
        """`outdated` files go at the same time, if they are ours."""
        # A user may have saved a file there while the work went on.
        for path in contents:
            self._require_free(path)
        removed = [path for path in outdated if path not in contents and is_ours(path)]
        replace_together({**contents, **dict.fromkeys(removed)})

    def _require_free(self, path: Path) -> None:
        with _naming(path):
            if not path.is_symlink():
                if not path.exists():
                    return
                if not path.is_file():
                    kind = "a folder" if path.is_dir() else "a device or a pipe"
                    raise InputError(f"{path}: is {kind}, where a file is to be written")
            if path.exists() and any(each.exists() and path.samefile(each) for each in self.inputs):
                raise InputError(f"{path}: is an input of this command, and would be overwritten")
        if not self.force and not is_ours(path):
            cause = "was edited after boundcheck wrote it" if was_edited(path) else "is not from boundcheck"
            raise InputError(f"{path}: {cause}; move it, write elsewhere, or replace it with --force")


def replace_together(contents: Mapping[Path, str | bytes | None]) -> None:
    """Write files, and remove those given None. A failure or an interruption leaves all as they were.

    It does not ask whose they are.
    """
    with ExitStack() as cleanup:
        stages = {}
        for path, content in contents.items():
            with _naming(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                stage = tempfile.TemporaryDirectory(prefix=".boundcheck-", dir=path.parent)
                stages[path] = Path(cleanup.enter_context(stage))
                _stage(path, content, stages[path])
        with ExitStack() as undo:
            for path, content in contents.items():
                undo.callback(_restore, path, stages[path])
                with _naming(path):
                    if content is None:
                        path.unlink(missing_ok=True)
                    else:
                        (stages[path] / "new").replace(path)
            undo.pop_all()


def _stage(path: Path, content: str | bytes | None, stage: Path) -> None:
    """Take all the room that is needed, for the new file and a copy of the old, before either moves."""
    if os.path.lexists(path):
        shutil.copy2(path, stage / "old", follow_symlinks=False)
    if content is not None:
        (stage / "new").write_bytes(encoded(content))
        if path.is_file():
            shutil.copymode(path, stage / "new")


def _restore(path: Path, stage: Path) -> None:
    if (stage / "new").exists():
        return  # it was not replaced
    if os.path.lexists(stage / "old"):
        (stage / "old").replace(path)
    else:
        path.unlink(missing_ok=True)


def encoded(content: str | bytes) -> bytes:
    # A file's name that is not UTF-8 reaches us with lone surrogates in it.
    return content.encode(errors="backslashreplace") if isinstance(content, str) else content


def _prepare(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder}: cannot be used as the output folder: {error.strerror}") from None


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
