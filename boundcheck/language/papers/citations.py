"""The id of each link, and the links that it cites."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import PurePosixPath

from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from boundcheck.language.papers.document import Theorem
from boundcheck.language.papers.links import Link

MAX_USES = 60  # for one claim; those that come last in the paper are kept


class Ids:
    """Gives each id once, numbering those that are asked for again."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken, self._asked = set(taken), Counter[str]()

    def new(self, wanted: str) -> str:
        name = wanted = "-".join(wanted.replace("/", " ").split())[:80] or "claim"
        while name in self._taken:
            self._asked[wanted] += 1
            name = f"{wanted}-{self._asked[wanted] + 1}"
        self._taken.add(name)
        return name


def theorem_id(theorem: Theorem) -> str:
    return theorem.label or f"{theorem.kind}-{theorem.number}"


def labelled(links: Sequence[Link]) -> Iterator[tuple[list[str], list[Link]]]:
    """The links that one number stands for: a whole display, or its rows down to one with a label."""
    for _, same in groupby(links, key=lambda link: link.math):
        display, group = list(same), list[Link]()
        labels = [label for link in display for label in link.sign.labels]
        if len(labels) <= 1:
            yield labels, display
            continue
        for link in display:
            group.append(link)
            if link.sign.labels or link is display[-1]:
                yield link.sign.labels, group
                group = []


def claim_ids(links: Sequence[Link]) -> dict[Link, str]:
    """By the label, or else by the theorem or the file. A chain's links end in .1, .2 and so on."""
    names, ids, counts = dict[Link, str](), Ids(), Counter[str]()
    for labels, group in labelled(links):
        math = group[0].math
        if labels:
            stem = f"eq-{labels[0]}" if labels[0][:1].isdigit() else labels[0]
        elif math.stated_in:
            stem = theorem_id(math.stated_in)
        else:
            owner = (
                f"{theorem_id(math.theorem)}-proof" if math.theorem else PurePosixPath(math.opening.file).stem
            )
            counts[owner] += 1
            stem = f"{owner}-{counts[owner]}"
        stem = ids.new(stem)
        for position, link in enumerate(group, 1):
            names[link] = ids.new(f"{stem}.{position}") if len(group) > 1 else stem
    return names


class Citations:
    """A theorem uses the links of its proof, and a link uses those that its sentence or its row refers to."""

    def __init__(self, links: Sequence[Link]) -> None:
        self._by_label: defaultdict[str, list[Link]] = defaultdict(list)
        proofs: defaultdict[Theorem | None, list[Link]] = defaultdict(list)
        for labels, group in labelled(links):
            for label in labels:
                self._by_label[label] += group
        for link in links:
            if theorem := link.math.stated_in:
                self._by_label[theorem.label].append(link)
            elif link.math.theorem:
                proofs[link.math.theorem].append(link)
        self._by_label.pop("", None)
        positions = {link: position for position, link in enumerate(links)}
        used = {}
        for link in links:
            cited = [other for label in _cites(link) for other in self._by_label.get(label, [])[-MAX_USES:]]
            # A proof may mention what it is proving.
            cited = [
                other
                for other in cited
                if not link.math.theorem or other.math.stated_in is not link.math.theorem
            ]
            others = {*cited, *link.implied_by, *proofs.get(link.math.stated_in, [])[-MAX_USES:]}
            others = {other for other in others if other in positions and other is not link}
            used[link] = sorted(others, key=positions.__getitem__)[-MAX_USES:]
        self.uses = _without_cycles(used, positions)

    def unknown(self, link: Link) -> list[str]:
        """The labels that it cites and that no claim has, such as a definition's."""
        return [label for label in _cites(link) if label not in self._by_label]


def _cites(link: Link) -> list[str]:
    return list(dict.fromkeys(filter(None, (*link.math.cites, *link.sign.cites))))[:MAX_USES]


def _without_cycles(used: dict[Link, list[Link]], positions: dict[Link, int]) -> dict[Link, list[Link]]:
    """Among links that cite each other in a circle, only references to earlier ones are kept."""
    edges = [(positions[link], positions[other]) for link, others in used.items() for other in others]
    if not edges:
        return used
    graph = coo_array(([1] * len(edges), tuple(zip(*edges, strict=True))), shape=(len(used), len(used)))
    circle = dict(zip(used, connected_components(graph, connection="strong")[1], strict=True))
    return {
        link: [
            other for other in others if circle[other] != circle[link] or positions[other] < positions[link]
        ]
        for link, others in used.items()
    }
