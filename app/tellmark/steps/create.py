"""Making a campaign, and checking and changing its settings."""

from collections.abc import Collection
from pathlib import Path

from tellmark.documents.carriers import CARRIERS
from tellmark.documents.pages import check_pages
from tellmark.errors import TellmarkError
from tellmark.model.settings import DEFAULT_COVER, Per, Settings
from tellmark.model.systems import SYSTEMS
from tellmark.schemes.base import PoolOptions, Scheme
from tellmark.schemes.table import SCHEMES
from tellmark.schemes.wording import asks_for_verdict, check_no_verdict, check_wording
from tellmark.steps.planning import check_can_flag
from tellmark.store.campaign import Campaign
from tellmark.store.meta import save_settings
from tellmark.store.opening import create_file, open_campaign

MAX_COVER_LENGTH = 250
MAX_VENUE_LENGTH = 120
MAX_LAYERS = 2


def check_alpha(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise TellmarkError(
            f"Alpha must lie between 0 and 1, such as 0.001, and {alpha:g} does not."
        )


def check_names(kind: str, names: tuple[str, ...], known: Collection[str]) -> None:
    if not names:
        raise TellmarkError(f"No {kind} is chosen; choose at least one.")
    for name in names:
        if name not in known:
            raise TellmarkError(f"There is no {kind} “{name}”; choose from {', '.join(known)}.")
    if len(set(names)) < len(names):
        raise TellmarkError(f"A {kind} is named twice; name each once.")


def check_settings(settings: Settings) -> None:
    check_names("scheme", settings.schemes, SCHEMES)
    check_names("carrier", settings.carriers, CARRIERS)
    check_alpha(settings.alpha)
    check_pages(settings.pages)
    if settings.system:
        check_names("system", (settings.system,), SYSTEMS)
    if len(settings.venue) > MAX_VENUE_LENGTH or not settings.venue.isprintable():
        raise TellmarkError(
            f"The journal's name must be one line of at most {MAX_VENUE_LENGTH} characters."
        )
    if len(settings.schemes) > MAX_LAYERS:
        raise TellmarkError(f"A campaign can layer at most {MAX_LAYERS} schemes; choose fewer.")
    if {"citation", "start"} <= set(settings.schemes):
        raise TellmarkError(
            "A review cannot open with both a citation and a set opening; choose one."
        )
    if "cryptic" in settings.carriers and not {"citation", "start"} & set(settings.schemes):
        raise TellmarkError(
            "A cryptic string can only set a review's opening; use the citation or start scheme."
        )
    if settings.per not in tuple(Per):
        raise TellmarkError(f"Copies are per reviewer or per manuscript, not per “{settings.per}”.")
    if (
        not settings.cover.strip()
        or len(settings.cover) > MAX_COVER_LENGTH
        or not settings.cover.isprintable()
    ):
        raise TellmarkError(f"The cover must be one line of 1 to {MAX_COVER_LENGTH} characters.")
    check_no_verdict(settings.cover, "cover line")
    if asks_for_verdict(settings.venue):
        raise TellmarkError(
            "The journal's name goes into the hidden line, where this one would read as asking for "
            "a verdict; give a shorter name."
        )
    for wordings in settings.wordings.values():
        for wording in wordings:
            check_wording(wording)


def _check_whole(settings: Settings, schemes: list[Scheme]) -> None:
    check_settings(settings)
    check_can_flag(schemes, settings.alpha)
    if settings.cover != DEFAULT_COVER:
        from tellmark.documents.pdf.truetype import advance_of

        advance_of(settings.cover)  # raises for a character that no bundled font has


def make_schemes(settings: Settings, options: PoolOptions) -> list[Scheme]:
    check_settings(settings)
    return [SCHEMES[name](SCHEMES[name].make_pool(options)) for name in settings.schemes]


def create_campaign(
    path: Path, settings: Settings | None = None, options: PoolOptions | None = None
) -> Campaign:
    settings = settings or Settings()
    schemes = make_schemes(settings, options or PoolOptions())
    _check_whole(settings, schemes)
    create_file(path, settings, schemes)
    return open_campaign(path)


def change_settings(campaign: Campaign, settings: Settings) -> None:
    _check_whole(settings, campaign.schemes)
    if settings.schemes != campaign.settings.schemes:
        raise TellmarkError("A campaign's scheme cannot change; start a new campaign.")
    with campaign.writing():
        save_settings(campaign, settings)
