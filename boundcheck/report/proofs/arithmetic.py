"""Sentences for a query to Z3, and for the schemas that it may be given."""

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.arithmetic import Arithmetic
from boundcheck.kernel.smt.schemas import SchemaAt
from boundcheck.report.proofs.general import lemma_at
from boundcheck.report.proofs.sentences import cited, sentence
from boundcheck.terms.text import excerpt

_LENGTH = 200
PHRASES = {
    "definition": "the definition of {0}",
    "root-of-product": "{0} as a product of roots",
    "interval": "{0}",
    "integer": "that {0} is an integer",
    "domain": "the domain of {0}",
    "unit-total": "the equation of the domain of {0}",
    "equal-subscripts": "that {0} is {1} if the subscripts are equal",
    "clause": "the recurrence for {0} where {1}",
    "empty": "the value of {0} if its range is empty",
    "equal-factors": "{0} as a power",
    "one-term": "the term of {0} at {1}",
    "witness": "an index {1} that decides {0}",
    "nearby-ranges": "the terms by which {0} differs from {1}",
    "nested-ranges": "that the terms of {0} are among those of {1}",
    "adjacent-ranges": "that {0} splits into {1} and {2}",
    "mean": "that {1} bounds each term of {0}",
}


@sentence.register
def _arithmetic(rule: Arithmetic, goal: Goal) -> str:
    given = [excerpt(fact, _LENGTH) for fact in rule.facts]
    given += map(_phrase, rule.schemas)
    given += [f"that {excerpt(atom, _LENGTH)} is an integer" for atom in rule.integers]
    given += [f"the lemma {lemma_at(each.lemma, each.values)}" for each in rule.lemmas]
    return (
        f"Real arithmetic (Z3), given {'; '.join(dict.fromkeys(given))}."
        if given
        else "Real arithmetic (Z3)."
    )


@cited.register
def _its_lemmas(rule: Arithmetic) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.lemma for each in rule.lemmas))


def _phrase(instance: SchemaAt) -> str:
    return PHRASES[instance.schema].format(*(excerpt(term, _LENGTH) for term in instance.terms))
