"""Seeded rearrangements of a statement, which mean the same.

`python -m tests.prove.rearrangements FILE [ID...] [-COUNT]` lists those that are not proved.
"""

import random
import sys
from dataclasses import replace
from functools import reduce
from operator import add, mul
from pathlib import Path

from boundcheck.kernel.theorem import Theorem
from boundcheck.language.claim_files import read_claim_file
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.prove.prover import prove
from boundcheck.support.meter import Meter
from boundcheck.terms.binders import FOLDS, index
from boundcheck.terms.parts import ZERO, at, is_scalar
from boundcheck.terms.rewriting import rewrite
from boundcheck.terms.sorts import Matrix, Scalar
from boundcheck.terms.term import COMPARISONS, SYMBOLS, Term

NAMES = [letter + suffix for letter in "abcfghjklmnpqrsuvwxyzABCFGHKMNRSUVWXYZ" for suffix in ("", "1")]
AS_WRITTEN = (*SYMBOLS, "system", "I", "zeros")  # the spelling of a size is part of a shape


def rearrangements(statement, count, seed):
    """Of an expanded statement. The ways of moving summands take turns, and all reorder and rename."""
    for number in range(count):
        rng = random.Random(f"{seed} {number}")
        yield Rearranger(rng, MOVES[number % len(MOVES)]).statement(statement)


def one_across(left, right, rng):
    source, target = rng.choice([pair for pair in ((left, right), (right, left)) if pair[0]] or [([], [])])
    chosen = rng.sample(range(len(source)), min(1, len(source)))
    kept = [each for position, each in enumerate(source) if position not in chosen]
    grown = target + negated([source[position] for position in chosen])
    return (kept, grown) if source is left else (grown, kept)


def all_on_the_left(left, right, rng):
    return left + negated(right), []


def all_on_the_right(left, right, rng):
    return [], right + negated(left)


def sides_swapped(left, right, rng):
    return negated(right), negated(left)


def each_at_random(left, right, rng):
    sides = [], []
    for sign, summand in left + negated(right):
        side = rng.randrange(2)
        sides[side].append((-sign if side else sign, summand))
    return sides


def none_across(left, right, rng):
    return left, right


MOVES = (one_across, all_on_the_left, sides_swapped, each_at_random, all_on_the_right, none_across)


def negated(summands):
    return [(-sign, summand) for sign, summand in summands]


def summands_of(term):
    match term:
        case Term("add", (left, right)):
            return summands_of(left) + summands_of(right)
        case Term("sub", (left, right)):
            return summands_of(left) + negated(summands_of(right))
        case Term("neg", (operand,)):
            return negated(summands_of(operand))
    return [] if term == ZERO or term.op == "zeros" else [(1, term)]


def symmetric_summands(side):
    """Only symmetric matrices are ordered, so A*B + B*A crosses an inequality in one piece."""
    symmetric = [(sign, each) for sign, each in summands_of(side) if is_symmetric(each)]
    others = [each if sign > 0 else -each for sign, each in summands_of(side) if not is_symmetric(each)]
    return [*symmetric, (1, reduce(add, others))] if others else symmetric


def factors_of(term):
    """A product of matrices that is a number, such as x.T*y, is one factor."""
    if term.op == "mul" and (is_scalar(term.args[0]) or not is_scalar(term)):
        return [factor for part in term.args for factor in factors_of(part)]
    return [term]


class Rearranger:
    def __init__(self, rng, move):
        self.rng, self.move = rng, move
        self.names = rng.sample(NAMES, len(NAMES))

    def statement(self, statement):
        taken = {part.name for part in statement.walk() if part.op in SYMBOLS}
        self.names = [name for name in self.names if name not in taken]
        for position in range(len(statement.variables)):
            statement = self.renamed(statement, statement.variables[position])
        for position in range(len(statement.randoms)):
            statement = self.renamed(statement, statement.randoms[position])
        assumptions = tuple(map(self.term, statement.assumptions))
        return replace(statement, assumptions=assumptions, conclusion=self.term(statement.conclusion))

    def renamed(self, statement, symbol):
        name = self.names.pop()
        new = Term(
            symbol.op, symbol.args, (name, *symbol.data[1:]) if isinstance(symbol.data, tuple) else name
        )
        return statement.mapped(lambda term: rewrite(term, lambda part: new if part == symbol else part))

    def term(self, term):
        if term.op in AS_WRITTEN:
            return term
        if term.op in COMPARISONS and isinstance(term.args[0].sort, Scalar | Matrix):
            return self.comparison(term)
        if term.op in ("add", "sub") and isinstance(term.sort, Scalar | Matrix):
            return self.total(summands_of(term), term.sort)
        if term.op == "mul" and len(factors_of(term)) > 1:
            return self.product(factors_of(term))
        if term.op in FOLDS:
            key = index(self.rng.choice([name for name in self.names if index(name) not in term.free]))
            return term.rebuilt(self.term(at(term, key)), key, *term.args[2:])
        return term.rebuilt(*map(self.term, term.args))

    def comparison(self, comparison):
        is_loewner = comparison.op in ("le", "lt") and not is_scalar(comparison.args[0])
        sides = self.move(*map(symmetric_summands if is_loewner else summands_of, comparison.args), self.rng)
        direction = self.rng.choice([None, "reversed"]) if comparison.op in ("le", "lt") else None
        return Term(comparison.op, [self.total(side, comparison.args[0].sort) for side in sides], direction)

    def total(self, summands, sort):
        if not summands:
            return Term("zeros", [sort.rows, sort.cols]) if isinstance(sort, Matrix) else ZERO
        (sign, first), *rest = [
            (sign, self.term(each)) for sign, each in self.rng.sample(summands, len(summands))
        ]
        result = first if sign > 0 else -first
        for sign, each in rest:
            result = result + each if sign > 0 else result - each
        return result

    def product(self, factors):
        """Numbers go anywhere, and the other factors keep their order."""
        ordered = [self.term(factor) for factor in factors if not is_scalar(factor)]
        for factor in filter(is_scalar, factors):
            ordered.insert(self.rng.randint(0, len(ordered)), self.term(factor))
        return reduce(mul, ordered)


def missed(claim, count):
    """The rearrangements that are not proved."""
    for statement in rearrangements(claim.default.expanded, count, claim.id):
        if (proof := prove(statement, Meter())) is None:
            yield statement
        else:
            Theorem(statement, proof)


if __name__ == "__main__":
    path, *names = (argument for argument in sys.argv[1:] if not argument.startswith("-"))
    count = next((int(argument[1:]) for argument in sys.argv[1:] if argument.startswith("-")), 8)
    chosen = [claim for claim in read_claim_file(Path(path)).claims if claim.id in names or not names]
    proved = [claim for claim in chosen if prove(claim.default.expanded, Meter())]
    misses = 0
    for claim in proved:
        for statement in missed(claim, count):
            misses += 1
            print(
                f"{claim.id}: {'; '.join(map(str, statement.assumptions))} => {statement.conclusion}",
                flush=True,
            )
    print(f"{count * len(proved) - misses} of {count * len(proved)} proved")
