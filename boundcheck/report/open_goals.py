"""The subgoal that kept a claim from being proved, as a table to paste into its claim file."""

import json
import re
from collections.abc import Mapping
from functools import partial

from boundcheck.claims.result import OpenGoal

_quoted = partial(json.dumps, ensure_ascii=False)  # which TOML reads alike


def lemma_id(claim_id: str) -> str:
    return re.sub(r"[^\w.-]+", "-", claim_id) + "-lemma"


def advice(claim_id: str, goal: OpenGoal) -> str:
    if goal.suffices:
        outlook = "One attempt at a proof needs only the lemma below, which may be false."
    else:
        outlook = "One attempt at a proof stopped at the lemma below, which may be false, and needs more."
    return f"{outlook} To use it, add {_quoted(lemma_id(claim_id))} to this claim's by."


def as_toml(claim_id: str, goal: OpenGoal) -> list[str]:
    lines = ["[[claim]]", f"id = {_quoted(lemma_id(claim_id))}"]
    tables = {"vars": goal.vars, "random": goal.random, "let": goal.let}
    lines += [f"{key} = {_inline(table)}" for key, table in tables.items() if table]
    if goal.assume:
        lines += ["assume = [", *(f"  {_quoted(each)}," for each in goal.assume), "]"]
    return [*lines, f"show = {_quoted(goal.show)}"]


def _inline(table: Mapping[str, str]) -> str:
    pairs = (f"{_key(key)} = {_quoted(value)}" for key, value in table.items())
    return f"{{ {', '.join(pairs)} }}"


def _key(name: str) -> str:
    return name if re.fullmatch(r"\w+", name, re.ASCII) else _quoted(name)
