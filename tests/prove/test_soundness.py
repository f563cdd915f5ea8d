"""No false claim is proved, with the search and the prover's own screening switched off."""

import random
from collections import Counter
from itertools import islice

import pytest

from boundcheck.claims.statement import Statement
from boundcheck.claims.typesetting import as_text
from tests.prove.corpus import attempt, blind_proof, known, provable
from tests.prove.variants import is_certainly_false, variants

FALSE = [claim for name in ("exam", "traps") for claim in known(name, true=False)]
FALSE = [claim for claim in FALSE if isinstance(claim.default, Statement)]
TRUE = [claim for claim in (*provable(), *known("exam", true=True)) if not claim.default.constants]
MOST_WORK = 250_000  # on a variant, which otherwise gets twice what its original took


@pytest.mark.parametrize("claim", FALSE, ids=lambda claim: claim.id)
@pytest.mark.parametrize("work", [150_000, pytest.param(10**8, marks=pytest.mark.acceptance)])
def test_no_false_claim_is_proved(claim, work):
    assert blind_proof(claim.default.expanded, work) is None


def false_variants(claims):
    """Certified false variants of the proved claims, one from each in turn, with the work to allow."""
    rng = random.Random(0)
    claims = rng.sample(claims, len(claims))

    def of(claim):
        proof, work = attempt(claim)
        candidates = variants(claim.default.expanded) if proof else []
        rng.shuffle(candidates)
        for kind, variant in candidates:
            if is_certainly_false(variant):
                yield claim.id, kind, variant, min(2 * work, MOST_WORK) + 30_000

    iterators = [of(claim) for claim in claims]
    while iterators:
        for iterator in iterators[:]:
            if (found := next(iterator, None)) is None:
                iterators.remove(iterator)
            else:
                yield found


SHARDS = [
    pytest.param(TRUE[shard::4], 250, marks=pytest.mark.acceptance, id=f"shard-{shard}") for shard in range(4)
]


@pytest.mark.parametrize(("claims", "count"), [pytest.param(TRUE, 16, id="sample"), *SHARDS])
def test_no_false_variant_of_a_proved_claim_is_proved(claims, count):
    kinds = Counter()
    for name, kind, variant, work in islice(false_variants(claims), count):
        assert blind_proof(variant, work) is None, f"a false variant of {name}: {as_text(variant)}"
        kinds[kind] += 1
    assert kinds.total() == count
    assert count < 250 or len(kinds) >= 5
