"""The file of an earlier import. A checksum of each field that was written shows the user's edits."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from boundcheck.language.papers.blocks import Block, Fields, Key, fields
from boundcheck.language.papers.tables import SHARED, Table

KINDS = ("paper", "context", "claim")


def checksum(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:8]


@dataclass(frozen=True)
class Written:
    """What an import wrote in one table: for the checksum of each key, that of its value."""

    sums: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, written: Fields) -> "Written":
        return cls({checksum(key): checksum(value) for key, value in written.items()})

    @classmethod
    def read(cls, text: object) -> "Written":
        return cls({word[:8]: word[8:] for word in str(text).split()})

    def __str__(self) -> str:
        return " ".join(key + value for key, value in self.sums.items())

    def agrees(self, key: Key, now: Fields) -> bool:
        return self.sums.get(checksum(key)) == (checksum(now[key]) if key in now else None)

    @property
    def formula(self) -> str | None:
        return self.sums.get(checksum(("latex",)))


class Earlier:
    """The claim file as the user left it. With no blocks, it stands for a first import."""

    def __init__(self, blocks: Sequence[Block] = ()) -> None:
        self.blocks = blocks
        record = next((block.table for block in blocks if block.kind == "imported"), {})
        self.paper = record.get("file")
        self.written = {
            (kind, name): Written.read(text)
            for kind in KINDS
            if isinstance(record.get(kind), Mapping)
            for name, text in record[kind].items()
        }
        self.tables = {(block.kind, block.id): block for block in reversed(blocks)}

    def is_edited(self, block: Block) -> bool:
        return self.written.get((block.kind, block.id)) != Written.of(fields(block.table))

    def declarations(self) -> Table:
        """What the user has put in the shared context, or changed there."""
        block, own = self.tables.get(("context", SHARED)), defaultdict[str, Any](dict)
        present, written = (
            fields(block.table if block else {}),
            self.written.get(("context", SHARED), Written()),
        )
        for key, value in present.items():
            domain = value.get("guess", value.get("domain")) if isinstance(value, Mapping) else value
            if len(key) == 2 and (isinstance(value, str) or not written.agrees(key, present)):
                own[key[0]][key[1]] = domain
        return dict(own)

    def shares_a_formula(self, claims: Sequence[Table]) -> bool:
        formulas = {written.formula for written in self.written.values()}
        return any(checksum(claim.get("latex")) in formulas for claim in claims)
