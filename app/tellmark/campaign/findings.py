"""What screening found in each manuscript, kept so that a file is screened once."""

import json
from dataclasses import asdict

from tellmark.campaign.store import Campaign
from tellmark.pdf.screening.findings import Finding


def record_findings(
    campaign: Campaign, manuscript: int, digest: str, findings: list[Finding]
) -> None:
    campaign.db.execute(
        "UPDATE manuscripts SET screened_digest = ?, findings = ? WHERE id = ?",
        (digest, json.dumps([asdict(finding) for finding in findings]), manuscript),
    )


def read_findings(campaign: Campaign, manuscript: int, digest: str) -> list[Finding] | None:
    """None when this version of the manuscript has not been screened."""
    row = campaign.db.execute(
        "SELECT findings FROM manuscripts WHERE id = ? AND screened_digest = ?",
        (manuscript, digest),
    ).fetchone()
    if row is None:
        return None
    return [
        Finding(**found | {"box": found["box"] and tuple(found["box"])})
        for found in json.loads(row[0])
    ]
