"""Marks files as a front end does."""

from tellmark.steps.mark.manuscripts import take_in
from tellmark.steps.mark.marking import mark


def run(campaign, paths, assignments=None, *, out=None, round_=None, reviewers=(), **options):
    intake = take_in(campaign, paths, assignments, round_=round_, reviewers=reviewers)
    folder = out or campaign.path.parent / "out"
    return mark(campaign, intake.manuscripts, folder, **{"screen": False} | options)
