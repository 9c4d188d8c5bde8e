"""A colleague renames the campaign's file, and leaves the folders beside it as they are."""

import pytest

from campaign.marking import run
from support import write_pdf
from tellmark.steps.mark.originals import manuscript_again
from tellmark.steps.records.erasure import erase_person
from tellmark.steps.safety.restoring import newest_sound_backup
from tellmark.store.backup import back_up_automatically
from tellmark.store.opening import open_campaign


@pytest.fixture
def renamed(path, sit_at, tmp_path):
    sit_at("office")
    with open_campaign(path) as campaign:
        run(campaign, [paper := write_pdf(tmp_path / "12.pdf")], reviewers=("Ann Quillfeather",))
        back_up_automatically(campaign)
    paper.unlink()
    sit_at("home")
    return path.rename(path.with_stem("this year"))


def test_its_backups_and_originals_are_still_found(renamed):
    assert newest_sound_backup(renamed)
    with open_campaign(renamed) as campaign:
        assert manuscript_again(campaign, 1).file.read().startswith(b"%PDF")


def test_an_erasure_reaches_the_backups_under_the_old_name(renamed):
    with open_campaign(renamed) as campaign:
        erase_person(campaign, ["Ann Quillfeather"])
    files = list(renamed.parent.rglob("*.tellmark"))
    assert len(files) > 1 and not any(b"Quillfeather" in each.read_bytes() for each in files)
