"""The size of all that replay imports. `python -m tests.engine.verify.trusted` prints it by package."""

import json
import pickle
import subprocess
import sys
from collections import Counter
from pathlib import Path

from tests.engine.verify.proofs import fresh_results

REPLAY = """
import json, pickle, sys
from boundcheck.kernel.certificates import proof_of
from boundcheck.kernel.theorem import Theorem

for statement, step, lemmas in pickle.load(sys.stdin.buffer):
    Theorem(statement, proof_of(step), tuple(Theorem(one.statement, proof_of(one.proof)) for one in lemmas))
print(json.dumps({name: m.__file__ for name, m in sys.modules.items() if name.split(".")[0] == "boundcheck"}))
"""


def lines_by_package(results):
    """Of the modules that a new process holds once the kernel has replayed these results' proofs."""
    proofs = pickle.dumps([(each.statement, each.finding.proof, each.finding.lemmas) for each in results])
    done = subprocess.run([sys.executable, "-c", REPLAY], input=proofs, stdout=subprocess.PIPE, check=True)
    lines = Counter()
    for name, file in json.loads(done.stdout).items():
        package = name.split(".")[1] if "." in name else "__init__"
        lines[package] += len(Path(file).read_text(encoding="utf-8").splitlines())
    return lines


if __name__ == "__main__":
    lines = lines_by_package(fresh_results())
    print("| Package | Lines |\n| --- | ---: |")
    for package, count in [*lines.most_common(), ("In all", lines.total())]:
        print(f"| {package} | {count:,} |")
