"""Try the prover alone on a claim file: `python -m tests.prove.survey FILE [ID...] [-v]`."""

import sys
import time
from pathlib import Path

from boundcheck.claims.statement import Statement
from boundcheck.kernel.theorem import Theorem
from boundcheck.language.claim_files import read_claim_file
from boundcheck.prove.prover import prove
from boundcheck.report.proofs.steps import worded
from boundcheck.support.meter import Meter


def outline(step, depth=1):
    yield f"{'  ' * depth}{step.goal}    [{step.method}] {step.note}"
    for child in step.steps:
        yield from outline(child, depth + 1)


def survey(claims, *, verbose=False):
    proved = 0
    for claim in claims:
        if not isinstance(claim.default, Statement):
            print(f"{claim.id}: {claim.default.reason}")
            continue
        meter, started = Meter(), time.process_time()
        step = prove(claim.default.expanded, meter)
        effort = f"{meter.spent / 1e6:.2f} M work, {time.process_time() - started:.2f} s here"
        print(f"{claim.id}: {'proved' if step else 'NOT proved'} ({effort})", flush=True)
        if step:
            step = worded(Theorem(claim.default, step))
            proved += 1
            print(*(line + "\n" for line in outline(step) if verbose), sep="", end="")
    print(f"{proved} of {len(claims)} proved")


if __name__ == "__main__":
    path, *names = (argument for argument in sys.argv[1:] if argument != "-v")
    chosen = [claim for claim in read_claim_file(Path(path)).claims if claim.id in names or not names]
    survey(chosen, verbose="-v" in sys.argv)
