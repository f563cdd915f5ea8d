"""What an audit found, in sentences: counts, theorems, root causes, and how to read them fairly."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from boundcheck.claims.audit import Audit
from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.graph import ProofGraph, Standing
from boundcheck.claims.points import show_witness
from boundcheck.claims.result import NEEDS_CONTEXT, UNREAD, Result
from boundcheck.report import drafts
from boundcheck.report.coverage import tightness
from boundcheck.report.facts import is_statistical, readings_by_verdict
from boundcheck.report.spans import Fact, Formula, Line, Ref, Value, counted, listed
from boundcheck.report.values import as_shown, value_text

MEANINGS = {
    Verdict.PROVED: "True for every admissible value, in every dimension.",
    Verdict.TESTED: "No counterexample was found. That is evidence, and not a proof.",
    Verdict.UNDECIDED: "The search could not do its job. Nothing is known.",
    Verdict.REFUTED: "False at a point that meets every hypothesis, however it is read.",
    Verdict.ILL_POSED: "Its shapes disagree, or it has no value at an admissible point.",
}
_REASONING = {
    "inference": ("follows from its premises", "does not follow from its premises"),
    "base": ("the base case holds", "the base case fails"),
    "step": ("the induction step holds", "the induction step fails"),
}


def counts(results: Iterable[Result]) -> dict[Verdict, int]:
    tally = Counter(result.verdict for result in results)
    return {verdict: tally[verdict] for verdict in Verdict if tally[verdict]}


def total(results: Sequence[Result]) -> str:
    """Repairs are set apart, since they are not the authors' claims."""
    repairs = sum(bool(result.claim.repairs) for result in results)
    claims = counted(len(results), "claim")
    return f"{claims} (including {counted(repairs, 'repair')})" if repairs else claims


def tally(results: Sequence[Result]) -> str:
    each = ", ".join(f"{count} {verdict}" for verdict, count in counts(results).items())
    return total(results) + (f": {each}" if each else "")


def outcome(result: Result) -> str:
    """A verdict in a few words. Reasoning that fails is not called false: its conclusion may be true."""
    if result.claim.role in _REASONING and result.verdict in (Verdict.PROVED, Verdict.REFUTED):
        words = _REASONING[result.claim.role][result.verdict.fails]
    elif result.finding.needs_context or result.finding.is_unread:
        return NEEDS_CONTEXT if result.finding.needs_context else UNREAD
    else:
        words = {
            Verdict.PROVED: "true for every admissible value",
            Verdict.TESTED: "no counterexample found",
            Verdict.UNDECIDED: "could not be decided",
            Verdict.REFUTED: "false as stated",
            Verdict.ILL_POSED: "not well defined as stated",
        }[result.verdict]
    if result.claim.at:
        words += f" at {fixed_values(result)}"
    if result.finding.proved_constants:
        words += f", with {proved_constants(result)}"
    if (readings := len(result.findings)) > 1:
        agreeing = len(readings_by_verdict(result)[result.verdict])
        words += f", under {'each' if agreeing == readings else agreeing} of its {readings} readings"
    if result.claim.draft and result.verdict.stands:
        words += ", under these guesses"
    return f"{words} (statistical)" if is_statistical(result.finding) else words


def assurance(repair: Result) -> str:
    """How far a repair that stands can be relied on."""
    if repair.verdict == Verdict.PROVED:
        return "A correction is proved:"
    return "A correction is tested, not proved:"


def fixed_values(result: Result) -> str:
    """Those to which a claim was narrowed."""
    values = (Value(Formula(name), as_shown(value)) for name, value in result.claim.at.items())
    return ", ".join(map(value_text, values))


def proved_constants(result: Result) -> str:
    return ", ".join(f"{name} = {value}" for name, value in result.finding.proved_constants.items())


def origin(claim: Claim) -> str:
    """Where a claim is from: its theorem or the like, and its file and line."""
    return ", ".join(filter(None, (claim.source, claim.place)))


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."


def fault(graph: ProofGraph, name: str) -> str:
    """What is wrong with a step itself: its statement, its reasoning, or both."""
    return "; ".join(map(outcome, graph.faults(name)))


def breaks(graph: ProofGraph, causes: Iterable[str]) -> list[str]:
    """The most exact place of each root cause: its refuted reasoning if it has any, or else the step."""
    return [result.id for name in causes for result in graph.broken_reasoning(name) or [graph.steps[name]]]


def headline(graph: ProofGraph, name: str) -> str:
    """A theorem's verdict, and the state of its proof where that is another matter."""
    result = graph.steps[name]
    words = [outcome(result), *map(outcome, graph.broken_reasoning(name))]
    if graph.standing[name] == Standing.UNSUPPORTED:
        words[0] += ", but its proof breaks"
    return sentence("; ".join(words))


def theorem_facts(graph: ProofGraph, name: str, *, most: int | None = None) -> Iterator[Fact]:
    """Where a theorem's proof first breaks, what falls with it, and what holds instead."""
    result, diagnosis = graph.steps[name], graph.diagnosis(graph.proof(name))
    own_repairs = [repair.id for repair in graph.repairs(name) if repair.verdict.stands]
    if result.verdict.stands and (words := tightness(result.finding.coverage)):
        yield Fact("tightness", [words])
    if result.rests_on:
        yield Fact("left to prove", listed(map(Ref, graph.left_to_prove(name)), most=most))
    places = breaks(graph, diagnosis.root_causes)
    if places == [name] and graph.premises(name):
        yield Fact("first breaks", ["at the last step: the steps that it cites stand"])
    groups = {
        "first breaks at": () if places == [name] else places,
        "holds instead": own_repairs,
        "steps repaired by": [repair for repair in diagnosis.repairs if repair not in own_repairs],
        "inherit a failure": [step for step in diagnosis.inherited if step != name],
        "fail, cause unknown": [step for step in diagnosis.unplaced if step != name],
        "stand without proof": [step for step in diagnosis.stand_without_proof if step != name],
        "undecided steps": [step for step in diagnosis.undecided if step != name],
    }
    yield from (Fact(label, listed(map(Ref, ids), most=most)) for label, ids in groups.items() if ids)
    for repair in (graph.steps[step] for step in own_repairs):
        if words := tightness(repair.finding.coverage):
            yield Fact("how tight", [Ref(repair.id), f": {words}"])


def extent(graph: ProofGraph, name: str) -> str:
    """How much of a theorem's proof stands."""
    steps = [graph.steps[step] for step in graph.proof(name) if step != name]
    inherited = sum(graph.standing[step.id] == Standing.INHERITS for step in steps)
    standing = sum(step.verdict.stands for step in steps)
    words = f"{standing} of {counted(len(steps), 'step')} {'stands' if standing == 1 else 'stand'}"
    if inherited:
        words += f"; {inherited} only {'inherits' if inherited == 1 else 'inherit'} a failure"
    return f"{words}."


def place(graph: ProofGraph, name: str) -> Line:
    """A step's part in the proofs, where its verdict does not say it all."""
    result = graph.steps[name]
    failing = [Ref(premise) for premise in graph.premises(name) if graph.steps[premise].verdict.fails]
    match graph.standing[name]:
        case Standing.ROOT_CAUSE if graph.broken_reasoning(name):
            return [f"a root cause: {'; '.join(map(outcome, graph.broken_reasoning(name)))}"]
        case Standing.ROOT_CAUSE if result.claim.premises:
            return ["a root cause: it fails although every step that it cites stands"]
        case Standing.ROOT_CAUSE if graph.users(name):
            return ["a root cause: it fails, and cites no earlier step"]
        case Standing.INHERITS:
            return ["it inherits the failure of ", *listed(failing)]
        case Standing.UNPLACED:
            return ["a step that it cites is undecided or was not checked, so the cause may lie there"]
        case Standing.UNSUPPORTED:
            causes = graph.diagnosis(graph.proof(name))
            places = map(Ref, (*breaks(graph, causes.root_causes), *causes.unplaced))
            return [
                "it stands, although its proof breaks at ",
                *listed(places, most=None if result.claim.theorem else 4),
            ]
    return []


def relations(graph: ProofGraph, name: str) -> Iterator[Fact]:
    """How a claim is tied to the others."""
    claim = graph.results[name].claim
    if name in graph.steps and (line := place(graph, name)):
        yield Fact("in the proof", line)
    if claim.theorem and name in graph.steps and graph.standing[name] != Standing.UNSUPPORTED:
        places = breaks(graph, graph.diagnosis(graph.proof(name)).root_causes)
        if places and places != [name]:
            yield Fact("its root causes", listed(map(Ref, places)))
    if claim.repairs:
        yield Fact("a repair of", [Ref(claim.repairs)])
    if repairs := graph.repairs(name):
        each = [span for repair in repairs for span in (", ", Ref(repair.id), f" ({repair.verdict})")]
        yield Fact("repairs" if len(repairs) > 1 else "repair", each[1:])


def has_structure(graph: ProofGraph) -> bool:
    """Whether the claims form proofs, and are not just a list."""
    claims = [step.claim for step in graph.steps.values()]
    return any(claim.theorem or claim.premises or claim.induction or claim.repairs for claim in claims)


def command(audit: Audit, name: str | None = None) -> str:
    """The shell command that checks an audit, or one claim of it, again."""
    if not audit.command:
        return ""
    if name is None:
        return shlex.join(audit.command)
    only = [f"--only={name}"] if name.startswith("-") else ["--only", name]
    fixed = next(result.claim.at for result in audit.results if result.id == name)
    at = ["--at", show_witness(fixed)] if fixed else []
    return shlex.join([*audit.target, *audit.options(name), *at, *only])


def provenance(audit: Audit) -> str:
    versions = (f"{name} {version}" for name, version in audit.versions.items())
    words = "; ".join([f"Seed {audit.seed}", *versions]) + "."
    by_options: dict[str, list[str]] = {}
    for name, options in audit.earlier.items():
        by_options.setdefault(shlex.join(options), []).append(name)
    for used, names in by_options.items():
        words += f" From an earlier run, with {used}: {''.join(map(str, listed(names, most=8)))}."
    return words


def fairness(results: Sequence[Result], text: str = "") -> Iterator[str]:
    """What a reader should bear in mind before holding a finding against the authors."""
    if text:
        yield f"The text audited: {text.rstrip('.')}."
    yield (
        "Verdicts are about the statements as they were transcribed. A slip may come from the conversion"
        " of the text or from the transcription, so compare a statement with its source before citing it."
    )
    yield (
        "A step that only inherits a failure is not a further mistake, and a statement can be true"
        " although its proof is not. An ambiguous statement gets the verdict of its most favourable reading."
    )
    yield (
        "Verdicts and root causes are computed. The notes, and any classification of a slip in them, are"
        " the transcriber's; in the papers bundled with boundcheck they are model-labelled."
    )
    if any(result.claim.draft for result in results):
        yield drafts.MEANING
    if statistical := sum(is_statistical(result.finding) and result.verdict.fails for result in results):
        yield (
            f"Refutations marked statistical ({statistical} here) rest on a fresh random sample, and each"
            " states its chance of error. All others are certified in exact or ball arithmetic."
        )
