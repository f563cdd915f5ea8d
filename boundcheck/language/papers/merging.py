"""Importing again: the new tables are laid over the earlier file, and the user's edits win."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from boundcheck.claims.citations import split
from boundcheck.language.papers.blocks import Block, Fields, fields
from boundcheck.language.papers.earlier import KINDS, Earlier, Written
from boundcheck.language.papers.matching import matched
from boundcheck.language.papers.tables import SHARED, Table

CHANGED = "that the edits still fit, although the paper has changed here"
GONE = "that it still matters, although it is no longer in the paper"
_PLACES = (("place",), ("source",))
_REFERENCES = {
    "uses": "claim",
    "follows_from": "claim",
    "repairs": "claim",
    "by": "claim",
    "given": "context",
}
_HEAD = """# Imported by boundcheck. Edit it freely: importing again keeps your edits.
# A claim cannot be refuted while it has `draft`, `guesses`, or a variable whose domain is a `guess`.
# To confirm a domain, write it plainly, as in: vars.eta = "real(0, 1]"
"""
_RECORD = "[imported]\n# Checksums of what the last import wrote. Leave them as they are."


class Merge:
    """`notices` tell of edits that need a second look."""

    def __init__(self, earlier: Earlier, paper: str, new: Mapping[str, Sequence[Table]]) -> None:
        self._earlier, self._paper = earlier, paper
        self.notices: list[str] = []
        self._ids = {kind: matched(earlier, kind, new[kind]) for kind in KINDS}
        self._written: dict[tuple[str, str], Written] = {}
        self._changed: set[str] = set()  # the contexts whose formula has changed
        own = [block for block in earlier.blocks if block.kind in KINDS and earlier.is_edited(block)]
        self._words = {word for b in own if b.id != SHARED for word in re.findall(r"\w+", b.text)}
        self._words |= set(re.findall(r"\w+", str(earlier.declarations())))
        merged = [block for kind in KINDS for table in new[kind] if (block := self._block(kind, table))]
        self.blocks = self._with_the_rest(merged, own)

    def text(self) -> str:
        earlier = {block.kind: block.text for block in self._earlier.blocks}
        above = re.match(r"(?:[ \t]*#.*\n)*", earlier.get("imported", ""))
        sums = {kind: {n: str(w) for (k, n), w in self._written.items() if k == kind} for kind in KINDS}
        record = Block.of("imported", {"file": self._paper, **sums}).text.replace("[imported]", _RECORD, 1)
        texts = (
            earlier.get("", _HEAD),
            *(block.text for block in self.blocks),
            f"{above[0] if above else ''}{record}",
        )
        return "\n\n".join(text.strip("\n") for text in texts if text.strip()) + "\n"

    def _block(self, kind: str, table: Table) -> Block | None:
        """Nothing, if the user removed it."""
        table = self._renamed(kind, table)
        name, new = table.get("id", ""), fields(table)
        block, written = self._earlier.tables.get((kind, name)), self._earlier.written.get((kind, name))
        self._written[kind, name] = Written.of(new)
        if written is None:
            return block or Block.of(kind, table)
        is_same = all(written.agrees((key,), new) for key in ("latex", "given"))
        is_same = is_same and self._changed.isdisjoint(table.get("given", ()))
        if kind == "context" and not is_same:
            self._changed.add(name)
        if block is None:
            return None
        present = fields(block.table)
        if name == SHARED and kind == "context":
            return block.with_fields(self._updated(present, written, new))
        if not self._earlier.is_edited(block):
            return block.with_fields(new)
        if is_same and "latex" in table:  # its fields were made to fit one another, so only its place moves
            moved: Fields = {key: new[key] for key in _PLACES if key in new}
            self._written[kind, name] = Written({**written.sums, **Written.of(moved).sums})
            return block.with_fields(
                present | {key: moved[key] for key in moved if written.agrees(key, present)}
            )
        wanted = self._updated(present, written, new)
        if is_same:
            return block.with_fields(wanted)
        kept = [key for key in new if key[0] in ("show", "assume", "let") and wanted.get(key) != new[key]]
        remarks = [f"the paper's {'.'.join(key)} now reads: {new[key]}" for key in kept]
        self.notices.append(f"{name}: has changed in the paper; your edits are kept, and it is a draft again")
        return block.with_fields(_with_guess(wanted, "; ".join([CHANGED, *remarks])))

    def _renamed(self, kind: str, table: Table) -> Table:
        own = {"id": self._ids[kind][table["id"]]} if "id" in table else {}
        others = {
            key: [self._ids[_REFERENCES[key]][name] for name in table[key]]
            for key in _REFERENCES
            if key in table
        }
        return table | own | others

    def _updated(self, present: Fields, written: Written, new: Fields) -> Fields:
        """Each field that the user left alone follows the paper, but a variable that they mention stays."""
        wanted = dict(present)
        for key in present | new:
            if not written.agrees(key, present):
                continue
            if key in new:
                wanted[key] = new[key]
            elif key[0] != "vars" or key[-1] not in self._words:
                del wanted[key]
        return wanted

    def _with_the_rest(self, merged: Sequence[Block], own: Sequence[Block]) -> list[Block]:
        """Tables that the user wrote, edited or refers to stay after the one that they followed."""
        kept = {(block.kind, block.id) for block in merged}
        wanted, waiting = (
            set[tuple[str, str]](),
            [*own, *(b for b in self._earlier.blocks if _has_comment(b))],
        )
        while waiting:
            block = waiting.pop()
            wanted.add((block.kind, block.id))
            others = (self._earlier.tables.get(other) for other in _references(block) if other not in wanted)
            waiting += (other for other in others if other and (other.kind, other.id) not in kept)
        after, anchor = defaultdict[tuple[str, str] | None, list[Block]](list), None
        for block in self._earlier.blocks:
            name = (block.kind, block.id)
            if name in kept and block is self._earlier.tables[name]:
                anchor = name
            elif name in wanted and block.kind in KINDS:
                after[anchor].append(self._left_behind(block))
        ordered = [
            *after[None],
            *(each for block in merged for each in (block, *after[block.kind, block.id])),
        ]
        present = {(block.kind, block.id) for block in ordered}
        return [_without_dangling(block, present) for block in ordered]

    def _left_behind(self, block: Block) -> Block:
        """From now on it is the user's own."""
        if (block.kind, block.id) not in self._earlier.written:
            return block
        self.notices.append(f"{block.id}: is no longer in the paper; it is kept, since you edited or used it")
        return block.with_fields(_with_guess(fields(block.table), GONE))


def _with_guess(present: Fields, guess: str) -> Fields:
    guesses = present.get(("guesses",), [])
    others = [
        each
        for each in ([guesses] if isinstance(guesses, str) else guesses)
        if not str(each).startswith(CHANGED)
    ]
    return present | {("guesses",): [*others, guess]}


def _has_comment(block: Block) -> bool:
    return bool(re.search(r"(^|[ \t])# ", block.text, re.MULTILINE))


def _references(block: Block) -> list[tuple[str, str]]:
    listed = ((kind, block.table.get(key, [])) for key, kind in _REFERENCES.items())
    return [
        (kind, split(str(name))[0])
        for kind, names in listed
        for name in (names if isinstance(names, list) else [names])
    ]


def _without_dangling(block: Block, present: set[tuple[str, str]]) -> Block:
    """A table that the user removed is not referred to."""
    wanted = fields(block.table)
    for key in ("uses", "given"):
        if isinstance(names := block.table.get(key), list):
            wanted[key,] = [name for name in names if (_REFERENCES[key], str(name)) in present]
    return block.with_fields(wanted)
