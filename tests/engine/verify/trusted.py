"""The size of all that replay imports. `python -m tests.engine.verify.trusted` prints it by package."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from boundcheck.claims.audit import Audit
from boundcheck.report.files import document
from tests.engine.verify.proofs import fresh_results

REPLAY = """
import json, sys
from pathlib import Path
from boundcheck.claims.storage import result_from_json
from boundcheck.kernel.certificates import proof_of
from boundcheck.kernel.theorem import Theorem

for stored in json.loads(Path(sys.argv[1]).read_text())["claims"]:
    result = result_from_json(stored)
    Theorem(result.statement, proof_of(result.finding.proof))
print(json.dumps({name: m.__file__ for name, m in sys.modules.items() if name.split(".")[0] == "boundcheck"}))
"""


def lines_by_package(results):
    """Of the modules that a new process holds once the kernel has replayed a file of proofs."""
    done = subprocess.run([sys.executable, "-c", REPLAY, results], stdout=subprocess.PIPE, check=True)
    lines = Counter()
    for name, file in json.loads(done.stdout).items():
        package = name.split(".")[1] if "." in name else "__init__"
        lines[package] += len(Path(file).read_text(encoding="utf-8").splitlines())
    return lines


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        path = Path(folder, "proofs.json")
        path.write_text(json.dumps(document([Audit("proofs", fresh_results())])))
        lines = lines_by_package(path)
    print("| Package | Lines |\n| --- | ---: |")
    for package, count in [*lines.most_common(), ("In all", lines.total())]:
        print(f"| {package} | {count:,} |")
