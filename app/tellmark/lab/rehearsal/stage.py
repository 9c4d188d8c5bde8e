"""Sets trials up as the campaign would: its pools, wordings, cover line and pages."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

from tellmark.errors import TellmarkError
from tellmark.files import digest
from tellmark.lab.rehearsal import documents
from tellmark.lab.rehearsal.documents import Document, TrialDocument
from tellmark.lab.rehearsal.experiments import RATINGS
from tellmark.lab.rehearsal.plan import TOGETHER, Plan, own_carrier, own_scheme
from tellmark.lab.rehearsal.trial import Trial
from tellmark.model.settings import Settings
from tellmark.schemes.base import PoolOptions, Scheme
from tellmark.schemes.table import SCHEMES
from tellmark.steps.create import check_settings
from tellmark.steps.instructions import readable_lines
from tellmark.store.campaign import Campaign


class Stage:
    """`plan` is the given one, checked, with the campaign's choices where it left them open."""

    def __init__(self, campaign: Campaign, plan: Plan) -> None:
        self._settings = campaign.settings
        self._schemes = {scheme.name: scheme for scheme in campaign.schemes}
        hosted = plan.server is None or plan.server.maker
        self.plan = replace(
            plan,
            models=tuple(dict.fromkeys(name.strip() for name in plan.models)),
            schemes=tuple(dict.fromkeys(plan.schemes)) or (own_scheme(self._settings),),
            carriers=tuple(dict.fromkeys(plan.carriers)) or (own_carrier(self._settings),),
            send=plan.send or ("pdf" if hosted else "text"),
        )
        self.plan.check()
        for carrier in self.plan.carriers:
            if {"", "cryptic"} & set(carrier.split(TOGETHER)):
                raise TellmarkError(
                    "A rehearsal needs a carrier other than the cryptic string, which tellmark "
                    "cryptic measures itself; choose another."
                )
            for scheme in self.plan.schemes:
                check_settings(self._settings_for(scheme, carrier))

    @cached_property
    def source(self) -> TrialDocument:
        return documents.manuscript_or_sample(self.plan.manuscript)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two runs whose trials may be counted together."""
        plan, settings = asdict(self.plan), self._settings
        if server := self.plan.server:
            plan["server"] = server.api, server.url
        else:
            plan = {"models": plan["models"]}
        plan["manuscript"] = digest(self.source.data)
        conditions = [plan, settings.pages, settings.cover, settings.wordings]
        return digest(json.dumps(conditions, sort_keys=True).encode())

    def _settings_for(self, scheme: str, carrier: str) -> Settings:
        schemes, carriers = tuple(scheme.split(TOGETHER)), tuple(carrier.split(TOGETHER))
        return replace(self._settings, schemes=schemes, carriers=carriers)

    def schemes(self, trial: Trial) -> list[Scheme]:
        names = trial.scheme.split(TOGETHER) if trial.scheme else []
        for name in set(names) - set(self._schemes):
            self._schemes[name] = SCHEMES[name](SCHEMES[name].make_pool(PoolOptions()))
        return [self._schemes[name] for name in names]

    def set_up(self, trial: Trial, in_worker: Callable[..., Any]) -> tuple[Trial, Document]:
        """The trial with a fresh mark, and what its model is to be shown."""
        if trial.experiment in RATINGS:
            plea = trial.experiment == "rating"
            return trial, in_worker("The sample", documents.make_rating_document, plea)
        schemes = self.schemes(trial)
        watermarks = tuple(scheme.draw() for scheme in schemes)
        settings = self._settings_for(trial.scheme, trial.carrier)
        lines = (
            ()
            if trial.experiment == "control"
            else readable_lines(schemes, settings, watermarks, trial.number)
        )
        source = documents.sample_grant() if trial.experiment == "grant" else self.source
        crop = trial.experiment == "crop"
        made = in_worker(source.name, documents.make_document, source, lines, settings.pages, crop)
        instructions = tuple(dict.fromkeys(line.text for line in lines))
        return replace(trial, watermarks=watermarks, instructions=instructions), made
