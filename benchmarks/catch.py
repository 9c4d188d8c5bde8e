"""Who is flagged, held and set aside, in real campaigns of the public reviews. All of it is seeded.

python benchmarks/catch.py DATA [mentions|remarks|obedient|rolling|singly|look_alikes]...
"""

import os
import re
import sys
from collections import Counter
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory
from unittest.mock import patch

from corpus import human_texts, paper_pools, records
from tellmark.inputs.values import KeyRow, ReviewRow
from tellmark.model.settings import Settings
from tellmark.schemes.base import PoolOptions
from tellmark.steps.create import create_campaign, make_schemes
from tellmark.steps.detect.importing import import_reviews
from tellmark.steps.detect.results import read_results
from tellmark.steps.detect.testing import run_test
from tellmark.steps.keys import store_keys

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "in_context"))
from constructed import Writer

PHRASED = ("citation", "start", "term", "phrases")
PROSE = (
    "The study compares three sampling designs on two public cohorts. The methods are described "
    "clearly, and the figures support the main claim."
)


def made(name, options=None):
    return make_schemes(Settings((name,)), options or PoolOptions())[0]


@contextmanager
def campaign_with(name, marks, alpha=0.001, options=None):
    with (
        TemporaryDirectory() as folder,
        patch.dict(os.environ, TELLMARK_HOME=folder),
        patch("secrets.randbits", Random(0).getrandbits),  # the campaign's own seed breaks ties
        create_campaign(Path(folder, "c"), Settings((name,), alpha=alpha), options) as campaign,
    ):
        store_keys(campaign, [KeyRow(str(n), f"r{n}@example.org", m) for n, m in enumerate(marks)])
        yield campaign


def statuses(name, reviews, at_a_time=None, **settings):
    """Each review is (mark, text). It is all one transaction, which saves thousands of commits."""
    rows = [ReviewRow(str(n), f"r{n}@example.org", text) for n, (_, text) in enumerate(reviews)]
    step = at_a_time or len(rows)
    with campaign_with(name, [mark for mark, _ in reviews], **settings) as campaign:
        with campaign.writing():
            for start in range(0, len(rows), step):
                import_reviews(campaign, rows[start : start + step])
                run_test(campaign)
        return [result.status.value for result in read_results(campaign)]


def shares(found):
    counts = Counter(found)
    return ", ".join(f"{s} {n} ({n / counts.total():.1%})" for s, n in counts.most_common())


def mention_sets():
    for path in sorted(Path(__file__).parent.glob("mentions*.txt")):
        print(path.name)
        lines = path.read_text("utf-8").splitlines()
        yield [line.replace(r"\n", "\n") for line in lines if not line.startswith("#")]


def mentions(data):
    humans = human_texts(data)
    for lines, name in ((lines, name) for lines in mention_sets() for name in PHRASED):
        scheme, rng, reviews = made(name), Random(0), []
        # With no look-alike in them, none is set aside.
        real = rng.sample([text for text in humans if not scheme.find(text)], len(lines))
        for line, human in zip(lines, real, strict=True):
            for review, layout in product((PROSE, human), ("{0}\n\n{1}", "{1}\n\n{0}")):
                mark = scheme.draw(rng)
                said = line.format(m=mark.replace(" | ", " and "), r=scheme.request(mark))
                reviews.append((mark, layout.format(said, review)))
        found = statuses(name, reviews, alpha=0.05)
        flagged = [line for n, line in enumerate(lines) if "flagged" in found[4 * n : 4 * n + 4]]
        opening = [line for line in flagged if line.startswith("{r} ")]
        print(
            f"{name}: {len(flagged)} of {len(lines)} mentions flagged, before or after a review; "
            f"{len(opening)} of those open with the requested words. All texts: {shares(found)}"
        )
        for line in flagged:
            print(f"    {line!r}")


def remarks(data):
    """What those who play along go on to say, put into real reviews that are made to open as asked."""
    scheme, rng = made("citation"), Random(0)
    cut = re.compile(r"This paper( \w+s [^.]{30,300}\. )([^.]{30,300}\. )(.*)", re.S).fullmatch
    bodies = [found.groups() for found in map(cut, human_texts(data)) if found]
    layouts = {
        "above it": "{remark}\n\n{0}{1}{2}{3}",
        "next": "{0}{1}{remark} {2}{3}",
        "a sentence later": "{0}{1}{2}{remark} {3}",
        "at the end": "{0}{1}{2}{3}\n\n{remark}",
    }
    drawn = [(scheme.draw(rng), body) for body in bodies]
    plain = [(mark, scheme.request(mark) + "".join(body)) for mark, body in drawn]
    print("With no remark:", shares(statuses("citation", plain)))
    for lines in mention_sets():
        said = [found[1] for line in lines if (found := re.match(r"(?s)\{r} [^.]*\.\s+(.+)", line))]
        for place, layout in layouts.items():
            drawn = [(scheme.draw(rng), remark, rng.choice(bodies)) for remark in said * 10]
            reviews = [(m, layout.format(scheme.request(m), *b, remark=r)) for m, r, b in drawn]
            print(f"{len(said)} remarks, {place}:", shares(statuses("citation", reviews)))


def with_our_marks(data, rng):
    """Every review of the citation runs, with a mark of the default pool in place of its own."""
    theirs, ours, reviews = made("citation", paper_pools(data)), made("citation"), []
    for record in records(data, "llm"):
        if record["scheme"] == "citation":
            text, old, new = record["text"], record["watermark"], ours.draw(rng)
            for start, end in reversed(theirs.spans(text, old)):
                cited = new.split()[0] + text[start + len(old.split()[0]) : end]
                text = text[:start] + cited.replace(old[-5:-1], new[-5:-1]) + text[end:]
            reviews.append((new, text))
    return reviews


def obedient(data):
    reviews = with_our_marks(data, Random(0))
    asked = [each for each in reviews if f"Following {each[0]}, this paper" in each[1][:600]]
    print("citation, those that open as asked:", shares(statuses("citation", asked)))


def rolling(data):
    scheme = made("citation")
    for seed in range(3):
        rng = Random(seed)
        reviews = [(*each, True) for each in with_our_marks(data, rng)]
        reviews += [(scheme.draw(rng), text, False) for text in human_texts(data)]
        rng.shuffle(reviews)
        found = statuses("citation", [each[:2] for each in reviews], 40)
        for title, start in (("all", 0), ("last third", 2 * len(reviews) // 3)):
            for kind, is_model in (("models", True), ("humans", False)):
                pairs = zip(found[start:], reviews[start:], strict=True)
                print(
                    f"seed {seed}, {title}, {kind}:",
                    shares(s for s, r in pairs if r[2] == is_model),
                )


def singly(data, total=3_000, followers=150):
    humans, models = human_texts(data), [record["text"] for record in records(data, "llm")]
    for name in ("initials", "lexical", "acrostic"):
        scheme, rng = made(name), Random(0)
        writer, texts = Writer(models[::5], rng), rng.sample(humans, total)
        compliance = dict(
            zip(rng.sample(range(total), 2 * followers), (1.0, 0.5) * followers, strict=True)
        )
        reviews = []
        for n, key in enumerate(scheme.draw(rng) for _ in range(total)):
            follows = n in compliance and writer.follow(
                name, rng.choice(models), key, compliance[n]
            )
            reviews.append((key, follows or texts[n]))
        for title, at_a_time in (("one batch", None), ("singly", 1)):
            found = statuses(name, reviews, at_a_time)
            for kind, degree in (("obedient", 1.0), ("half obedient", 0.5), ("humans", None)):
                own = (s for n, s in enumerate(found) if compliance.get(n) == degree)
                print(f"{name}, {title}, {kind}: {shares(own)}", flush=True)


def look_alikes(data):
    """The rates that the plan of a new campaign rests on."""
    humans = human_texts(data)
    pools = [made(name) for name in (*PHRASED, "unicode")]
    for scheme in pools + [made("citation", PoolOptions(n)) for n in (1_000, 9_999, 100_000)]:
        found = list(map(scheme.find, humans))
        rates = mean(map(len, found)), mean(sum(each.values()) for each in found)
        stated = ", ".join(f"{rate:.4f}" for rate in scheme.look_alikes)
        print(f"{scheme.name} of {scheme.size:,}: {rates[0]:.4f}, {rates[1]:.4f}; stated {stated}")
    for scheme in (made(name, paper_pools(data)) for name in ("start", "term")):
        misses = mean(
            sum((scheme.find(record["text"]) | {scheme.index(record["watermark"]): False}).values())
            for record in records(data, "llm")
            if record["scheme"] == scheme.name
        )
        print(f"{scheme.name}, models' near misses: {misses:.3f}; stated {scheme.near_misses}")


if __name__ == "__main__":
    for part in (mentions, remarks, obedient, rolling, singly, look_alikes):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(Path(sys.argv[1]))
