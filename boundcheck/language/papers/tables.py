"""A translated paper as the tables of a claim file."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from boundcheck.language.contexts import declared_name
from boundcheck.language.papers.citations import Citations, Ids, claim_ids, theorem_id
from boundcheck.language.papers.document import Theorem, place
from boundcheck.language.papers.links import Link
from boundcheck.language.papers.sorts import CONSTANTS, Guess
from boundcheck.language.papers.translation import Translated, Translation

Table = dict[str, Any]
SHARED = "paper"  # the id of the context that declares the symbols


@dataclass(frozen=True)
class Question:
    """A symbol that the paper seems to use with several sorts."""

    symbol: str
    links: Mapping[str, int]  # for each sort, how many links take it


class Tables:
    def __init__(self, translated: Translated, chosen: Mapping[str, str]) -> None:
        self._hypotheses = translated.hypotheses
        supposed = {each for group in self._hypotheses.values() for each in group if each.readings}
        claims = [
            each
            for each in translated.links
            if each.link.is_counted and not each.key and each not in supposed
        ]
        self._guesses: defaultdict[str, list[Guess]] = defaultdict(list)
        for each in translated.links:
            for name, guess in each.variables.items():
                self._guesses[name].append(guess)
        # A formula that means the constant must not be lent a variable of its name.
        self._shared = {
            name: Guess(chosen[name]) if name in chosen else _commonest(guesses)
            for name, guesses in sorted(self._guesses.items(), key=lambda item: item[0].lower())
            if name in chosen or name not in CONSTANTS
        }
        ids = Ids([SHARED])
        self._theorems = {theorem: ids.new(theorem_id(theorem)) for theorem in self._hypotheses}
        needed = {fact for each in translated.links for fact in each.offered}
        definitions = [
            each for each in translated.links if each.key and (each in needed or each.link.is_counted)
        ]
        self._definitions = {each: ids.new(f"def:{declared_name(each.key)}") for each in definitions}
        links = [each.link for each in claims]
        self._ids, self._citations = claim_ids(links), Citations(links)
        shared = {"id": SHARED, "as_needed": True, "vars": {n: _marked(g) for n, g in self._shared.items()}}
        self.contexts = [
            _filled(shared),
            *map(self._definition, definitions),
            *map(self._theorem, self._theorems),
        ]
        self.claims = list(map(self._claim, claims))

    def questions(self) -> list[Question]:
        """The one that bears on most links first."""
        sorts = {name: Counter(guess.kind for guess in guesses) for name, guesses in self._guesses.items()}
        found = [
            Question(name, dict(counts.most_common())) for name, counts in sorts.items() if len(counts) > 1
        ]
        unanswered = [
            each for each in found if each.symbol not in self._shared or self._shared[each.symbol].why
        ]
        return sorted(unanswered, key=lambda question: -sum(question.links.values()))

    def _definition(self, definition: Translation) -> Table:
        link = definition.link
        return _filled({
            "id": self._definitions[definition],
            "place": link.place,
            "latex": link.latex,
            "as_needed": True,
            "vars": _opaque([definition]),
            "let": {definition.key: definition.text},
            "guesses": _reading_guesses([definition]),
        })  # fmt: skip

    def _theorem(self, theorem: Theorem) -> Table:
        hypotheses = self._hypotheses[theorem]
        read = [each for each in hypotheses if each.readings]
        unread = [
            f"that this hypothesis, which could not be read, is not needed: {each.link.latex}"
            for each in hypotheses
            if not each.readings
        ]
        return _filled({
            "id": self._theorems[theorem],
            "place": place(theorem.opening),
            "latex": r", \quad ".join(each.link.latex for each in hypotheses),
            "as_needed": True,
            "vars": _opaque(read),
            "assume": list(dict.fromkeys(each.text for each in read)),
            "guesses": [*_reading_guesses(read), *unread],
        })  # fmt: skip

    def _claim(self, claim: Translation) -> Table:
        link, stated_in = claim.link, claim.link.math.stated_in
        cites = self._citations.unknown(link)
        notes = [*link.sign.notes, *([f"cites {', '.join(cites)}"] if cites else [])]
        about = {
            "id": self._ids[link],
            "source": _source(link),
            "place": link.place,
            "latex": link.latex,
            "note": f"In the paper: {'; '.join(notes).rstrip('.')}." if notes else "",
            "theorem": stated_in is not None and stated_in.kind == "theorem" and link.role == "claim",
            "uses": [self._ids[other] for other in self._citations.uses[link]],
            "draft": True,
        }
        return _filled(
            about | (self._statement(claim) if claim.readings else {"given": [SHARED], "needs": claim.needs})
        )

    def _statement(self, claim: Translation) -> Table:
        link = claim.link
        conditions = [fact for fact in claim.facts if fact.link in link.conditions]
        stated = [fact.link.math.stated_in for fact in claim.facts if not fact.key and fact not in conditions]
        own = self._hypotheses.get(link.math.theorem, ()) if link.math.theorem else ()
        if all(each in claim.offered for each in own if each.readings):  # so that an edit there reaches it
            stated.append(link.math.theorem)
        theorems = [self._theorems[theorem] for theorem in dict.fromkeys(stated) if theorem in self._theorems]
        variables = {
            name: _marked(guess)
            for name, guess in claim.variables.items()
            if name not in self._shared or self._shared[name].domain != guess.domain
        }
        guesses = _reading_guesses([claim, *conditions])
        guesses += [
            f"that this, which could not be joined to it, is not needed: {other.latex}"
            for other in claim.left_out
        ]
        if link.role != "claim":
            guesses.append(f"that it is a claim, although the paper seems to give it as a {link.role}")
        readings = {
            f"reading {position}": {"show": reading.text}
            for position, reading in enumerate(claim.readings, 1)
        }
        return {
            "given": [SHARED, *(self._definitions[fact] for fact in claim.offered if fact.key), *theorems],
            "guesses": guesses,
            "vars": variables | _opaque([claim, *conditions]),
            "assume": [each.text for each in conditions],
            "show": claim.text,
            "readings": readings if len(readings) > 1 else {},
        }


def _filled(table: Table) -> Table:
    return {key: value for key, value in table.items() if value}


def _commonest(guesses: Sequence[Guess]) -> Guess:
    counts = Counter(guess.domain for guess in guesses)
    return max(guesses, key=lambda guess: counts[guess.domain])


def _marked(guess: Guess) -> object:
    return {"guess": guess.domain, "why": guess.why} if guess.why else guess.domain


def _opaque(translations: Iterable[Translation]) -> Table:
    terms = (term for each in translations for term in each.opaque.values())
    return {term.name: {"opaque": term.latex, "domain": term.domain} for term in terms}


def _reading_guesses(translations: Iterable[Translation]) -> list[str]:
    readings = (each.readings[0] for each in translations)
    sentences = [
        words
        for reading in readings
        for words in (*reading.guesses, *reading.questions)
        if not words.endswith(
            tuple(term.name for term in reading.opaque)
        )  # those are marked among the variables
    ]
    return list(dict.fromkeys(sentences))


def _source(link: Link) -> str:
    """A theorem's printed number is known only to TeX, so it goes by its label or its title."""
    theorem = link.math.theorem
    if theorem is None:
        return "A proof" if link.math.proof else ""
    kind = theorem.kind.capitalize()
    name = theorem.label if theorem.label.startswith(f"{kind} ") else f"{kind} {theorem.label}".strip()
    if theorem.title:
        name += f" ({theorem.title})"
    elif not theorem.label:
        name += f" at line {theorem.opening.line}"
    return name if link.math.stated_in else f"Proof of {name}"
