"""A proof that constants exist names values for them."""

from dataclasses import dataclass

from boundcheck.claims.statement import Statement
from boundcheck.kernel.goal import Goal, is_reserved
from boundcheck.kernel.lemma import in_domain
from boundcheck.kernel.rule import Rejected, Rule, require
from boundcheck.kernel.rules.definedness import require_kept_apart
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import both, equal
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.term import SYMBOLS, Term


@dataclass(frozen=True)
class ChooseConstants(Rule, name="choose-constants"):
    """A first step. Each constant gets a number, or a formula in the variables on which it may depend."""

    values: tuple[Term, ...]

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        raise Rejected("only a statement has constants")

    def choice(self, statement: Statement) -> dict[Term, Term]:
        require(0 < len(statement.constants) == len(self.values), "it must give each constant one value")
        return dict(zip(statement.constants, self.values, strict=True))

    def statements(self, statement: Statement) -> tuple[Statement, ...]:
        """That the values lie in their domains, if there is anything to show, and the statement with them."""
        choice = self.choice(statement)
        # A given variable from elsewhere might have an empty domain, and then any value would do.
        require(set(statement.given) <= set(statement.variables), "a given variable is not the statement's")
        require(choice.keys().isdisjoint(statement.variables), "a constant is also a variable")
        require(len(choice) == len(self.values), "a constant is listed twice")
        needed = []
        for constant, value in choice.items():
            require(is_scalar(constant), "a constant must be a number")
            require(value.free <= set(statement.given), "a value depends on a variable that is not given")
            require(
                not any(part.op in SYMBOLS and is_reserved(part) for part in value.walk()),
                "a value uses a reserved name",
            )
            conditions = in_domain(value, substitute(constant.args[0], choice))
            if not conditions and value.value is None:
                conditions = [equal(value, value)]  # it must at least be defined
            needed += conditions
        require_kept_apart(statement, lambda each: each if each in choice else substitute(each, choice))
        chosen = statement.with_values(choice)
        return (Statement(statement.given, (), both(needed)), chosen) if needed else (chosen,)
