"""Goals and certificates from text, and the examples on which each rule is tested."""

from collections import defaultdict

import boundcheck
from boundcheck.kernel.goal import Goal
from boundcheck.terms.logic import TRUE
from boundcheck.terms.rewriting import expand

EXAMPLES = defaultdict(list)


def examples(rule):
    """Register a function from a `random.Random` to a goal and a rule. It should give false goals too."""
    return EXAMPLES[rule.name].append


class Setting:
    def __init__(self, **domains):
        self.variables = boundcheck.variables(**domains)
        if len(domains) == 1 and not isinstance(self.variables, tuple | list):
            self.variables = (self.variables,)

    def __call__(self, text):
        return expand(boundcheck.expression(text, *self.variables))

    def goal(self, conclusion, *facts):
        return Goal((), TRUE).showing(self(conclusion), *map(self, facts))
