"""Whether imported marks can have been drawn at random from the campaign's pool."""

from tellmark.detection.uniformity import is_lopsided, repeats_too_often
from tellmark.errors import TellmarkError
from tellmark.schemes.base import PoolScheme, Scheme, ScoredScheme
from tellmark.store.campaign import Campaign
from tellmark.store.marks import read_marks


def check_imported_marks(campaign: Campaign) -> None:
    """All of them together, so that a sheet fares the same whole or in pieces."""
    imported = [mark for mark in read_marks(campaign) if mark.imported]
    for layer, scheme in enumerate(campaign.schemes):
        # One manuscript's reviewers may share a draw.
        draws = [w for _, w in {(mark.manuscript, mark.watermarks[layer]) for mark in imported}]
        if fault := _fault(scheme, draws):
            raise TellmarkError(
                f"These marks cannot have been drawn at random from this campaign's {scheme.name} "
                f"pool, since {fault}, so the guarantee would not hold; "
                f"{fitting_pool(scheme, draws) or 'let Tellmark draw the marks instead'}."
            )


def _fault(scheme: Scheme, draws: list[str]) -> str | None:
    if isinstance(scheme, PoolScheme):
        size = float(scheme.size)
    else:
        assert isinstance(scheme, ScoredScheme)
        size = 1 / scheme.smallest_p
    if repeats_too_often(draws, size):
        return "the same ones come too often"
    for axis in zip(*map(scheme.coordinates, set(draws)), strict=True):
        if is_lopsided([value for value, _ in axis], axis[0][1]):
            return "they come from only a part of it"
    return None


def fitting_pool(scheme: Scheme, watermarks: list[str]) -> str | None:
    """Advice that names another pool, if these marks would pass on it."""
    kind = type(scheme)
    try:
        options = kind.options_fitting(watermarks)
        if options is None:
            return None
        other = kind(kind.make_pool(options))
        if other.pool == scheme.pool or _fault(
            other, sorted(set(map(other.canonical, watermarks)))
        ):
            return None
    except TellmarkError:  # some are in no pool at all
        return None
    years = "{}-{}".format(*options.years)
    if options.surnames is None:
        return f"import them into a new campaign with the years {years} (--years {years})"
    return (
        f"import them into a new campaign with the {options.surnames:,} commonest surnames and the "
        f"years {years} (--surnames {options.surnames} --years {years})"
    )
