"""`boundcheck.audit`: the engine's audit, with the studies' figures and operations."""

import warnings
from collections.abc import Sequence
from pathlib import Path

from boundcheck.claims.audit import Audit
from boundcheck.claims.paper import Paper
from boundcheck.engine.audit import Run
from boundcheck.engine.batch import Settings
from boundcheck.engine.selecting import Source, select
from boundcheck.studies.table import FIGURES, OPERATIONS, register_operations
from boundcheck.support.errors import InputError, printable
from boundcheck.support.parallel import CLAIM_MEMORY, Workers


def audit(
    paper: Paper | str | Path,
    *,
    out: str | Path | None = None,
    only: str | Sequence[str] = (),
    formats: str | Sequence[str] = (),
    fresh: bool = False,
    force: bool = False,
    seed: int = 0,
    timeout: float = 60,
    effort: float = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Audit:
    """Check every claim of a paper as `boundcheck audit` does, and write any report in `out`.

    `paper` is a `Paper`, or what `load` takes. The answer's `results` hold a `Result` for each claim checked.
    """
    if not isinstance(paper, Paper | str | Path):
        kind = type(paper).__name__
        raise InputError(f'audit takes a Paper or a path, not a {kind}; write Paper("name", claims)')
    register_operations()
    only, formats = ([each] if isinstance(each, str) else each for each in (only, formats))
    source = Source(paper) if isinstance(paper, Paper) else Source.audited(paper)
    selected, folder = select([source], only), None if out is None else Path(out)
    run = Run(selected, Settings(seed, timeout, effort), folder, FIGURES, formats=formats, force=force)
    with Workers(jobs, scheduler, memory=CLAIM_MEMORY, imports=OPERATIONS) as workers:
        for _ in run.results(workers, fresh=fresh):
            pass
        run.write(workers)
    for notice in run.notices:
        warnings.warn(printable(notice), stacklevel=2)
    return run.audits()[0]
