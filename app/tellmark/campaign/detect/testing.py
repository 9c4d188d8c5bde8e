"""The test step: consults the marks, and records what that cost, in one transaction."""

from tellmark.campaign.detect.first_texts import admit_later_texts, rejoin
from tellmark.campaign.detect.holding import hold_on_later_texts
from tellmark.campaign.detect.ledger import Request, Run
from tellmark.campaign.detect.pool_layer import test_pool
from tellmark.campaign.detect.scored_layer import test_scored
from tellmark.campaign.store import Campaign
from tellmark.progress import Progress, silent
from tellmark.schemes.base import PoolScheme
from tellmark.text import now


def run_test(
    campaign: Campaign, request: Request | None = None, progress: Progress = silent
) -> bool:
    """Tests the reviews that are waiting. With none, it spends nothing and returns False."""
    request = request or Request()
    with campaign.writing() as db:
        alpha = request.checked_alpha(campaign)
        rejoin(campaign)
        if request.again:
            admit_later_texts(campaign)
        (last,) = db.execute("SELECT coalesce(max(id), 0) FROM runs").fetchone()
        run = Run(campaign, request, alpha, last + 1, progress)
        costs = [
            (test_pool if isinstance(scheme, PoolScheme) else test_scored)(run, layer)
            for layer, scheme in enumerate(campaign.schemes)
        ]
        campaign.remember("method", request.method)
        hold_on_later_texts(campaign)
        if ran := any(cost.reviews for cost in costs):
            settings = (request.book, request.method, alpha, request.rho, request.omega)
            db.execute(
                "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (run.number, *settings, " ".join(filter(None, run.notes)), now()),
            )
            db.executemany(
                "INSERT INTO ledger VALUES (?, ?, ?, ?, ?)",
                (
                    (run.number, n, cost.reviews, cost.entries, cost.alpha)
                    for n, cost in enumerate(costs)
                ),
            )
    return ran
