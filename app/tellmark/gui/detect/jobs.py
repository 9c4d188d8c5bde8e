"""The tab's own jobs. They run in a worker, and only that loads the report writers."""

from pathlib import Path

from tellmark.model.statuses import Hold
from tellmark.progress import Progress
from tellmark.steps.detect.evidence import Evidence
from tellmark.steps.detect.ledger import Request
from tellmark.steps.detect.testing import run_test
from tellmark.steps.views.review_views import read_review
from tellmark.store.campaign import Campaign
from tellmark.store.reviews import read_candidates


def run_and_tell(campaign: Campaign, request: Request, progress: Progress) -> str:
    """Tests, and returns what the summary will not show by itself."""
    ran = run_test(campaign, request, progress)
    return "" if ran else "No review was waiting for a test, so nothing was spent."


def review_and_doubt(campaign: Campaign, review: int) -> tuple[Evidence | None, bool]:
    """With whether its writer or its round is in doubt, which a person can settle."""
    candidates = read_candidates(campaign, [review])
    in_doubt = bool(candidates) and all(c.doubt in (Hold.WRITER, Hold.ROUND) for c in candidates)
    evidence = read_review(campaign, review)
    if evidence and candidates:
        result = evidence.result
        in_doubt |= result.hold in (Hold.WRITER, Hold.ROUND) or result.round_id is None
    return evidence, in_doubt


def export_report(campaign: Campaign, path: Path, inputs: list[Path], progress: Progress) -> None:
    from tellmark.reports.export import check_report_path, write_report

    check_report_path(path, inputs)
    write_report(campaign, path, progress)


def export_accounts(campaign: Campaign, path: Path, inputs: list[Path], progress: Progress) -> None:
    from tellmark.reports.paths import check_output_path
    from tellmark.reports.reconciliation import export_reconciliation

    check_output_path(path, (".xlsx", ".csv"), inputs)
    export_reconciliation(campaign, path, progress=progress)
