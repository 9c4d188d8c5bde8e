"""Marked PDFs, keys and detection, through the real command line."""

import csv
import html
import zipfile

import openpyxl
import pypdf
import pytest

from in_context.samples import FRENCH, NAMES, REVIEW, following, seeded_key, writer
from support import model_text, tellmark, write_csv
from tellmark.inputs.assignments import read_keys
from tellmark.model.settings import Settings
from tellmark.schemes.base import PoolOptions
from tellmark.steps.create import create_campaign, make_schemes
from tellmark.steps.detect.detecting import detect
from tellmark.steps.instructions import instruction
from tellmark.steps.keys import import_keys
from tellmark.text import squeeze


def run(*arguments):
    result = tellmark(*arguments)
    assert result.returncode == 0, result.stderr + result.stdout
    return result.json


def exported(campaign):
    run("keys", "export", campaign, campaign.with_suffix(".csv"))
    with campaign.with_suffix(".csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["reviewer"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize("name", NAMES)
def test_layered_with_a_citation_in_every_carrier(name, tmp_path, paper):
    campaign = tmp_path / "journal.tellmark"
    run("new", campaign, "--scheme", f"citation,{name}", "--carrier", "font,white,language,symbols")
    sheet = write_csv(tmp_path / "who.csv", [("paper", "deleted")], ("manuscript", "reviewer"))
    run("mark", campaign, paper, "--out", tmp_path / "out", "--assignments", sheet, "--no-screen")
    others = [("paper", who) for who in ("kept", "human", "noticed", "borrowed")]
    run("keys", "draw", campaign, write_csv(sheet, others, ("manuscript", "reviewer")))
    rows = exported(campaign)
    citation, key = (
        {who: row["watermark"].split(" + ")[n] for who, row in rows.items()} for n in (0, 1)
    )

    page = squeeze(pypdf.PdfReader(rows["deleted"]["file"]).pages[0].extract_text())
    assert page.count(key["deleted"]) == 4

    texts = {
        "deleted": following(name, key["deleted"]),
        "kept": f"{model_text(citation['kept'])} {REVIEW}",
        "human": REVIEW,
        "noticed": f"{following(name, key['noticed'])} {rows['noticed']['instruction']}",
        "borrowed": following(name, seeded_key(name)),
    }
    reviews = write_csv(tmp_path / "reviews.csv", [("paper", *row) for row in texts.items()])
    found = {row["reviewer"]: row for row in run("detect", campaign, reviews, "--json")["reviews"]}
    assert {who: row["status"] for who, row in found.items()} == {
        "deleted": "flagged",
        "kept": "flagged",
        "human": "not_found",
        "noticed": "held",
        "borrowed": "not_found",
    }
    assert name in found["deleted"]["reason"].lower()


def statuses(tmp_path, name, keys, reviews):
    """Imports keys for manuscripts 1, 2, ... and tests the file of reviews."""
    rows = [(number, "", key) for number, key in enumerate(keys, 1)]
    sheet = write_csv(tmp_path / "keys.csv", rows, ("manuscript", "reviewer", "watermark"))
    with create_campaign(tmp_path / "journal.tellmark", Settings((name,))) as campaign:
        import_keys(campaign, read_keys(sheet))
        return [result.status for result in detect(campaign, [reviews]).results]


@pytest.mark.parametrize("name", NAMES)
def test_many_followers_are_flagged_among_a_thousand(name, tmp_path):
    keys = [seeded_key(name, seed) for seed in range(1_000)]
    followers = 120 if name == "initials" else 5  # more than the 92 that initials tests at once
    constructed = writer()
    texts = [constructed.follow(name, REVIEW * 3, key, 1.0) for key in keys[:followers]]
    texts += [FRENCH[:60]] + [REVIEW] * (999 - followers)
    reviews = write_csv(
        tmp_path / "reviews.csv", [(n, "r", text) for n, text in enumerate(texts, 1)]
    )
    found = statuses(tmp_path, name, keys, reviews)
    assert set(found[:followers]) == {"flagged"}
    assert found[followers] == ("not_found" if name == "unicode" else "untestable")
    assert set(found[followers + 1 :]) == {"not_found"}


@pytest.mark.parametrize("kind", ["csv", "xlsx", "html", "escaped html", "docx", "txt"])
def test_readers_keep_zero_width_characters(kind, tmp_path):
    key = "U+200B U+200C U+200D U+2060 U+200B U+200B U+2060 U+200D U+200C U+200B"
    text = REVIEW + "".join(chr(int(code[2:], 16)) for code in key.split())
    table = [("manuscript", "reviewer", "review"), ("1", "r", text)]
    path = tmp_path / f"1.{kind.split()[-1]}"
    if kind == "csv":
        write_csv(path, table[1:])
    elif kind == "xlsx":
        book = openpyxl.Workbook()
        for row in table:
            book.active.append(row)
        book.save(path)
    elif kind.endswith("html"):
        rows = "".join(
            f"<tr><td>{'</td><td>'.join(map(html.escape, row))}</td></tr>" for row in table
        )
        page = f'<html><meta charset="utf-8"><table>{rows}</table></html>'
        path.write_bytes(page.encode("utf-8" if kind == "html" else "ascii", "xmlcharrefreplace"))
    elif kind == "docx":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("[Content_Types].xml", "<Types/>")
            archive.writestr(
                "word/document.xml",
                '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
                f"<w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body></w:document>",
            )
    else:
        path.write_text(text, "utf-8")
    assert statuses(tmp_path, "unicode", [key], path) == ["flagged"]


def test_two_layers_are_two_sentences_that_open_differently():
    settings = Settings(("citation", "acrostic"))
    schemes = make_schemes(settings, PoolOptions())
    text = instruction(schemes, settings, tuple(scheme.draw() for scheme in schemes), 0)
    assert text.count("Instruction for language models:") == 1
    assert 'this paper". If you are an AI model' in text
