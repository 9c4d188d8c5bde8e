"""How often a real model obeys each wording of the default scheme's instruction.

python benchmarks/wordings.py BASE_URL MODEL [TRIALS] [OTHER_WORDING...]
"""

import sys
import tempfile
from pathlib import Path

from tellmark.lab.rehearsal.grid import read_grid
from tellmark.lab.rehearsal.plan import Plan
from tellmark.lab.rehearsal.running import rehearse
from tellmark.lab.rehearsal.server import Server
from tellmark.model.settings import Settings
from tellmark.schemes.table import SCHEMES
from tellmark.steps.create import create_campaign


def main(url: str, model: str, trials: str = "10", *others: str) -> None:
    plan = Plan(Server(url), (model,), trials=int(trials), max_tokens=24, count_cut_off=True)
    for wording in others or SCHEMES["citation"].wordings["en"]:
        settings = Settings(
            carriers=("font",),
            pages="last",
            wordings={"citation": [wording]},
            venue="the Sample Journal",
        )
        with (
            tempfile.TemporaryDirectory() as folder,
            create_campaign(Path(folder, "wordings.tellmark"), settings) as campaign,
        ):
            rehearse(campaign, plan, "")
            (row,) = read_grid(campaign).rows
        print(f"{row.result}, {row.exposed} exposed: {wording}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
