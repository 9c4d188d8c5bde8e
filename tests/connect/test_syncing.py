"""Whole rounds against each stand-in, with real PDFs."""

import io
import random
import shutil
import sqlite3
from contextlib import closing, suppress

import docx
import pytest

from connect.stand_ins import DROP, SECRET, answer
from support import HUMAN_TEXT, draw, model_text, tellmark
from tellmark.connect.collecting import collect
from tellmark.connect.connecting import visiting
from tellmark.connect.errors import Interrupted
from tellmark.connect.planning import plan_restoring, plan_uploads
from tellmark.connect.shelf import copy_of, sync_folder
from tellmark.connect.uploading import restore, upload
from tellmark.files import digest
from tellmark.model.statuses import Status
from tellmark.model.syncing import Stage, SyncedFile
from tellmark.progress import silent
from tellmark.steps.keys import list_keys
from tellmark.steps.mend.copies import void_copy
from tellmark.steps.records.erasure import erase_person
from tellmark.steps.submissions import Catalogue
from tellmark.store.copies import read_copies
from tellmark.store.deliveries import read_deliveries
from tellmark.store.people import read_assigned
from tellmark.store.syncing import read_synced_files, save_synced_file

only_ojs = pytest.mark.parametrize("server", ["ojs"], indirect=True)
only_hotcrp = pytest.mark.parametrize("server", ["hotcrp"], indirect=True)


def sync(campaign, *only, **options):
    plan = plan_uploads(campaign, "staff", only, **options)
    outcome = upload(campaign, plan.changes, "staff")
    if outcome.interrupted:
        raise Interrupted
    collected = collect(campaign)
    assert plan.failures == outcome.failures == collected.failures == []
    return plan, collected


def marks(campaign):
    return {(key.manuscript, key.round): key.watermark for key in list_keys(campaign)}


def statuses(collected):
    return [(each.round, each.status) for each in collected.results]


def stages(campaign):
    return [file.stage for file in read_synced_files(campaign)]


def deliveries(campaign):
    return len(read_deliveries(campaign, [copy.id for copy in read_copies(campaign)]))


def word_file(text):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph(text)
    document.save(saved)
    return saved.getvalue()


def dump(campaign):
    with closing(sqlite3.connect(campaign.path)) as db:
        return list(db.iterdump())


def test_two_rounds(connected, server, pdf):
    paper = server.submit(original := pdf())
    server.review(paper, "ann")
    server.review(paper, "bo")
    plan = plan_uploads(connected, "staff")
    assert server.served(paper) == original
    assert plan.changes[0].warnings == ("2 reviewers may already have had the original.",)
    assert "copy" in plan.notices[0]
    sync(connected)
    assert server.served(paper) == read_copies(connected)[0].file.read_bytes() != original
    assert (stages(connected), len(read_assigned(connected))) == ([Stage.IN_PLACE], 2)

    server.review(paper, "ann", model_text(marks(connected)["1", 1]))
    server.review(paper, "bo", HUMAN_TEXT)
    assert statuses(sync(connected)[1]) == [(1, Status.FLAGGED), (1, Status.NOT_FOUND)]

    server.revise(paper, pdf("Bees, revised"))
    assert [change.round for change in sync(connected)[0].changes] == [2]
    assert len(set(marks(connected).values())) == 2
    server.review(paper, "bo", model_text(marks(connected)["1", 2]))
    assert statuses(sync(connected)[1]) == [(2, Status.FLAGGED)]

    before, downloads = dump(connected), server.downloads
    plan, collected = sync(connected)
    assert (plan.changes, collected.results, dump(connected)) == ([], [], before)
    assert (server.downloads, server.uploads, server.mails) == (downloads, 2, 0)


def test_a_thousand_unchanged_submissions_download_nothing(connected, server):
    for _ in range(1000):
        server.submit(b"%PDF")
    with visiting(connected, silent) as remote, connected.writing():
        for listed in remote.submissions():
            [file] = remote.files(listed)
            round_id = Catalogue(connected).ensure(listed.id, 1)[1]
            state = (Stage.IN_PLACE, file.name, file.version, "copy", "original", "copy")
            synced = SyncedFile(round_id, file.id, listed.id, *state, listed.stamp, delivered=True)
            save_synced_file(connected, synced)
    server.calls.clear()
    assert plan_uploads(connected, "staff").changes == collect(connected).results == []
    assert (server.downloads, len(server.calls)) == (0, {"hotcrp": 6, "ojs": 17}[server.system])


def test_a_voided_copy_gives_way_to_a_new_mark(connected, server, pdf):
    paper = server.submit(original := pdf())
    sync(connected)
    void_copy(connected, read_copies(connected)[0].mark.id, "staff")
    [change] = plan_uploads(connected, "staff").changes
    assert [each.file for each in plan_restoring(connected, "staff").changes] == [change.file]
    void_copy(connected, copy_of(connected, change.file).mark.id, "staff")
    assert "voided" in upload(connected, [change], "staff").failures[0]
    sync(connected)
    copy = read_copies(connected)[-1]
    assert server.served(paper) == copy.file.read_bytes() and not copy.mark.voided_at
    assert copy.source_digest == digest(original)


def test_reviews_of_rounds_without_a_copy_stay_on_the_server(connected, server, pdf):
    old, waiting, marked = (server.submit(pdf(f"Bees {n}")) for n in range(3))
    old.decided = True
    for paper in (old, waiting, marked):
        server.review(paper, f"reader{paper.id}", f"{HUMAN_TEXT} {paper.id}")
    assert [each.manuscript for each in sync(connected, "3")[1].results] == ["3"]
    assert b"reader1" not in connected.path.read_bytes()


def test_originals_are_put_back_and_stay(connected, server, pdf):
    paper = server.submit(original := pdf())
    sync(connected)
    copy = server.served(paper)
    shutil.rmtree(sync_folder(connected))
    plan = plan_restoring(connected, "staff")
    assert server.served(paper) == copy
    assert restore(connected, plan.changes).sentence == "1 original put back."
    sync(connected)
    assert server.served(paper) == original
    sync(connected, "1")
    assert server.served(paper) != original and len(marks(connected)) == 1


def test_a_decided_submission_gets_its_original_back(connected, server, pdf):
    paper = server.submit(original := pdf())
    sync(connected)
    paper.decided = True
    restore(connected, plan_restoring(connected, "staff").changes)
    assert server.served(paper) == original


def test_a_file_replaced_after_the_list_was_shown(connected, server, pdf):
    paper = server.submit(pdf())
    plan, first = plan_uploads(connected, "staff"), marks(connected)
    server.replace(paper, corrected := pdf("Bees, corrected"))
    outcome = upload(connected, plan.changes, "staff")
    assert "has changed on the server" in outcome.failures[0]
    assert server.served(paper) == corrected
    sync(connected)
    assert marks(connected) == first and server.uploads == 1
    restore(connected, plan_restoring(connected, "staff").changes)
    assert server.served(paper) == corrected


def test_a_list_confirmed_twice_uploads_once(connected, server, pdf):
    server.submit(pdf())
    changes = plan_uploads(connected, "staff").changes
    assert [len(upload(connected, changes, "staff").done) for _ in range(2)] == [1, 0]
    assert server.uploads == 1


def test_an_upload_whose_answer_was_lost(connected, server, pdf):
    server.submit(pdf())
    server.after = lambda _: server.uploads and DROP
    with pytest.raises(Interrupted):
        sync(connected)
    server.behave()
    assert sync(connected)[0].changes == []
    assert (stages(connected), server.uploads, deliveries(connected)) == ([Stage.IN_PLACE], 1, 1)


@pytest.mark.parametrize("seed", range(2))
def test_any_interruptions_lose_nothing_and_repeat_nothing(connected, server, pdf, seed):
    rng = random.Random(seed)
    papers = [server.submit(pdf(f"Bees {n}")) for n in range(3)]
    for paper in papers:
        server.review(paper, "ann", f"{HUMAN_TEXT} {paper.id}")
    troubles = [DROP, (503, {}, b""), answer({}, 429, **{"retry-after": 999}), (200, {}, b"")]
    server.before = server.after = lambda _: rng.random() < 0.03 and rng.choice(troubles)
    found = []
    for _ in range(5):
        with suppress(Interrupted):
            upload(connected, plan_uploads(connected, "staff").changes, "staff")
            found += collect(connected).results
    server.behave()
    found += sync(connected)[1].results
    assert stages(connected) == [Stage.IN_PLACE] * 3
    assert server.uploads == deliveries(connected) == len(marks(connected)) == len(found) == 3


def test_a_token_that_expires_halfway(connected, server, pdf):
    for number in range(2):
        server.submit(pdf(f"Bees {number}"))

    def expire(_):
        if server.uploads:
            server.secret, server.sessions = "new", set()

    server.after = expire
    outcome = upload(connected, plan_uploads(connected, "staff").changes, "staff")
    assert outcome.interrupted and "not accept" in outcome.failures[0]
    server.behave()
    server.secret = SECRET
    sync(connected)
    assert (stages(connected), server.uploads) == ([Stage.IN_PLACE] * 2, 2)


def test_a_bad_file_fails_alone_and_is_fetched_once(connected, server, pdf):
    server.submit(b"%PDF-1.7 and nothing else")
    server.submit(pdf())
    for _ in range(2):
        plan = plan_uploads(connected, "staff")
        assert [change.manuscript for change in plan.changes] == ["2"]
        assert [failure[:13] for failure in plan.failures] == ["Submission 1:"]
    assert server.downloads == 2


@only_ojs
def test_a_server_that_alters_the_copy(connected, server, pdf):
    paper = server.submit(pdf())

    def stamp(call):
        if "file" in call.form:
            paper.files[0].versions[paper.files[0].version] += b"\n% stamped"

    server.after = stamp
    outcome = upload(connected, plan_uploads(connected, "staff").changes, "staff")
    assert not outcome.done and "not a sound copy" in outcome.failures[0]
    plan = plan_uploads(connected, "staff")
    assert (plan.changes, plan.failures) == ([], outcome.failures)


@only_ojs
def test_every_text_of_a_round_gets_its_one_mark(connected, server, pdf):
    paper = server.submit(pdf(), name="../../<b>CON: Bees")
    server.add_file(paper, word_file("We counted bees in forty gardens. " * 40), "=Bees.docx")
    data = server.add_file(paper, table := pdf("Data"), "Data.pdf", supplement=True)
    assert len(sync(connected)[0].changes) == 2
    copies = [copy_of(connected, file) for file in read_synced_files(connected)]
    assert {copy.file.read_bytes() for copy in copies} == {file.data for file in paper.files[:2]}
    assert len(marks(connected)) == 1 and data.data == table
    assert [file.name for file in paper.files[:2]] == ["../../<b>CON: Bees", "=Bees.docx"]
    assert all(copy.source.path.is_relative_to(connected.path.parent) for copy in copies)


@only_ojs
def test_a_copy_carried_into_the_next_round_is_marked_from_its_original(connected, server, pdf):
    paper = server.submit(pdf())
    sync(connected)
    server.revise(paper, server.served(paper))
    sync(connected)
    first, second = read_copies(connected)
    assert first.source_digest == second.source_digest and first.mark.id != second.mark.id
    assert server.served(paper) == second.file.read_bytes()


@only_ojs
def test_a_revised_file_that_ojs_does_not_announce(connected, server, pdf):
    paper = server.submit(pdf())
    sync(connected)
    server.replace(paper, pdf("Bees, anonymous"))
    assert len(sync(connected, recheck=True)[0].changes) == 1


@only_ojs
def test_what_ojs_withholds_is_said(connected, server, pdf):
    form = f"<p>Is it sound?</p><blockquote>{HUMAN_TEXT}</blockquote>"
    server.review(server.submit(pdf()), "ann", form)
    collected = sync(connected)[1]
    assert collected.results[0].status is not Status.NOT_FOUND
    assert "editors only" in collected.notices[0]


@only_ojs
def test_attachments_join_their_reviews_and_are_fetched_once(connected, server, pdf):
    paper = server.submit(pdf())
    sync(connected)
    server.review(paper, "ann", "Please see the attached file.")
    server.attach(paper, "ann", word_file(model_text(marks(connected)["1", 1])), "Paper 7 Bo.docx")
    assert statuses(sync(connected)[1]) == [(1, Status.FLAGGED)]
    downloads = server.downloads
    server.review(paper, "bo", HUMAN_TEXT)
    server.attach(paper, "bo", b"%PDF-1.7 and nothing else", "notes.pdf")
    server.attach(paper, "bo", word_file(HUMAN_TEXT), "mailed.docx", uploader="editor")
    collected = collect(connected)
    assert statuses(collected) == [(1, Status.UNTESTABLE)]
    assert "cannot be read" in collected.failures[0] and "editor attached" in collected.failures[1]
    assert server.downloads == downloads + 1


@only_hotcrp
def test_a_paper_that_someone_else_administers(connected, server, pdf):
    server.others_administer = {server.submit(pdf()).id}
    plan, _ = sync(connected)
    assert "someone else administers" in plan.notices[0]
    assert server.downloads == server.uploads == 0


def test_a_reviewers_own_copy_is_never_given_to_all(connected, server, pdf):
    draw(connected, ("1", "Ann Sample"))
    server.submit(pdf())
    plan = plan_uploads(connected, "staff")
    assert not plan.changes and "a copy each" in plan.failures[0]


def test_the_commands(campaign, server, pdf):
    paper = server.submit(original := pdf(), title="Bees \x1b[2J")
    assert "not connected" in tellmark("sync", campaign.path).stderr
    made = tellmark("connect", campaign.path, server.url, "--system", server.system, "--json")
    assert made.json["address"] == server.url
    shown = tellmark("sync", campaign.path, "--json", "--verbose")
    assert [file["status"] for file in shown.json["files"]] == ["waiting"]
    assert server.served(paper) == original
    assert "--yes" in shown.stderr and "\x1b" not in shown.stderr and SECRET not in shown.stderr
    server.review(paper, "ann", model_text(marks(campaign)["1", 1]))
    done = tellmark("sync", campaign.path, "--yes", "--json")
    assert done.returncode == 0 and done.json["files"][0]["status"] == "uploaded"
    assert [review["status"] for review in done.json["reviews"]] == ["flagged"]
    assert tellmark("sync", campaign.path, "--restore", "--yes").stdout == "1 original put back.\n"
    assert server.served(paper) == original


def test_a_sync_says_that_it_left_out_an_erased_reviewer(connected, server, pdf):
    paper = server.submit(pdf())
    sync(connected)
    server.review(paper, "okaforth", HUMAN_TEXT)
    erase_person(connected, [sync(connected)[1].results[0].reviewer])
    server.review(paper, "bo", f"{HUMAN_TEXT} Bo agrees.")
    collected = sync(connected)[1]
    assert statuses(collected) == [(1, Status.NOT_FOUND)]
    assert "Left out 1 row of people who were erased." in collected.notices
