import shutil

import pymupdf
import pytest

from cryptic.samples import STRING
from tellmark.inputs.values import KeyRow
from tellmark.lab.cryptic.step import plan
from tellmark.lab.cryptic.transfer import export_strings
from tellmark.model.settings import Settings
from tellmark.schemes.base import PoolOptions
from tellmark.steps.create import create_campaign
from tellmark.steps.keys import import_keys
from tellmark.steps.mark.manuscripts import take_in
from tellmark.store.marks import store_cryptic_string
from tellmark.store.opening import open_campaign

ABSTRACT = "Shade for corals. We photographed 300 colonies and found that shaded ones kept colour."


@pytest.fixture(scope="session")
def model_name():
    pytest.importorskip("torch")
    pytest.importorskip("transformers")
    return "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="session")
def model(model_name):
    from tellmark.lab.cryptic.model import load_model

    return load_model(model_name, "cpu", full_precision=True)


@pytest.fixture
def paper(tmp_path):
    path = tmp_path / "coral.pdf"
    with pymupdf.open() as document:
        document.new_page().insert_text((72, 100), ABSTRACT)
        document.save(path)
    return path


@pytest.fixture
def campaign(tmp_path):
    with create_campaign(
        tmp_path / "office.tellmark", Settings(carriers=("cryptic",)), PoolOptions(100_000)
    ) as opened:
        yield opened


@pytest.fixture
def target(campaign, paper):
    import_keys(campaign, [KeyRow("coral", "", "Baker et al. (2019)")])
    (only,) = plan(campaign, take_in(campaign, [paper]).manuscripts).targets
    return only


@pytest.fixture
def exported(campaign, target, tmp_path):
    """What another machine exports from its copy of the campaign."""
    with open_campaign(shutil.copy(campaign.path, tmp_path / "away.tellmark")) as away:
        store_cryptic_string(away, target.mark.id, STRING, target.trip.source_digest)
        assert export_strings(away, tmp_path / "strings.json") == 1
    return tmp_path / "strings.json"
