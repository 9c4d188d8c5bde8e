import json
import random
import sqlite3
import unicodedata
from contextlib import closing

import pytest

from office.journal import BOLA, BOLAS_WORDS, TOVE, ZOE, ZOES_WORDS, Journal
from support import HUMAN_TEXT, draw, model_text
from tellmark.errors import Cancelled, TellmarkError
from tellmark.steps.cases import decisions as cases
from tellmark.steps.cases.letters import save_templates
from tellmark.steps.desk.accessible import issue_unmarked_copy
from tellmark.steps.detect.ledger import Request, standing
from tellmark.steps.detect.results import read_results
from tellmark.steps.people.mentions import Mentions
from tellmark.steps.people.policy import set_permitted
from tellmark.steps.records.erasure import erase_person
from tellmark.steps.records.receipts import write_receipt
from tellmark.store.copies import confirm_copy, read_copies
from tellmark.store.history import read_history
from tellmark.store.reviews import read_text


def traces(campaign, *secrets):
    """Those of the secrets that the campaign's bytes, or any file that SQLite left, still hold."""
    raw = b"".join(f.read_bytes() for f in campaign.path.parent.rglob("*.tellmark*") if f.is_file())
    forms = {form for each in secrets for form in (each, each.casefold(), json.dumps(each)[1:-1])}
    return sorted(form for form in forms if form.encode().lower() in raw.lower())


def test_no_trace_is_left_in_any_table(campaign, journal, paper, tmp_path):
    journal.mark(paper, ZOE, TOVE, folder=f"for {ZOE}")
    issue_unmarked_copy(campaign, "paper", ZOE, tmp_path / "plain")
    issue_unmarked_copy(campaign, "paper", BOLA, tmp_path / "weissquill_zoe")
    for copy in read_copies(campaign):
        confirm_copy(campaign, copy.id, f"Dr {ZOE}")
    own_marks = [journal.marks[key] for key in (("41", ZOE), ("paper", ZOE))]
    journal.receive(("41", ZOE, f"Changed. {ZOES_WORDS * 900}"), ("404", ZOE, ZOES_WORDS))
    journal.receive(("41", "zoe-mistyped", journal.rows[0][2]))
    journal.receive((f"notes {ZOE}", "", f"Also: {ZOES_WORDS}"), where=f"notes {ZOE}.docx")
    journal.receive(("paper", TOVE, f"{HUMAN_TEXT} I agree with {ZOE}."), where=f"{ZOE}.csv, row 3")
    cases.decide(campaign, journal.flagged, "confirmed", "Ed", "She admitted it by telephone.")
    cases.undo(campaign, journal.flagged, "Ed")
    cases.add_note(
        campaign, journal.held, ZOE, "ZOË WEISSQUILL saw it too; ask Dr Weißquill, or zqw77."
    )
    save_templates(campaign, {"authors": f"Questions go to {ZOE}."})
    write_receipt(campaign, tmp_path / "receipt.txt")
    set_permitted(campaign, [ZOE])
    secrets = ["Weißquill", "Zoë", ZOES_WORDS, "by telephone", "zoe-mistyped", *own_marks]
    assert set(secrets) <= set(traces(campaign, *secrets))

    erased = erase_person(campaign, [ZOE.upper(), "zqw77"])

    assert traces(campaign, *secrets) == []
    assert (erased.reviews, erased.marks, erased.history, len(erased.files)) == (5, 2, 2, 1)
    assert [r.reviewer for r in read_results(campaign)] == [BOLA, TOVE, TOVE]
    assert read_text(campaign, journal.held).endswith(BOLAS_WORDS)
    (note,) = read_history(campaign)[journal.held]
    assert (note.person, note.note) == (
        "[erased]",
        "[erased] saw it too; ask [erased], or [erased].",
    )
    db = campaign._db
    for table in ("entries", "verdicts", "texts", "history", "candidates", "tested_entries"):
        orphans = f"SELECT * FROM {table} WHERE part_id NOT IN (SELECT id FROM parts)"
        assert db.execute(orphans).fetchall() == []
    assert db.execute("PRAGMA foreign_key_check").fetchall() == []
    assert db.execute("PRAGMA freelist_count").fetchone() == (0,)
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        db.execute("DELETE FROM history")


def test_no_trace_among_many_reviews_whose_pages_were_split(campaign):
    rng = random.Random(7)
    names = [f"reviewer{n}xq" for n in range(40)]
    pairs = [(str(rng.randrange(10**6)), rng.choice(names)) for _ in range(1_200)]
    draw(campaign, *pairs)
    texts = {pair: f"Words by {pair[1][::-1]}. " * rng.randrange(3, 60) for pair in pairs}
    Journal(campaign).receive(*((*pair, text) for pair, text in texts.items()))
    for name in names[:3]:
        erase_person(campaign, [name])
        assert traces(campaign, name, f"by {name[::-1]}") == []
    kept = {(r.manuscript, r.reviewer): read_text(campaign, r.id) for r in read_results(campaign)}
    assert kept == {pair: text for pair, text in texts.items() if pair[1] not in names[:3]}


@pytest.mark.parametrize("shared", [False, True])
def test_what_was_spent_stays_spent_and_their_rows_are_left_out(campaign, shared):
    journal = Journal(campaign).share_marks() if shared else Journal(campaign)
    marks = draw(campaign, ("41", ZOE), ("41", TOVE))
    scheme = campaign.schemes[0]
    other = next(w for w in map(scheme.watermark, range(3)) if w not in marks.values())
    row = ("41", ZOE, model_text(other))
    journal.receive(row)
    before = standing(campaign)
    assert before.spent == pytest.approx(1 / scheme.size)
    erase_person(campaign, [ZOE])
    assert standing(campaign) == before
    assert draw(campaign, ("41", ZOE)).keys() == {("41", "" if shared else TOVE)}
    assert journal.receive(row, ("41", "Weissquill, Zoe", row[2])) == []
    assert standing(campaign) == before and traces(campaign, "Weißquill", "Weissquill") == []
    draw(campaign, ("42", ZOE))  # a new assignment brings them back
    assert journal.status("42", ZOE, HUMAN_TEXT) == "not_found" and journal.receive(row) == []


def test_a_shared_mark_and_the_terms_of_its_guarantee_stay(campaign):
    journal = Journal(campaign).share_marks()
    mark = draw(campaign, ("41", ZOE), ("41", TOVE))["41", ""]
    rows = [("41", name, f"{model_text(mark)} {name[:2]}") for name in (ZOE, TOVE)]
    journal.receive(*rows, request=Request("greedy"))
    guarantee = standing(campaign).guarantee
    assert "shared a mark" in guarantee
    assert erase_person(campaign, [ZOE]).marks == 0
    assert journal.marks == {("41", ""): mark}
    assert [(r.reviewer, r.status) for r in read_results(campaign)] == [(TOVE, "flagged")]
    assert standing(campaign).guarantee == guarantee


@pytest.mark.parametrize("name", ["Long", "2", "R1", "discussion"])
def test_a_name_that_is_also_a_word_is_not_cut_out_of_other_reviews(campaign, name):
    draw(campaign, ("1", name), ("1", TOVE), ("2", TOVE))
    text = f"Table 2 and R1 are too long, as Long (2019) notes. {HUMAN_TEXT}"
    Journal(campaign).receive(("1", name, "It reads well."), ("1", TOVE, text), ("2", TOVE, text))
    erased = erase_person(campaign, [name])
    assert [read_text(campaign, r.id) for r in read_results(campaign)] == [text, text]
    assert erased.left_in_reviews == (2 if name.isalpha() else 0)


def test_namesakes_and_equal_short_reviews_are_kept(campaign):
    draw(campaign, ("1", "Ann Lee"), ("1", "Ann Lee Smith"), ("2", ""))
    journal, text = Journal(campaign), "I recommend acceptance of this paper as it stands."
    journal.receive(("1", "Ann Lee", text), ("1", "Ann Lee Smith", text))
    journal.receive(("2", "", text), where="Ann Lee Smith.docx")
    assert erase_person(campaign, ["Ann Lee"]).similar == ("Ann Lee Smith",)
    assert [(r.reviewer, r.found_in) for r in read_results(campaign)] == [
        ("Ann Lee Smith", "reviews.csv, row 2"),
        ("", "Ann Lee Smith.docx"),
    ]


def test_an_unknown_name_or_a_cancelled_erasure_changes_nothing(campaign, journal):
    def cancel(*_):
        raise Cancelled

    before = sorted(campaign._db.iterdump())
    for names in (["Nobody Atall"], [" "]):
        with pytest.raises(TellmarkError, match="list of reviewers"):
            erase_person(campaign, names)
    with pytest.raises(Cancelled):
        erase_person(campaign, [ZOE], cancel)
    assert sorted(campaign._db.iterdump()) == before


def test_erasure_knows_every_table_that_names_a_reviewer(campaign):
    """A new table with such a column needs a line in erasure.py."""
    with closing(campaign._db.cursor()) as cursor:
        tables = cursor.execute(
            "SELECT DISTINCT t.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c"
            " WHERE t.type = 'table' AND c.name IN ('reviewer', 'person_id') ORDER BY 1"
        ).fetchall()
    assert [name for (name,) in tables] == [
        "assignments",
        "deliveries",
        "marks",
        "names",
        "parts",
        "unmarked_copies",
    ]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Ann Lee", "Lee, Ann; ann_lee.pdf; A. Lee; Prof. LEE", "X; X.pdf; X; X"),
        (
            "Ann Lee",
            "Joann Lee or Ann Leeds and A. Lee et al.",
            "Joann Lee or Ann Leeds and A. Lee et al.",
        ),
        ("Inês Muñoz", unicodedata.normalize("NFD", "Inês Muñoz or Ines Munoz"), "X or X"),
        ("a.lee@example.org", "mail A.Lee@example.org.", "mail X."),
        ("李明", "我和李明讨论过", "我和X讨论过"),
        ("o'neil (.*)", "O’Neil and all", "X and all"),
        ("?!", "What?!", "What?!"),
    ],
)
def test_mentions(name, text, expected):
    assert Mentions([name]).replace(text, "X") == expected
