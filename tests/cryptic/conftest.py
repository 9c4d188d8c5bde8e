import shutil

import pymupdf
import pytest

from cryptic.samples import STRING
from tellmark.campaign.keys import import_keys
from tellmark.campaign.mark.manuscripts import take_in
from tellmark.campaign.settings import Settings
from tellmark.campaign.store import create_campaign, open_campaign
from tellmark.lab.cryptic.step import plan
from tellmark.lab.cryptic.targets import store_string
from tellmark.lab.cryptic.transfer import export_strings
from tellmark.reviews.values import KeyRow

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
    with create_campaign(tmp_path / "office.tellmark", Settings(carriers=("cryptic",))) as opened:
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
        store_string(away, target.mark, STRING, target.trip.source_digest)
        assert export_strings(away, tmp_path / "strings.json") == 1
    return tmp_path / "strings.json"
