import random

import pytest

from tellmark.store.campaign import among_or_any

_RANDOM = random.Random(0)
SOME = [[_RANDOM.randint(1, 6) for _ in range(_RANDOM.randint(1, 5))] for _ in range(12)]


@pytest.mark.parametrize("ids", [[], [4, 2, 3], [1, 1, 3], *SOME], ids=str)
def test_exactly_the_given_ids_are_chosen_with_or_without_gaps(campaign, ids):
    wanted, values = among_or_any(ids)
    query = f"SELECT value FROM json_each('[0,1,2,3,4,5,6,7]') WHERE value {wanted}"
    assert [each for (each,) in campaign._db.execute(query, values)] == sorted(set(ids))
