"""Guesses at the domains of a formula's symbols: from the paper's words, else by use, else by the letter."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from boundcheck.language.latex.readings import declared, resolve
from boundcheck.language.latex.tokens import Unreadable
from boundcheck.language.latex.tree import Node
from boundcheck.language.latex.uses import Index, Role, Use, uses
from boundcheck.language.mentions import mentioned
from boundcheck.language.papers.declarations import Declaration
from boundcheck.language.papers.document import Math

CONSTANTS = ("e", "pi", "I")  # they keep their usual meaning, unless the paper declares them
_COUNT, _POSITIVE = "int[1, inf)", "real(0, inf)"
_FUNCTIONS = {*"fghF", "ell", "phi", "psi", "Phi", "Psi", "O", "o", "Omega", "Theta"}
_COUNTS = {*"ndmkijNKT"}
_POSITIVES = {*"LCG", "eta", "epsilon", "sigma", "lambda", "mu", "gamma", "kappa", "rho", "tau", "alpha"}
_VECTORS = {*"xyzuvwg", "theta"}
_VECTORS_TOO = {*"abfrs", "beta", "mu", "xi", "epsilon", "Delta"}
_ARRAY_ROLES = {"normed", "inner", "transposed", "matrix"}
_NUMBER_ROLES = {"root", "log", "divisor", "exponent", "limit", "index"}
_KINDS = {"real": "a number", "int": "a number", "list": "a list"}
_KINDS |= dict.fromkeys(("vector", "unit", "simplex"), "a vector")


@dataclass(frozen=True)
class Guess:
    domain: str
    why: str = ""  # empty if the user gave it

    @property
    def kind(self) -> str:
        return _KINDS.get(re.split(r"\W", self.domain)[0], "a matrix")


class Evidence:
    """All that a paper says of its symbols and does with them. `chosen` holds the user's own domains."""

    def __init__(
        self, stated: Iterable[Declaration], used: Iterable[tuple[Math, Use]], chosen: Mapping[str, str]
    ) -> None:
        self.chosen = {name: Guess(domain) for name, domain in chosen.items()}
        self._counts: defaultdict[tuple[int, str, str], Counter[str]] = defaultdict(Counter)
        for math, use in used:
            self._counts[math.chapter, use.stem, use.font].update(("any", *use.roles))
        said: defaultdict[tuple[object, str, str], list[Guess]] = defaultdict(list)
        for each in stated:
            math, guess = each.link.math, Guess(each.domain, f"the paper says {each.link.latex}")
            names = [each.symbol.name, *([f"{each.symbol.stem}[]"] if each.symbol.indices else [])]
            for scope in (math.theorem or math.proof, math.chapter):
                for name in names:
                    said[scope, name, each.symbol.font].append(guess)
        self._said = {key: _commonest(guesses) for key, guesses in said.items() if key[0] is not None}

    def stated(self, name: str, font: str, math: Math) -> Guess | None:
        keys = ((scope, name, font) for scope in (math.theorem or math.proof, math.chapter))
        return next(filter(None, map(self._said.get, keys)), None)

    def share(self, use: Use, math: Math, roles: Iterable[str]) -> float:
        counts = self._counts.get((math.chapter, use.stem, use.font), Counter())
        return sum(counts[role] for role in roles) / (counts["any"] + 1)

    def guesses(self, found: Sequence[Use], math: Math) -> Iterator[dict[str, Guess]]:
        """The likeliest first: by the whole paper, by this formula alone, and with numbers for all."""
        seen, alone = [], Evidence((), (), {})
        attempts = [(self, "used"), (self, "likely"), (alone, "used"), (alone, "likely")]
        # Numbers commute, so with them a false step about matrices could pass.
        if not any(use.roles & {"transposed", "matrix"} for use in found):
            attempts.append((alone, "none"))
        for evidence, arrays in attempts:
            guesses = _Guesser(evidence, found, math, arrays).guesses
            if (domains := {name: guess.domain for name, guess in guesses.items()}) not in seen:
                seen.append(domains)
                yield guesses


def _commonest(guesses: list[Guess]) -> Guess:
    counts = Counter(guess.domain for guess in guesses)
    return max(guesses, key=lambda guess: counts[guess.domain])


class _Guesser:
    """`arrays` says which symbols are arrays: those "used" as one, also the "likely" letters, or "none"."""

    def __init__(self, evidence: Evidence, found: Sequence[Use], math: Math, arrays: str) -> None:
        self._evidence, self._math = evidence, math
        self._has_arrays, self._by_letter = arrays != "none", arrays == "likely"
        self._by_name: defaultdict[str, list[Use]] = defaultdict(list)
        lists = {use.stem for use in found if self._is_entry(use)}
        for use in found:
            is_entry = use.stem in lists and not any(_is_word(index) for index in use.indices)
            self._by_name[use.stem if is_entry else use.name].append(use)
        self.guesses: dict[str, Guess] = {}
        self._ranges: dict[str, Guess] = {}  # of the free letters that index a list
        for name, own in self._by_name.items():
            if name in evidence.chosen:
                self.guesses[name] = evidence.chosen[name]
            elif name in lists:
                self.guesses[name] = self._list(name, own)
            elif not self._is_function(own) and not self._is_constant(own[0]):
                self.guesses[name] = self._single(name, own)
        self.guesses |= {name: guess for name, guess in self._ranges.items() if name not in evidence.chosen}
        if self._by_letter:
            self.guesses = {name: _square(guess) for name, guess in self.guesses.items()}
        self._add_sizes()

    def _is_entry(self, use: Use) -> bool:
        chosen = self._evidence.chosen.get(use.stem)
        return any(index.is_bound for index in use.indices) or bool(chosen and chosen.kind == "a list")

    def _stated(self, name: str, use: Use) -> Guess | None:
        return self._evidence.stated(name, use.font, self._math)

    def _is_constant(self, use: Use) -> bool:
        is_customary = use.stem == "I" or (use.name in CONSTANTS and use.font != "bold")
        return is_customary and use.font != "cal" and not self._stated(use.name, use)

    def _is_function(self, own: list[Use]) -> bool:
        use = own[0]
        if not all("called" in each.roles for each in own) or self._stated(use.name, use):
            return False
        is_customary = use.stem.split("_")[0] in _FUNCTIONS or use.font in ("cal", "upright", "bb", "sf")
        return is_customary or not self._has_arrays or self._evidence.share(use, self._math, ["called"]) > 0.6

    def _single(self, name: str, own: list[Use]) -> Guess:
        use, roles = own[0], {role for each in own for role in each.roles}
        stated = self._stated(name, use) or self._stated(f"{use.stem}[]", use)
        is_array = self._has_arrays and any(each.roles & _ARRAY_ROLES for each in own)
        is_number = not is_array and bool(roles & _NUMBER_ROLES)
        if stated and not (is_array if stated.kind == "a number" else is_number):
            is_count = stated.domain.startswith("real") and roles & {"limit", "index"}
            return replace(stated, domain=_COUNT) if is_count else stated
        if self._has_arrays and not is_number:
            whole = self._stated(use.stem, use)
            if is_array and whole and whole.kind != "a number":
                return replace(whole, why=f"it is used like {use.stem}, and {whole.why}")
            if array := self._array(use, roles):
                return array
        return self._number(use, roles)

    def _array(self, use: Use, roles: set[Role]) -> Guess | None:
        letter = use.stem.split("_")[0]
        is_capital, is_bold = letter[0].isupper(), use.font == "bold"
        is_likely = letter in _VECTORS or (is_capital and letter not in _POSITIVES | _COUNTS)
        if (
            roles & _ARRAY_ROLES
            or ("applied" in roles and is_likely)
            or self._evidence.share(use, self._math, _ARRAY_ROLES) > 0.25
        ):
            why = "it is used as one"
        elif is_bold:
            why = "it is bold"
        elif self._by_letter and (is_likely or letter in _VECTORS_TOO):
            why = "by its letter, beside other arrays"
        else:
            return None
        if "matrix" in roles or is_capital:
            return Guess("matrix(d, d)" if "transposed" in roles else "sym(d)", why)
        return Guess("vector(d)", why)

    def _number(self, use: Use, roles: set[Role]) -> Guess:
        letter = use.stem.split("_")[0]
        if roles & {"limit", "index"} or self._evidence.share(use, self._math, ["limit", "index"]) > 0.3:
            return Guess(_COUNT, "it is an index or the end of a range")
        if letter in _COUNTS or letter == "delta":
            return Guess("real(0, 1)" if letter == "delta" else _COUNT, "by its letter")
        signed = ["root", "log", "divisor"]
        if roles.intersection(signed) or self._evidence.share(use, self._math, signed) > 0.1:
            return Guess(_POSITIVE, "it is under a root or a logarithm, or is a divisor")
        return Guess(_POSITIVE if letter in _POSITIVES else "real", "by its letter")

    def _list(self, name: str, own: list[Use]) -> Guess:
        """A vector whose entries are used is a list too, since papers count from 1."""
        depth = max(len(use.indices) for use in own)
        entries = [use for use in own if len(use.indices) == depth]
        whole = self._stated(name, own[0]) if any(not use.indices for use in own) else None
        sizes = re.findall(r"\w+", whole.domain)[1:] if whole and whole.kind != "a number" else []
        is_entry_of_array = any(len(use.indices) < depth and use.roles & _ARRAY_ROLES for use in own)
        domain = "real" if is_entry_of_array else self._single(f"{name}[]", entries).domain
        for axis in reversed(range(depth)):
            indices = [use.indices[axis] for use in own if len(use.indices) > axis]
            domain = f"list({domain}, {self._range(indices, sizes[axis] if axis < len(sizes) else 'n')})"
        return Guess(domain, "a sum or the like runs over its index")

    def _range(self, indices: list[Index], size: str) -> str:
        ends = [list(map(_text, index.ends)) for index in indices if index.ends]
        ends = [
            pair for pair in ends if all(end and {*_letters(end)} <= self._by_name.keys() for end in pair)
        ]
        first, last = ends[0] if ends else ("1", size)
        texts = [index.text for index in indices]
        letters = {letter for index in indices if not index.is_bound for letter in index.letters}
        for letter in sorted(letters.difference(_letters(f"{first} + {last}"))):
            self._ranges.setdefault(letter, Guess(f"int[{first}, {last}]", "it is an index"))
        is_from_zero = "0" in texts or first == "0" or any(text.endswith("minus_1") for text in texts)
        beyond = 2 if any(text.endswith("plus_1") for text in texts) else 1
        return f"range({0 if is_from_zero else 1}, {last} + {beyond})"

    def _add_sizes(self) -> None:
        """A size whose letter the formula uses for something else gets a name of its own."""
        for name, guess in list(self.guesses.items()):
            for size in _letters(guess.domain, "domain") if guess.why else []:
                known = self._evidence.chosen.get(size) or self.guesses.get(size)
                is_taken = known.kind != "a number" or size == name if known else size in self._by_name
                if is_taken:
                    guess = replace(guess, domain=re.sub(rf"\b{size}\b", f"{size}_size", guess.domain))
                    self.guesses |= {name: guess, f"{size}_size": Guess(_COUNT, "it is a size")}
                elif not known or (known.why and not known.domain.startswith("int")):
                    self.guesses[size] = Guess(_COUNT, "it is a size")


def _letters(text: str, start: Literal["expression", "domain"] = "expression") -> list[str]:
    return sorted(name for name in mentioned(text, start) if name.isidentifier() and name != "inf")


def _square(guess: Guess) -> Guess:
    """With one size for all, where the paper's own sizes do not fit those that were guessed."""
    domain = re.sub(r"(vector|unit|simplex|sym|psd|pd)\(\w+\)", r"\1(d)", guess.domain)
    domain = re.sub(r"matrix\(\w+, \w+\)", "matrix(d, d)", domain)
    return (
        guess
        if domain == guess.domain or not guess.why
        else Guess(domain, f"{guess.why}; the sizes were made equal")
    )


def _is_word(index: Index) -> bool:
    """As in `L_{\\max}`."""
    return not index.letters and not index.text.isdigit()


def _text(end: Node) -> str:
    with suppress(Unreadable):
        return resolve(end, declared({use.name: _COUNT for use in uses(end)}))[0].text
    return ""
