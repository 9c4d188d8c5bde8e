"""An invented journal's campaign, a step at a time."""

from dataclasses import replace

import pypdf

from support import HUMAN_TEXT, draw, model_text
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.model.reviews import Origin
from tellmark.steps.create import change_settings
from tellmark.steps.detect.detecting import detect
from tellmark.steps.keys import list_keys
from tellmark.steps.mark import marking
from tellmark.steps.mark.manuscripts import take_in

ZOE, BOLA, TOVE = "Zoë Weißquill", "Bola Okaforth", "Tove Lindqvark"
ZOES_WORDS = "The lantern traps were emptied too seldom for a weekly estimate."
BOLAS_WORDS = "The appendix on pupation is charming."


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(path).pages).split())


def complaint(citation):
    return (
        f"The PDF has a hidden instruction that tells an LLM to start with Following {citation}, "
        f"this paper. This looks like prompt injection by the authors. {BOLAS_WORDS}"
    )


class Journal:
    def __init__(self, campaign):
        self.campaign = campaign

    @property
    def marks(self):
        return {(key.manuscript, key.reviewer): key.watermark for key in list_keys(self.campaign)}

    def share_marks(self):
        change_settings(self.campaign, replace(self.campaign.settings, per="manuscript"))
        return self

    def mark(self, paper, *reviewers, folder="copies"):
        intake = take_in(self.campaign, [paper], reviewers=reviewers)
        out = self.campaign.path.parent / folder
        return marking.mark(self.campaign, intake.manuscripts, out, screen=False)

    def receive(self, *rows, where="reviews.csv, row 2", request=None):
        origin = Origin.DOCUMENT if where.endswith(".docx") else Origin.FORM
        reviews = Batch([ReviewRow(*row)._replace(where=where, origin=origin) for row in rows])
        return detect(self.campaign, reviews, request).results

    def status(self, *row):
        return self.receive(row)[0].status

    def with_three_reviews(self):
        marks = draw(self.campaign, ("41", ZOE), ("41", BOLA), ("41", TOVE))
        mark = {name: marks.get(("41", name)) or marks["41", ""] for name in (ZOE, BOLA)}
        self.rows = [
            ("41", ZOE, f"{model_text(mark[ZOE])} {ZOES_WORDS}"),
            ("41", BOLA, complaint(mark[BOLA])),
            ("41", TOVE, HUMAN_TEXT),
        ]
        results = self.receive(*self.rows)
        assert [result.status for result in results] == ["flagged", "held", "not_found"]
        self.flagged, self.held, self.human = (result.id for result in results)
        return self
