"""The test step: consults the marks, and records what that cost, in one transaction."""

import logging

from tellmark.model.ledger import Run
from tellmark.progress import Progress, silent
from tellmark.schemes.base import PoolScheme
from tellmark.steps.detect.forecast import outlook
from tellmark.steps.detect.hold_rules import hold_on_other_parts
from tellmark.steps.detect.joining import rejoin
from tellmark.steps.detect.ledger import OpenRun, Request
from tellmark.steps.detect.pool_layer import test_pool
from tellmark.steps.detect.scored_layer import test_scored
from tellmark.store.campaign import Campaign
from tellmark.store.ledger import newest_run, record_run
from tellmark.store.meta import save_last_method
from tellmark.text import now


def run_test(
    campaign: Campaign, request: Request | None = None, progress: Progress = silent
) -> bool:
    """Tests the reviews that are waiting. With none, it spends nothing and returns False."""
    request = request or Request()
    with campaign.writing():
        alpha = request.checked_alpha(campaign)
        rejoin(campaign)
        number = newest_run(campaign) + 1
        run = OpenRun(campaign, request, alpha, number, progress)
        costs = tuple(
            (test_pool if isinstance(scheme, PoolScheme) else test_scored)(run, layer)
            for layer, scheme in enumerate(campaign.schemes)
        )
        save_last_method(campaign, request.method)
        hold_on_other_parts(campaign)
        if ran := any(cost.reviews for cost in costs):
            settings = (request.book, request.method, alpha, request.rho, request.omega)
            note = " ".join(filter(None, [*run.notes, outlook(campaign, request, costs)]))
            record_run(campaign, Run(number, *settings, note, now(), costs))
            logging.getLogger(__name__).debug("Run %d cost %s", number, costs)
    return ran
