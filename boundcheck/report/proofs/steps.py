"""A theorem's steps, each with its goal and its sentence in the user's own names."""

from collections.abc import Sequence
from dataclasses import replace

from boundcheck.claims.result import Constant, constant_from_text
from boundcheck.claims.statement import Statement
from boundcheck.claims.steps import Step
from boundcheck.kernel.certificates import certificate_of
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.choice import ChooseConstants
from boundcheck.kernel.rules.claims import UseClaim
from boundcheck.kernel.rules.definedness import Defined, Opening
from boundcheck.kernel.rules.evaluation import Intervals
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.kernel.rules.logic import Forget, TakeApart
from boundcheck.kernel.theorem import Derivation, Inference
from boundcheck.report.names import own_names
from boundcheck.report.proofs.formulas import Formulas
from boundcheck.report.proofs.sentences import cited, main_steps, sentence
from boundcheck.terms.latex import latex
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.term import Term
from boundcheck.terms.text import excerpt

_LENGTH = 1000


def worded(theorem: Derivation, lemmas: Sequence[Statement] = ()) -> Step:
    top, choice, formulas = theorem.inference, _choice(theorem), Formulas()
    with own_names(theorem.statement, choice, lemmas):
        if not choice:
            step = _step(top, top.goal, formulas, is_main=True)
            return replace(step, definitions=tuple(formulas.definitions))
        steps = tuple(_step(step, step.goal, formulas, is_main=step is top.steps[-1]) for step in top.steps)
    goal = ", ".join(f"{name} = {value}" for name, value in named_constants(theorem).items())
    values = r",\quad ".join(f"{latex(constant)} = {latex(value)}" for constant, value in choice.items())
    step = Step(top.rule.name, goal, values, f"Take {goal}.", ("Take ", values, "."), steps=steps)
    step = replace(step, definitions=tuple(formulas.definitions))
    return replace(step, rule=top.rule.name, certificate=certificate_of(top.rule))


def named_constants(theorem: Derivation) -> dict[str, Constant]:
    return {
        constant.name: constant_from_text(str(term if term.value is None else term.value))
        for constant, term in _choice(theorem).items()
    }


def _choice(theorem: Derivation) -> dict[Term, Term]:
    rule = theorem.proof.rule
    return rule.choice(theorem.statement.expanded) if isinstance(rule, ChooseConstants) else {}


def _step(inference: Inference, above: Goal, formulas: Formulas, *, is_main: bool) -> Step:
    """`above` is the goal of the nearest step that is shown. A main step is no mere side condition."""
    goal, rule = inference.goal, inference.rule
    is_routine = _only_passes_on(inference) or (not is_main and _is_immediate(inference))
    first_main = len(inference.steps) - main_steps(rule, len(inference.steps))
    steps = tuple(
        _step(step, above, formulas, is_main=is_main and place >= first_main)
        if is_routine
        else _step(step, goal, formulas, is_main=place >= first_main and not _is_hypothesis(inference, step))
        for place, step in enumerate(inference.steps)
    )
    shown, said = _shown(goal, above, formulas), formulas.sentence(lambda: sentence(rule, goal))
    step = Step(rule.name, *shown, *said, lemmas=cited(rule), routine=is_routine, steps=steps)
    return replace(step, rule=rule.name, certificate=certificate_of(rule))


def _only_passes_on(inference: Inference) -> bool:
    """Whether it hands its goal on to its last step, with nothing said."""
    is_bookkeeping = isinstance(inference.rule, Forget | Defined | Opening)
    return is_bookkeeping and all(map(_is_immediate, inference.steps[:-1]))


def _is_immediate(inference: Inference) -> bool:
    """Whether intervals show it, once it is taken apart."""
    is_plain = isinstance(inference.rule, Intervals | TakeApart | Forget | Defined | Opening)
    return is_plain and all(map(_is_immediate, inference.steps))


def _is_hypothesis(parent: Inference, step: Inference) -> bool:
    """Whether it is a lemma's, or one of the goal's own. A case or a part is shown even then."""
    if isinstance(parent.rule, UseLemma | UseClaim) and step.goal.conclusion != parent.goal.conclusion:
        return True
    is_one_of_several = main_steps(parent.rule, len(parent.steps)) > 1
    return not is_one_of_several and step.goal.conclusion in step.goal.facts


def _shown(goal: Goal, above: Goal, formulas: Formulas) -> tuple[str, str]:
    """As text and in LaTeX, with the facts that are new, but not the earlier links of a chain."""
    links = conjuncts(above.conclusion) if above.conclusion.op == "and" else ()
    new = [fact for fact in goal.facts if fact not in (*above.facts, *links)]
    text, typeset = excerpt(goal.conclusion, _LENGTH), formulas.latex(goal.conclusion)
    if new:
        text = f"if {'; '.join(excerpt(fact, _LENGTH) for fact in new)}, then {text}"
        typeset = r",\quad ".join(map(formulas.latex, new)) + rf" \;\Longrightarrow\; {typeset}"
    return text, typeset
