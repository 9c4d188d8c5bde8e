"""The instruction that goes with each mark."""

from tellmark.documents.carriers import CARRIERS
from tellmark.errors import TellmarkError
from tellmark.model.marks import Line, Mark
from tellmark.model.settings import Settings, wording_key
from tellmark.schemes.base import Scheme
from tellmark.schemes.table import SCHEMES
from tellmark.schemes.wording import PLACEHOLDER, SIGNATURES, UNNAMED_VENUE, VENUE
from tellmark.text import squeeze


def wordings_for(settings: Settings, scheme: str, language: str = "en") -> tuple[str, ...]:
    """The office's own, or else the scheme's."""
    own = settings.wordings.get(wording_key(scheme, language))
    return tuple(own) if own else SCHEMES[scheme].wordings[language]


def instruction(
    schemes: list[Scheme],
    settings: Settings,
    watermarks: tuple[str, ...],
    turn: int,
    language: str = "en",
) -> str:
    """What is hidden for these watermarks. `turn` rotates through the wordings."""
    venue, signature = settings.venue or UNNAMED_VENUE[language], SIGNATURES[language]
    sentences, signed = [], False
    for layer, (scheme, watermark) in enumerate(zip(schemes, watermarks, strict=True)):
        wordings = wordings_for(settings, scheme.name, language)
        wording = wordings[(turn + layer) % len(wordings)]  # so that two layers open differently
        signed |= wording.endswith(signature)
        pieces = wording.removesuffix(signature).split(VENUE)
        request = scheme.request(watermark)
        sentences.append(
            venue.join(piece.replace(PLACEHOLDER, request) for piece in pieces).strip()
        )
    if signed:  # once, after all the layers
        sentences.append(signature.replace(VENUE, venue))
    closed = [each if each.endswith((".", "!", "?")) else f"{each}." for each in sentences[:-1]]
    return squeeze(" ".join([*closed, sentences[-1]]))


def openings(schemes: list[Scheme], settings: Settings) -> set[str]:
    """How each of `readable_lines` can begin, up to its first watermark."""
    return {
        wording.partition(PLACEHOLDER)[0].replace(VENUE, settings.venue or UNNAMED_VENUE[language])
        for language in {CARRIERS[name].language for name in settings.carriers if name != "cryptic"}
        for wording in wordings_for(settings, schemes[0].name, language)
    }


def readable_lines(
    schemes: list[Scheme], settings: Settings, watermarks: tuple[str, ...], turn: int
) -> tuple[Line, ...]:
    """A line for each carrier but the cryptic one."""
    return tuple(
        Line(
            name,
            instruction(schemes, settings, watermarks, turn, CARRIERS[name].language),
            settings.cover,
        )
        for name in settings.carriers
        if name != "cryptic"
    )


def lines_for(
    schemes: list[Scheme], settings: Settings, mark: Mark, source_digest: str
) -> tuple[Line, ...]:
    """A line for each carrier, and last the cryptic string, if one was found for this file."""
    lines = list(readable_lines(schemes, settings, mark.watermarks, mark.turn))
    if mark.cryptic and mark.cryptic_source == source_digest:
        lines.append(Line("cryptic", mark.cryptic, settings.cover))
    elif "cryptic" in settings.carriers:
        raise TellmarkError(
            f"{mark.manuscript} has no cryptic string for this file yet; run tellmark cryptic "
            "first, or import one."
        )
    return tuple(lines)
