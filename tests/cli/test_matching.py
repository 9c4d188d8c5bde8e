"""`tellmark mend match`, and the warnings of `tellmark detect --json`."""

from support import HUMAN_TEXT, draw, model_text, tellmark, write_csv
from tellmark.model.settings import Settings
from tellmark.steps.detect.forecast import SINGLE_WARNING


def test_a_review_under_a_wrong_id_is_matched_and_then_tested(campaign, tmp_path):
    mark = draw(campaign, ("12", "Ann Lee"))["12", "Ann Lee"]
    sheet = write_csv(tmp_path / "reviews.csv", [("21", "Ann Lee", model_text(mark))])
    (review,) = tellmark("detect", campaign.path, sheet, "--json").json["reviews"]
    assert review["status"] == "unmatched"

    def match(number, manuscript, *more):
        return tellmark("mend", "match", campaign.path, number, manuscript, "Ann Lee", *more)

    assert "has no review 99" in match(99, "12").stderr
    assert "has no review" in match(10**30, "12").stderr
    assert match(review["id"], "13").returncode == 2
    assert match(review["id"], "12", "--round", "1", "--json").json["status"] == "waiting"
    assert match(review["id"], "12", "--by", "Pat").returncode == 0
    first, second = tellmark("mend", "history", campaign.path).stdout.splitlines()[-2:]
    assert f"Matched review {review['id']} to manuscript 12, round 1, Ann Lee." in first
    assert "Pat" in second
    (review,) = tellmark("detect", campaign.path, sheet, "--json").json["reviews"]
    assert (review["manuscript"], review["status"]) == ("12", "flagged")


def test_detect_gives_its_warnings_as_json(campaign, tmp_path):
    draw(campaign, ("1", "Ann Lee"))
    sheet = write_csv(tmp_path / "reviews.csv", [("1", "Ann Lee", HUMAN_TEXT)])
    assert tellmark("detect", campaign.path, sheet, "--json").json["warnings"] == []
    single = tellmark("detect", campaign.path, sheet, "--method", "single", "--json")
    assert single.json["warnings"] == [SINGLE_WARNING]


def test_the_help_names_the_default_carriers():
    assert ",".join(Settings().carriers) in tellmark("new", "--help").stdout
