"""Each link in the claim language, with the paper's definitions and hypotheses that bear on it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from boundcheck.claims.statement import Malformed
from boundcheck.language.contexts import Context, declared_name, lent
from boundcheck.language.latex.parser import parse
from boundcheck.language.latex.readings import Opaque, Reading, Undeclared, declared, resolve
from boundcheck.language.latex.tokens import Tokens, Unreadable
from boundcheck.language.latex.tree import Fenced, Listed, Node, Run
from boundcheck.language.latex.uses import Use, uses
from boundcheck.language.papers.declarations import Declaration, declarations, symbol_of
from boundcheck.language.papers.document import Theorem
from boundcheck.language.papers.links import Link
from boundcheck.language.papers.pieces import DEFINED_BY
from boundcheck.language.papers.sorts import Evidence, Guess
from boundcheck.language.transcripts import Transcript
from boundcheck.support.errors import InputError

MAX_FACTS = 30  # definitions, and again hypotheses, that one link is given


@dataclass(frozen=True, eq=False)
class Translation:
    link: Link
    readings: Sequence[Reading] = ()  # of a definition, its right side
    needs: str = ""  # why there are none
    key: str = ""  # of a definition, in `let`
    variables: Mapping[str, Guess] = field(default_factory=dict)  # with those of the facts that it needs
    facts: Sequence[Translation] = ()  # definitions, each after those that it needs, and hypotheses
    offered: Sequence[Translation] = ()  # those, and the others that it was built with but does not need
    left_out: Sequence[Link] = ()  # facts that bear on it, but did not fit its symbols

    @property
    def text(self) -> str:
        return self.readings[0].text

    @property
    def opaque(self) -> dict[str, Opaque]:
        return {term.name: term for reading in self.readings for term in reading.opaque}

    def without(self, unused: Iterable[Translation]) -> Translation:
        """With a record of those among some facts that are about its variables."""

        def names(fact: Translation) -> Iterable[str]:
            return [declared_name(fact.key)] if fact.key else fact.variables

        return replace(
            self, left_out=[f.link for f in unused if not self.variables.keys().isdisjoint(names(f))]
        )


@dataclass(frozen=True)
class Translated:
    """`links` holds the claims, and the definitions and hypotheses too."""

    links: Sequence[Translation]
    hypotheses: Mapping[Theorem, Sequence[Translation]]


def translate(links: Sequence[Link], own: Transcript) -> Translated:
    """`own` holds the user's declarations, which come before every guess."""
    translator = _Translator(links, own)
    translations = [each for link in links if link.role != "mention" if (each := translator.read(link))]
    return Translated(translations, translator.hypotheses)


class _Misfit(Unreadable):
    """A reading cannot be built with the sorts that were guessed."""


class _Translator:
    def __init__(self, links: Sequence[Link], own: Transcript) -> None:
        self._own = {table: dict(own.tables.get(table, {})) for table in ("vars", "random", "let")}
        self._own_names = {declared_name(key) for key in (*self._own["random"], *self._own["let"])}
        self._trees = {link: _parsed(link) for link in links if link.is_counted}
        stated = list(declarations(links))
        self._declaring = {each.link for each in stated if _is_membership(each)}
        used = [(link.math, use) for link, (_, found) in self._trees.items() for use in found]
        self._evidence = Evidence(stated, used, self._own["vars"])
        self._definitions: dict[tuple[object, str, str], Translation] = {}  # by scope, name and font
        self._assumptions: defaultdict[int, list[Translation]] = defaultdict(list)  # by chapter
        self._conditions: dict[Link, Translation] = {}
        self.hypotheses: defaultdict[Theorem, list[Translation]] = defaultdict(list)

    def read(self, link: Link) -> Translation | None:
        """Nothing for an aside that says no more than a domain does, or that is no usable definition."""
        math = link.math
        if link in self._declaring:
            return None
        is_fixing = link.role == "hypothesis" and link.sign.token.text == "=" and not link.is_local
        if (link.role == "definition" or is_fixing) and (definition := self._definition(link)):
            return definition
        is_supposed = link.role == "hypothesis" or (link.role == "definition" and not link.is_counted)
        if is_supposed and math.stated_in and not link.is_local:
            hypothesis = self._statement(link, [])
            if len(self.hypotheses[math.stated_in]) >= MAX_FACTS:
                hypothesis = Translation(link, needs=f"a theorem with at most {MAX_FACTS} hypotheses")
            self.hypotheses[math.stated_in].append(hypothesis)
            if math.stated_in.kind in ("assumption", "condition") and hypothesis.readings:
                self._assumptions[math.chapter].append(hypothesis)
            return hypothesis
        if not link.is_counted:
            return None
        hypotheses = self.hypotheses.get(math.theorem, [])[:MAX_FACTS] if math.theorem else []
        conditions = [self._condition(each) for each in link.conditions]
        return self._statement(link, [*self._assumptions[math.chapter][:MAX_FACTS], *hypotheses, *conditions])

    def _condition(self, link: Link) -> Translation:
        if link not in self._conditions:
            self._conditions[link] = self._statement(link, [])
        return self._conditions[link]

    def _statement(self, link: Link, hypotheses: Sequence[Translation]) -> Translation:
        tree, found = self._trees.get(link) or _parsed(link)
        if isinstance(tree, Unreadable):
            return Translation(link, needs=_needs(tree))
        try:
            translation = self._likeliest(
                Translation(link), tree, found, [h for h in hypotheses if h.readings]
            )
        except Unreadable as error:
            return Translation(link, needs=_needs(error))
        unread = [each.link for each in hypotheses if not each.readings and each.link in link.conditions]
        return replace(translation, left_out=[*translation.left_out, *unread])

    def _definition(self, link: Link) -> Translation | None:
        head, body = (
            (link.right, link.left) if link.sign.token.text == DEFINED_BY else (link.left, link.right)
        )
        try:
            symbol, *parameters = _head(head)
            name = symbol.name
            tree = parse(body)
            found = uses(tree)
            is_setting = not found and not link.math.theorem  # as in an experiment
            if is_setting or name in self._own_names or name in self._own["vars"]:
                return None
            key = f"{name}({', '.join(use.name for use in parameters)})" if parameters else name
            definition = self._likeliest(Translation(link, key=key), tree, [*found, *parameters], [])
        except Unreadable:
            return None
        names = {*definition.variables, *(declared_name(fact.key) for fact in definition.facts)}
        # An opaque term would be one number, whatever the arguments.
        if name in names or len(definition.readings) > 1 or (parameters and definition.opaque):
            return None
        arguments = {use.name for use in parameters}
        variables = {other: guess for other, guess in definition.variables.items() if other not in arguments}
        definition = replace(definition, variables=variables)
        self._definitions[_scopes(link)[0], name, symbol.font] = definition
        return definition

    def _likeliest(
        self, blank: Translation, tree: Node, found: Sequence[Use], hypotheses: Sequence[Translation]
    ) -> Translation:
        """The first guess at the sorts under which it can be built, with as many of its facts as fit."""
        link, errors = blank.link, list[Unreadable]()
        defined = (self._defined(use, link) for use in found)
        definitions = _closure(filter(None, defined))[-MAX_FACTS:]
        every = list(dict.fromkeys([*definitions, *_closure(hypotheses)]))
        has_functions = any("(" in definition.key for definition in definitions)
        for guesses in self._evidence.guesses(found, link.math):
            alone = self._attempt(replace(blank, variables=guesses), tree)
            if isinstance(alone, Unreadable):
                errors.append(alone)
                if not has_functions:
                    continue
            choices = filter(None, dict.fromkeys(map(tuple, (every, definitions))))
            joined = (
                replace(blank, variables=v, facts=facts) for facts in choices for v in _joined(guesses, facts)
            )
            for attempt in chain((self._attempt(each, tree) for each in joined), [alone]):
                if isinstance(attempt, Translation):
                    return attempt.without([fact for fact in every if fact not in attempt.offered])
        raise next((error for error in errors if error.needs), errors[0])

    def _defined(self, use: Use, link: Link) -> Translation | None:
        return next(
            filter(None, (self._definitions.get((scope, use.name, use.font)) for scope in _scopes(link))),
            None,
        )

    def _attempt(self, attempt: Translation, tree: Node) -> Translation | Unreadable:
        """Read and built with these variables and facts, and left with only those that it needs."""
        let = {fact.key: fact.text for fact in attempt.facts if fact.key} | self._own["let"]
        taken = self._own_names | set(map(declared_name, let))
        guesses = self._evidence.chosen | dict(attempt.variables)
        domains = {name: guess.domain for name, guess in guesses.items() if name not in taken}
        try:
            theirs = {term.name: term.domain for fact in attempt.facts for term in fact.opaque.values()}
            readings = resolve(tree, declared(domains | theirs, self._own["random"], let), opaque=True)
            # The user may have defined an opaque term by its name.
            readings = [
                replace(r, opaque=tuple(t for t in r.opaque if t.name not in taken)) for r in readings
            ]
            attempt = replace(attempt, readings=readings)
            opaque = [term for each in (*attempt.facts, attempt) for term in each.opaque.values()]
            if len({term.name for term in opaque}) < len({(term.name, term.domain) for term in opaque}):
                raise InputError("two of its opaque terms have one name")
            tables = {"vars": domains | {term.name: term.domain for term in opaque}, "let": let}
            assumed = tuple(fact.text for fact in attempt.facts if not fact.key)
            context = Context(Transcript(tables | {"random": self._own["random"]}, assumed), as_needed=True)
            own = Transcript(show=attempt.text)
            if attempt.key:
                own = Transcript({"let": {attempt.key: attempt.text}}, show=f"{attempt.key} == {attempt.key}")
            others = [Transcript(show=reading.text) for reading in readings[1:]]
            parts = lent([context], Context(own), others).parts
            if isinstance(statement := parts.then(own).statement(), Malformed):
                raise InputError(statement.reason)
        except Unreadable as error:
            return error
        except (InputError, RecursionError) as error:
            return _Misfit(str(error))
        variables = {name: guesses[name] for name in parts.tables["vars"] if name in domains}
        needed = [
            f for f in attempt.facts if (f.key in parts.tables["let"] if f.key else f.text in parts.assume)
        ]
        return replace(attempt, variables=variables, facts=needed, offered=attempt.facts)


def _parsed(link: Link) -> tuple[Node | Unreadable, list[Use]]:
    try:
        if link.problem:
            raise Unreadable(link.problem)
        tree = parse(link.tokens)
        return tree, uses(tree)
    except Unreadable as error:
        return error, []


def _needs(error: Unreadable) -> str:
    cause = str(error).partition("\n")[0]
    return (
        error.needs
        or f"{'declared sorts' if isinstance(error, _Misfit | Undeclared) else 'other notation'}: {cause}"
    )


def _is_membership(declaration: Declaration) -> bool:
    return declaration.link.sign.token.text in (r"\in", "∈")


def _scopes(link: Link) -> list[object]:
    """Where its definitions are looked for, the innermost first. A definition's environment is no scope."""
    theorem = link.math.theorem
    is_general = theorem is not None and theorem.kind in ("definition", "assumption", "condition")
    inner = None if is_general else theorem or link.math.proof
    return [link.math.chapter] if inner is None else [inner, link.math.chapter]


def _head(tokens: Tokens) -> list[Use]:
    """The symbol that a left side defines, and then its parameters."""
    match tree := parse(tokens):
        case Run((function, Fenced("(", inside, ")"))):
            nodes = [function, *(inside.items if isinstance(inside, Listed) else [inside])]
        case _:
            nodes = [tree]
    symbols = list(filter(None, map(symbol_of, nodes)))
    if len(symbols) < len(nodes):
        raise Unreadable("its left side is not a name")
    return symbols


def _closure(facts: Iterable[Translation]) -> list[Translation]:
    return list(dict.fromkeys(each for fact in facts for each in (*fact.facts, fact)))


def _joined(guesses: Mapping[str, Guess], facts: Sequence[Translation]) -> Iterator[dict[str, Guess]]:
    """With the facts' variables. Where they disagree, the formula's own guess is tried first."""
    theirs = {name: guess for fact in facts for name, guess in fact.variables.items()}
    yield theirs | dict(guesses)
    if any(name in theirs and theirs[name].kind != guess.kind for name, guess in guesses.items()):
        yield dict(guesses) | theirs
