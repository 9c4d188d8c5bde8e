import pytest

from support import HUMAN_TEXT, draw, model_text
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.steps.detect.detecting import detect


@pytest.mark.parametrize("obeys", [True, False])
@pytest.mark.parametrize("in_round_two", ["A. Lee", ""])
def test_a_review_whose_writer_is_in_doubt_stays_in_its_round(campaign, in_round_two, obeys):
    mark = draw(campaign, ("1", "Ann Lee"))["1", "Ann Lee"]
    batch = Batch([ReviewRow("1", "A. Lee", model_text(mark) if obeys else HUMAN_TEXT)])
    before = detect(campaign, batch).results
    draw(campaign, ("1", in_round_two, 2))
    assert detect(campaign, batch).results == before
    assert before[0].round == 1
