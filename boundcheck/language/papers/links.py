"""A paper's links, each with its part in the argument: a claim, a definition or a hypothesis."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from boundcheck.language.latex.tokens import Token, spelled
from boundcheck.language.papers.chains import chains
from boundcheck.language.papers.document import Math, Theorem, place
from boundcheck.language.papers.pieces import COMPARISONS, DEFINED_BY, DEFINES, RELATIONS, Chain, Sign

Role = Literal["claim", "definition", "hypothesis", "mention"]
_MAX_LATEX = 4000  # characters of a formula that is kept although it could not be read
_MAX_CONDITIONS = 12
_SUPPOSING = {"suppose", "supposing", "assume", "assuming", "if", "provided", "whenever"}
_INTRODUCING = {"let", "for", "with", "given", "when", "where", "fix", "consider", "satisfying", "such"}
_CONCLUDING = {"then", "have", "holds", "get", "obtain", "implies", "particular"}
_DEFINING = {"let", "define", "defining", "defined", "denote", "where", "write"}
_CHOOSING = {"set", "setting", "choose", "choosing", "take", "taking", "letting", "put", "pick"}


@dataclass(eq=False)
class Link:
    """Two sides and the relation between them."""

    left: list[Token]
    sign: Sign
    right: list[Token]
    math: Math
    role: Role
    is_counted: bool = False  # a comparison in a display or a theorem's conclusion, and so in the inventory
    is_local: bool = False  # a hypothesis of one part of a theorem, and not of the whole
    conditions: list["Link"] = field(default_factory=list)  # hypotheses of this link alone
    implied_by: list["Link"] = field(default_factory=list)

    @property
    def tokens(self) -> list[Token]:
        if self.math.problem:
            return self.math.tokens
        texts = {DEFINES: ":=", DEFINED_BY: "=:"}.get(self.sign.token.text, [self.sign.token.text])
        sign = [self.sign.token._replace(text=text) for text in (" ", *texts, " ")]
        return [*self.left, *sign, *self.right]

    @property
    def latex(self) -> str:
        written = " ".join(spelled(self.tokens).split())
        return written[:_MAX_LATEX] if self.math.problem else written

    @property
    def problem(self) -> str:
        """Why its tokens are not those of a formula, if they are not."""
        failures = self.math.failures
        return self.math.problem or next((failures[t.text] for t in self.tokens if t.text in failures), "")

    @property
    def place(self) -> str:
        return place(self.sign.token)


def links(formulas: Sequence[Math]) -> list[Link]:
    """In the order in which they can be read: a definition that follows its display comes before it."""
    found: list[Link] = []
    last_side: list[Token] = []
    display, display_start = list[Link](), 0  # the links of the last display
    concluded: set[Theorem | None] = set()
    waiting: list[Link] = []  # the hypotheses of a theorem's later part
    for math in formulas:
        own = list(_links_of(math, last_side))
        claims = [link for link in own if link.role == "claim"]
        trails = not math.is_display and "$$" in math.lead
        if math.stated_in in concluded:
            hypotheses = [link for link in own if link.role == "hypothesis"]
            for link in hypotheses:
                link.is_local = True
            for link in display if trails else claims:
                link.conditions = [*link.conditions, *(hypotheses if trails else waiting)][:_MAX_CONDITIONS]
            if not trails:
                waiting = [] if claims else [*waiting, *hypotheses][:_MAX_CONDITIONS]
        elif claims and math.stated_in:
            concluded.add(math.stated_in)
            waiting = []
        early = [link for link in own if link.role == "definition" and (trails or not link.is_counted)]
        if math.is_display:
            display, display_start = claims, len(found)
            last_side = own[-1].right if own else math.tokens
        at = display_start if trails else len(found)
        found[at:at] = early
        found += [link for link in own if link not in early]
    return found


def _links_of(math: Math, last_side: list[Token]) -> Iterator[Link]:
    has_relation = any(token.text in RELATIONS for token in math.tokens)
    if math.failures and math.is_display and not has_relation:  # one of those macros may hold it
        math.problem = next(iter(math.failures.values()))
    if math.problem:
        yield Link([], Sign(math.opening), [], math, "claim", is_counted=True)
    if math.problem or not has_relation:
        return
    role, before = _role(math), list[Link]()
    for chain in chains(math.tokens):
        if not chain.sides[0] and math.is_display:
            chain.sides[0] = last_side
        conditions = [link for each in chain.conditions for link in _conditions(each, math)]
        yield from (link for link in conditions if link.role == "definition")
        own = list(_chain_links(chain, math, role))
        for link in own:
            link.is_counted = link.sign.token.text in COMPARISONS and (
                math.is_display or link.role == "claim"
            )
            link.conditions = [each for each in conditions[:_MAX_CONDITIONS] if each.role == "hypothesis"]
            link.implied_by = before[-_MAX_CONDITIONS:] if chain.is_implied else []
        yield from own
        before = own


def _chain_links(chain: Chain, math: Math, role: Role) -> Iterator[Link]:
    for position, (sign, (left, right)) in enumerate(zip(chain.signs, pairwise(chain.sides), strict=True)):
        text, own = sign.token.text, role
        if text in (DEFINES, DEFINED_BY):
            own = "definition"
        elif role == "definition" and (position or text != "="):
            own = "claim" if math.is_display else _plain_role(math)
        if own == "claim" and text not in COMPARISONS:
            own = "mention"
        is_named = text == r"\in" and position == 1 and chain.signs[0].token.text in ("=", DEFINES)
        yield Link(chain.sides[0] if is_named else left, sign, right, math, own)  # as in "y = (a, b) \in S"


def _conditions(chain: Chain, math: Math) -> Iterator[Link]:
    chain.sides[0] = chain.sides[0][chain.is_quantifier :]
    for link in _chain_links(chain, math, "hypothesis"):
        if link.sign.token.text == "=" and chain.lead.lower().startswith(("where", "with")):
            link.role = "definition"
        yield link


def _role(math: Math) -> Role:
    """Of the formula's first link, by the words before it."""
    cues = _DEFINING | _CHOOSING if math.theorem else _DEFINING
    words = [word for word in math.lead if word not in ("and", "$", ",")]
    if math.is_display:
        is_defining = not cues.isdisjoint(math.lead[-1:]) or _clause_has(
            math, {"define", "defined", "denote"}
        )
    else:
        is_defining = not cues.isdisjoint(words[-1:])
    is_in_definition = math.stated_in is not None and math.stated_in.kind == "definition"
    return "definition" if is_defining or (is_in_definition and math.is_display) else _plain_role(math)


def _plain_role(math: Math) -> Role:
    kind = math.stated_in.kind if math.stated_in else ""
    if kind in ("assumption", "condition"):
        return "hypothesis"
    if kind in ("", "definition", "remark", "example", "exercise"):
        return "claim" if math.is_display else "mention"
    if math.is_display:
        return "hypothesis" if _clause_has(math, _SUPPOSING) or math.lead[-1:] == ("satisfying",) else "claim"
    cues = [word for word in math.lead if word in _SUPPOSING | _INTRODUCING | _CONCLUDING]
    if not cues:
        return "mention"
    return "claim" if cues[-1] in _CONCLUDING else "hypothesis"


def _clause_has(math: Math, cues: set[str]) -> bool:
    for word in reversed(math.lead):
        if word in cues:
            return True
        if word in (",", "$$") or word in _CONCLUDING:
            break
    return False
