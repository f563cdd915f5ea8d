"""Judge COUNT claims from the seed FIRST on, and print each disagreement as an entry of a claim file."""

import argparse
import time
from collections import Counter
from contextlib import suppress

from tests.generated.claims import generate
from tests.generated.growing import FORMS
from tests.generated.judging import judge
from tests.generated.shrinking import shrunk


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.generated", description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int)
    parser.add_argument(
        "--shrink", type=int, default=2, metavar="N", help="how many faults of each kind to shrink"
    )
    options = parser.parse_args()
    verdicts, faults, forms = Counter(), Counter(), Counter(dict.fromkeys(FORMS, 0))
    done = 0
    with suppress(KeyboardInterrupt):  # a run that is cut short still gives its tally
        for seed in range(options.first, options.first + options.count):
            case = generate(seed)
            judgement = judge(case)
            verdicts.update(judgement.verdicts)
            forms.update({node.form.name for node in case.nodes})
            for fault in judgement.faults[:1]:
                faults[fault.kind] += 1
                if faults[fault.kind] <= options.shrink:
                    case, fault = shrunk(case, fault)
                print(f"# {fault.kind}: {' '.join(fault.detail.split())}\n{case}", flush=True)
            done += 1
    for title, tally in (("Forms", forms), ("Verdicts", verdicts), ("Disagreements", faults)):
        print(f"# {title}: {'; '.join(f'{name} {count}' for name, count in tally.most_common()) or 'none'}")
    print(f"# {done} claims in {time.process_time():.0f} s of CPU")
    return 1 if faults or done < options.count else 0


if __name__ == "__main__":
    raise SystemExit(main())
