"""Reading a result of schema 1.

Its steps name methods that were checked by running them again, so they are kept as text and marked as
unchecked. Its terms need no change: a mean's row lists what is held fixed, and reading it binds the rest.
"""

from boundcheck.claims.points import exact_to_json
from boundcheck.claims.records import Json
from boundcheck.claims.result import constant_from_text
from boundcheck.claims.storage import DAMAGE, checksum

# Only a result that was written with a checksum has these in its coverage.
_LATER_COVERAGE = {"ranges", "ties", "undecided", "exhaustive", "rigorous", "smallest_probability"}


def migrated(stored: Json) -> Json:
    """The same result in schema 2, with every field. An edit or damage to it still shows."""
    try:
        entry = _reading(stored)
        if "readings" in stored:
            entry["readings"] = list(map(_reading, stored["readings"]))
        return entry | {"checksum": checksum(entry)} if _is_as_written(stored) else entry
    except DAMAGE:
        return stored


def _is_as_written(stored: Json) -> bool:
    if "checksum" in stored:
        return bool(stored["checksum"] == checksum(stored))
    return _LATER_COVERAGE.isdisjoint(stored.get("coverage", ()))


def _reading(stored: Json) -> Json:
    if "proof" not in stored:
        return dict(stored)
    entry = stored | {"proof": _unchecked(stored["proof"])}
    if stored["proof"]["method"] == "choose-constants":
        chosen = stored["proof"]["certificate"].items()
        entry.setdefault(
            "proved_constants", {name: exact_to_json(constant_from_text(at)) for name, at in chosen}
        )
    return entry


def _unchecked(step: Json) -> Json:
    steps = {"steps": list(map(_unchecked, step["steps"]))} if "steps" in step else {}
    return step | {"unchecked": True} | steps
