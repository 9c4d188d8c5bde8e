"""A made-up review, and versions of it constructed to follow a key."""

from functools import cache
from random import Random

from in_context.constructed import Writer
from tellmark.schemes.base import PoolOptions, shipped_list
from tellmark.schemes.table import SCHEMES

NAMES = ("unicode", "initials", "lexical", "acrostic")
SCORED = NAMES[1:]

REVIEW = (
    "This paper reports a survey of moths at forty urban sites over three summers. The authors ask"
    " whether street lighting changes which species visit gardens. Their main result is that brighter"
    " sites have fewer large species. I found the question timely and the field work careful. Several"
    " points need more attention before the claims can be trusted. First, traps were emptied at"
    " different hours, which could bias the counts. Weather also varied between nights, but the model"
    " leaves it unmeasured. A mixed model with night as a random effect would help. The second figure"
    " is hard to read because the colours look very similar. Please give exact sample sizes under each"
    " panel. Earlier work on rural hedges deserves some discussion. It would be useful to know how"
    " damaged specimens were identified. Readers will want the raw data and the code. The abstract makes"
    " a causal claim that the design cannot establish. Most of these problems can be fixed with new"
    " analysis. One further season of trapping is not needed. The methods give little detail about the"
    " lamps themselves. Did the council replace any bulbs during the study period? Some references in"
    " the introduction are missing their page numbers. Overall the manuscript is a promising addition to"
    " research on insect decline."
)
FRENCH = (
    "Cet article présente une étude des papillons de nuit dans les jardins de la ville. Les auteurs"
    " montrent que la lumière change les espèces qui sont présentes sur les sites. La méthode est"
    " claire, mais le modèle ne tient pas compte de la météo. "
) * 3


@cache
def scheme(name):
    return SCHEMES[name](SCHEMES[name].make_pool(PoolOptions()))


def seeded_key(name, seed=0):
    rng, pool = Random(seed), scheme(name).pool
    if name == "unicode":
        return scheme(name).watermark(rng.randrange(scheme(name).size))
    if name == "acrostic":
        return "".join(rng.choices(pool["letters"], k=40))
    if name == "initials":
        return ", ".join(sorted(rng.sample(pool["letters"], 10)))
    return ", ".join(sorted(line.split()[0] for line in rng.sample(pool["words"], 60)))


def writer(seed=0):
    return Writer([REVIEW, " ".join(shipped_list("terms.txt")[::10])], Random(seed))


def following(name, key, text=REVIEW):
    return writer().follow(name, text * 3 if name == "initials" else text, key, 1.0)


def score(name, text, key):
    (result,) = scheme(name).score([text], [key])
    return result
