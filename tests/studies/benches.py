from boundcheck.studies.bench import Bench, Checkpoints
from boundcheck.support.parallel import Workers


def bench_in(folder, *, jobs=1, fresh=False, progress=lambda done, total: None):
    return Bench(Workers(jobs), Checkpoints(folder, fresh=fresh), progress)


def interrupt_after(parts):
    def progress(done, total):
        if done == parts:
            raise KeyboardInterrupt

    return progress
