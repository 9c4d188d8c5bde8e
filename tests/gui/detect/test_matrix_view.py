import random
import shutil
from dataclasses import fields
from itertools import product

import numpy as np
import pytest

from support import draw
from tellmark.detection.methods import METHODS
from tellmark.gui.detect.layout import Axis, entry_near, fitted_cells, lit_pixels
from tellmark.gui.detect.legend import describe
from tellmark.gui.detect.matrix_page import _caption
from tellmark.gui.detect.shapes import shaped
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.model.settings import Settings
from tellmark.schemes.base import PoolOptions
from tellmark.steps.create import create_campaign
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.forecast import SINGLE_WARNING, share_left, warnings_before
from tellmark.steps.detect.intake import import_files
from tellmark.steps.detect.ledger import Request, standing
from tellmark.steps.detect.testing import run_test
from tellmark.steps.people.policy import set_permitted
from tellmark.steps.views.listing import Texts
from tellmark.steps.views.matrix_view import Entry, read_matrix
from tellmark.store.meta import campaign_seed
from tellmark.store.opening import open_campaign
from tellmark.store.secret import keyed_hash


@pytest.fixture
def imported(crowded):
    import_files(crowded, [crowded.sheet], {})
    return crowded


def cells(view, *entries):
    return {
        (view.manuscripts[row], view.watermarks[column])
        for row, column, entry in zip(view.rows, view.columns, view.entries, strict=True)
        if entry in entries
    }


def discards(view):
    return set(view.review_ids[view.kept_rows :]), set(view.watermark_ids[view.kept_columns :])


@pytest.mark.parametrize("method", METHODS)
def test_the_preview_is_what_the_test_then_does(imported, method):
    before = imported.path.read_bytes()
    preview = read_matrix(imported, 0, Request(method))
    assert imported.path.read_bytes() == before
    assert set(preview.entries) <= {Entry.PLANNED, Entry.UNTESTED}

    run_test(imported, Request(method))
    tested, stood = read_matrix(imported, 0), standing(imported)
    planned = cells(preview, Entry.PLANNED)
    if method == "recycle":  # each flag pays for one more entry
        assert planned <= cells(tested, Entry.INNOCENT, Entry.FLAGGED)
    else:
        assert planned == cells(tested, Entry.INNOCENT, Entry.FLAGGED)
        assert discards(preview) == discards(tested)
    assert [*map(len, discards(tested))] == [stood.discarded_reviews, stood.discarded_watermarks]
    assert cells(tested, Entry.FLAGGED) <= {(m, mark) for (m, _), mark in imported.marks.items()}


def test_the_view_is_the_same_whatever_the_untested_marks_are(imported, tmp_path):
    run_test(imported)
    view = read_matrix(imported, 0)
    manuscript, term = min(cells(view, Entry.UNTESTED))
    with open_campaign(shutil.copy(imported.path, tmp_path / "other.tellmark")) as other:
        changed = other._db.execute(
            "UPDATE marks SET watermarks = ?, seal = ? WHERE round_id IN (SELECT rounds.id FROM rounds"
            " JOIN submissions ON submissions.id = submission_id WHERE name = ?)",
            (term, keyed_hash(campaign_seed(other), term), manuscript),
        )
        assert changed.rowcount == 1
        for request in (None, Request("greedy"), Request(alpha=0.5)):
            ours, theirs = read_matrix(imported, 0, request), read_matrix(other, 0, request)
            for field in fields(ours):
                a, b = getattr(ours, field.name), getattr(theirs, field.name)
                np.testing.assert_equal(*(map(vars, (a, b)) if isinstance(a, Texts) else (a, b)))


def test_finds_come_first_and_a_permitted_reviewer_leaves_the_picture(imported):
    run_test(imported)
    view = read_matrix(imported, 0)
    assert {view.manuscripts[row] for row in range(view.found_rows)} == {"M0", "M1", "M2"}
    assert view.shape[1] + view.empty_columns == 200
    set_permitted(imported, ["ann"])
    assert read_matrix(imported, 0).shape == (0, 0)
    assert read_matrix(imported, 0, Request("greedy")).shape == (0, 0)


def test_a_flag_is_not_called_untested_when_a_later_test_leaves_its_watermark_out(crowded):
    mark = crowded.marks["M0", "Ann"]
    detect(crowded, Batch([ReviewRow(*crowded.rows[0])]))
    later = [ReviewRow(name, who, f"{text} See {mark}.") for name, who, text in crowded.rows[3:]]
    detect(crowded, Batch(later))
    view = read_matrix(crowded, 0)
    (flag,) = np.flatnonzero(view.entries == Entry.FLAGGED)
    assert view.columns[flag] >= view.kept_columns
    assert describe(view, flag).endswith("The watermark was left out of another test (J).")
    assert "What another test found there still stands." in _caption(view, 0)


def test_only_a_costly_test_needs_agreement(imported):
    assert "may be set aside" in warnings_before(imported, Request())[0]
    assert warnings_before(imported, Request("single")) == [SINGLE_WARNING]
    assert "from 1 in 20 to 1 in 10" in warnings_before(imported, Request(alpha=0.1))[0]
    assert "use up" in warnings_before(imported, Request("exact"))[0]
    assert share_left(imported) == 1
    run_test(imported)
    assert share_left(imported) == 0.5


def test_the_budget_shown_is_that_of_the_layer_that_runs_out_first(tmp_path):
    settings = Settings(("term", "citation"), alpha=0.1)
    terms = tuple(f"term{n} lattice" for n in range(200))
    with create_campaign(tmp_path / "two.tellmark", settings, PoolOptions(terms=terms)) as campaign:
        (mark,) = draw(campaign, ("M1", "Ann")).values()
        others = ", ".join(term for term in terms if term not in mark)
        detect(campaign, Batch([ReviewRow("M1", "Ann", f"It omits {others}.")]))
        assert share_left(campaign) == 0.5


@pytest.mark.parametrize("seed", range(8))
def test_every_entry_in_sight_is_lit_and_can_be_clicked(imported, seed):
    rng = random.Random(seed)
    run_test(imported, Request(rng.choice(["recycle", "greedy"])))
    view, zoom = read_matrix(imported, 0), rng.choice([1, 2, 8])
    rows = (0, view.found_rows, view.kept_rows, view.shape[0])
    down, across = (
        Axis(bounds, np.minimum(fitted_cells(bounds, room) * zoom, 26), room)
        for bounds in (rows, (0, view.kept_columns, view.shape[1]))
        for room in [rng.randrange(120, 500)]
    )
    for axis in (down, across):
        assert zoom > 1 or axis.extent == axis.length
        axis.scroll = rng.randrange((axis.extent - axis.length) // 4 + 1)
    pixels = lit_pixels(view, down, across)
    xs, ys = across.pixels(view.columns + 0.5), down.pixels(view.rows + 0.5)
    seen = np.flatnonzero((xs >= 0) & (xs < across.length) & (ys >= 0) & (ys < down.length))
    assert len(seen)
    for entry in seen:
        assert pixels[int(ys[entry]), int(xs[entry])] >= view.entries[entry]
        near = entry_near(view, down, across, xs[entry], ys[entry])
        assert near == entry or view.entries[near] > view.entries[entry]
    assert set(np.unique(pixels)) <= {0, *view.entries}


def test_packed_texts_come_back_and_are_searched_in_any_case():
    values = ["Zoë", None, "STRASSE", "a\nb", "Zoë", 12, ""]
    texts = Texts.of(values)
    assert [texts[row] for row in range(len(texts))] == [
        "Zoë",
        "",
        "STRASSE",
        "a b",
        "Zoë",
        "12",
        "",
    ]


@pytest.mark.parametrize("size", [4, 7, 11, 25])
def test_each_kind_of_entry_has_a_shape_of_its_own(size):
    one_dot = np.ones(size, np.int64)
    lit = [shaped(np.full((size, size), e, np.uint8), one_dot, one_dot) > 0 for e in Entry]
    assert all(each.any() for each in lit)
    assert len({each.tobytes() for each in lit}) == len(Entry)


@pytest.mark.parametrize("entry", Entry)
def test_no_dot_is_too_small_or_too_flat_to_be_seen(entry):
    for height, width in product(range(1, 27), repeat=2):
        dot_of_y, dot_of_x = np.ones(height, np.int64), np.ones(width, np.int64)
        assert shaped(np.full((height, width), entry, np.uint8), dot_of_y, dot_of_x).any()
