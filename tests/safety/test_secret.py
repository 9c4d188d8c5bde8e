import hashlib
import json
import re
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from scipy.stats import chisquare

from safety.desks import change, copy_of, flag, on, receive
from support import draw, model_text
from tellmark.errors import TellmarkError
from tellmark.inputs.values import KeyRow
from tellmark.model.secret import Label, Secret, SignatureBits, new_primes, primes_from
from tellmark.model.settings import Settings
from tellmark.reports.records import save_opening, save_receipt, save_recovery_sheet
from tellmark.schemes.drawing import uniform_below
from tellmark.schemes.table import SCHEMES
from tellmark.steps.create import create_campaign
from tellmark.steps.keys import import_keys
from tellmark.steps.records.receipts import verify_opening
from tellmark.steps.safety.recovery import recover

ROOT = Path(__file__).parents[2]


def test_the_derivation_never_changes():
    signature = Secret(primes_from(0), "id").sign(Label.of("007", 2, "Lee, Dr Ann").text)
    assert Label.of("007", 2, "Lee, Dr Ann").text == '["7", 2, "ann lee", 1]'
    assert SignatureBits(signature, 0).getrandbits(40) == 434906317387


def test_draws_are_uniform_and_layers_independent():
    secret = Secret(primes_from(1), "id")
    signatures = (secret.sign(Label(str(n), 1, "").text) for n in range(1_800))
    pairs = Counter(
        tuple(uniform_below(SignatureBits(each, layer), 6) for layer in (0, 1))
        for each in signatures
    )
    assert len(pairs) == 36 and chisquare(list(pairs.values())).pvalue > 0.001
    assert Secret(new_primes(), "id").sign("a") != secret.sign("a")


@pytest.mark.parametrize("scheme", SCHEMES)
def test_any_copy_draws_the_same_marks_however_they_are_spelt(tmp_path, scheme):
    with create_campaign(path := tmp_path / "a" / "c.tellmark", Settings((scheme,), alpha=0.01)):
        other = copy_of(path, "b")
    here = on(path, draw, ("JX-1", "Zoë Weiß"), ("7", "bo"))
    there = on(other, draw, ("007", "BO"), ("jx-1", "Weiss, Dr Zoe <z@example.org>"))
    assert list(here.values()) == list(there.values())[::-1]


def test_namesakes_rounds_and_campaigns_get_marks_of_their_own(path, campaign):
    marks = on(path, draw, ("1", "Wei Li"), ("1", "Li Wei"))
    later = on(path, draw, ("1", "Wei Li", 2))["1", "Wei Li"]
    assert len({*marks.values(), later, *draw(campaign, ("1", "Wei Li")).values()}) == 4


def test_copies_that_are_upgraded_apart_share_one_secret(tmp_path):
    with zipfile.ZipFile(ROOT / "tests/store/format_1/journal.zip") as archive:
        path = Path(archive.extract("journal.tellmark", tmp_path / "a"))
    other = copy_of(path, "b")
    assert on(path, draw, ("new", "ann")) == on(other, draw, ("new", "ann"))
    on(path, save_recovery_sheet, tmp_path / "sheet.txt")
    anew = recover(tmp_path / "sheet.txt", tmp_path / "c" / path.name).file
    assert on(anew, draw, ("new", "ann")).items() <= on(path, draw).items()


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE marks SET watermarks = 'Smith et al. (2020)'",
        "UPDATE meta SET value = replace(value, 'a', 'b') WHERE key = 'key'",
    ],
)
def test_a_changed_mark_or_key_is_noticed_and_not_used(path, sql):
    on(path, draw, ("1", "ann"))
    change(path, sql)
    with pytest.raises(TellmarkError, match="damaged"):
        receive(path, ("1", "ann", model_text("Smith et al. (2020)")))
        on(path, draw, ("2", "ann"))


def test_one_receipt_covers_later_marks_and_a_proof_reveals_no_other(path, tmp_path):
    receipt, proof = tmp_path / "receipt.txt", tmp_path / "proof.txt"
    on(path, save_receipt, receipt)
    case = flag(path, "41", "Ann Lee")
    marks = on(path, draw, ("41", "Bo Ek"))
    on(path, save_opening, case, proof)
    found = verify_opening(receipt, proof)
    assert (found.entry, found.facts["watermarks"]) == (0, [marks["41", "Ann Lee"]])
    assert marks["41", "Bo Ek"] not in proof.read_text() + receipt.read_text()

    (script,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/methods.md").read_text("utf-8"), re.S
    )
    checked = subprocess.run(
        [sys.executable, "-S", "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert marks["41", "Ann Lee"] in checked.stdout, checked.stderr

    facts = json.loads(proof.read_text())
    for name in facts:
        for wrong in ("changed", 2, [marks["41", "Bo Ek"]]):
            proof.write_text(json.dumps(facts | {name: wrong}))
            assert verify_opening(receipt, proof).entry is None
    proof.write_bytes(b"\xef\xbb\xbf" + json.dumps(facts).encode() + b"\r\n")
    receipt.write_bytes(receipt.read_text().replace("\n", "\r\n").encode())
    assert verify_opening(receipt, proof).entry == 0
    receipt.write_text(re.sub("Check 8: ..", "Check 8: ", receipt.read_text()))
    assert verify_opening(receipt, proof).entry is None
    with pytest.raises(TellmarkError, match="not a Tellmark receipt"):
        verify_opening(proof, receipt)
    with pytest.raises(TellmarkError, match="not the opening"):
        verify_opening(receipt, receipt)


def test_an_imported_mark_is_listed_singly(path, tmp_path):
    receipt, proof, mark = tmp_path / "receipt.txt", tmp_path / "proof.txt", "Smith et al. (2020)"
    on(
        path,
        import_keys,
        [KeyRow(manuscript="1", reviewer="ann", round=None, watermark=mark, where="row 2")],
    )
    (case,) = receive(path, ("1", "ann", model_text(mark)))
    with pytest.raises(TellmarkError):
        on(path, save_receipt, path)
    with pytest.raises(TellmarkError, match="No receipt lists"):
        on(path, save_opening, case.id, proof)
    assert on(path, save_receipt, receipt).new == 1
    on(path, save_opening, case.id, proof)
    assert f"1 {hashlib.sha256(proof.read_bytes()).hexdigest()}" in receipt.read_text()
    assert verify_opening(receipt, proof).entry == 1 and mark not in receipt.read_text()
