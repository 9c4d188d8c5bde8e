"""`tellmark new` and `tellmark settings`."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from tellmark.cli.output import AsJson, CampaignFile, print_json, say, split_list
from tellmark.errors import TellmarkError
from tellmark.model.systems import SYSTEMS, system_key, way_back
from tellmark.text import squeeze

Carrier = Annotated[
    str | None,
    Option(
        help="font, body, white, language, symbols or cryptic; several with commas (default font,body)."
    ),
]
Alpha = Annotated[
    float | None, Option(help="The bound on the chance of any false flag (default 0.001).")
]
Per = Annotated[
    str | None,
    Option(help="A copy per reviewer, or per manuscript (the default with most systems)."),
]
Venue = Annotated[str | None, Option(help="The journal's or conference's name.")]
System = Annotated[str | None, Option(help=f"Its submission system: {', '.join(SYSTEMS)}.")]
Pages = Annotated[
    str | None,
    Option(help="Pages to mark: all, or a list such as first,3,last (default first,last)."),
]
Cover = Annotated[str | None, Option(help="The line that people see in the margin.")]
Wording = Annotated[
    list[str] | None,
    Option(
        help="Your own instruction for the first scheme, with {mark}. Repeat it to rotate through several."
    ),
]


def _changes(
    scheme: str,
    carrier: str | None,
    alpha: float | None,
    per: str | None,
    pages: str | None,
    cover: str | None,
    wording: list[str] | None,
    wordings: dict[str, list[str]],
    venue: str | None,
    system: str | None,
) -> dict[str, object]:
    system = system and system_key(system)
    given = {
        "venue": venue and squeeze(venue),
        "system": system,
        "carriers": None if carrier is None else split_list(carrier),
        "alpha": alpha,
        "per": per.lower() if per else SYSTEMS[system].per if system else None,
        "pages": pages,
        "cover": cover,
        "wordings": wordings | {scheme: wording} if wording else None,
    }
    return {name: value for name, value in given.items() if value is not None}


def _years(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{4})(?:\s*[-–]\s*(\d{4}))?\s*", text)
    if not match:
        raise TellmarkError(f"“{text}” is not a range of years; write it as 2014-2024.")
    return int(match[1]), int(match[2] or match[1])


def new(
    campaign: CampaignFile,
    scheme: Annotated[
        str | None,
        Option(
            help="citation (default), start, term, phrases, unicode, initials, lexical or acrostic;"
            " two with a comma to layer them."
        ),
    ] = None,
    carrier: Carrier = None,
    alpha: Alpha = None,
    per: Per = None,
    surnames: Annotated[
        int | None,
        Option(
            help="Draw citations from this many of the commonest surnames, as Rao et al. do. "
            "Without it: rare ones."
        ),
    ] = None,
    years: Annotated[str, Option(help="The years that citations draw from.")] = "2014-2024",
    pool: Annotated[
        Path | None, Option(help="For term: one term a line, or a sheet of keywords.")
    ] = None,
    pages: Pages = None,
    cover: Cover = None,
    wording: Wording = None,
    venue: Venue = None,
    system: System = None,
    as_json: AsJson = False,
) -> None:
    """Make a campaign. Never overwrites a file."""
    from tellmark.model.settings import Settings
    from tellmark.steps.create import create_campaign
    from tellmark.steps.planning import describe_plan, pool_options

    schemes = split_list(scheme or ("term" if pool else "citation"))
    changes = _changes(schemes[0], carrier, alpha, per, pages, cover, wording, {}, venue, system)
    chosen = Settings.from_json(asdict(Settings(schemes)) | changes)
    options = pool_options(schemes, surnames, _years(years), pool)
    with create_campaign(campaign, chosen, options) as made:
        plan = describe_plan(made.schemes, chosen.alpha)
    if as_json:
        print_json({"file": campaign, **asdict(chosen), "plan": plan})
    else:
        say(f"Made {campaign}. It holds the secret marks: keep it private and backed up.\n{plan}")
        say(
            "Deposit its receipt once (tellmark receipt save), "
            "and print its recovery sheet (tellmark recovery save)."
        )
        if chosen.system:
            say(f"Copies are per {chosen.per}. {way_back(chosen.system, chosen.per)}")


def settings(
    campaign: CampaignFile,
    carrier: Carrier = None,
    alpha: Alpha = None,
    per: Per = None,
    pages: Pages = None,
    cover: Cover = None,
    wording: Wording = None,
    venue: Venue = None,
    system: System = None,
    as_json: AsJson = False,
) -> None:
    """Show a campaign's settings, or change them for the copies made from now on."""
    from tellmark.steps.create import change_settings
    from tellmark.steps.instructions import wordings_for
    from tellmark.steps.planning import describe_plan
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        old = opened.settings
        changes = _changes(
            old.schemes[0], carrier, alpha, per, pages, cover, wording, old.wordings, venue, system
        )
        chosen = old.from_json(asdict(old) | changes)
        change_settings(opened, chosen)
        plan = describe_plan(opened.schemes, chosen.alpha)
    if as_json:
        print_json({"file": campaign, **asdict(chosen), "plan": plan})
        return
    wordings = [text for name in chosen.schemes for text in wordings_for(chosen, name)]
    for name, value in (asdict(chosen) | {"wordings": ("\n  ".join(["", *wordings]))}).items():
        say(f"{name}: {', '.join(value) if isinstance(value, tuple) else value}")
    say(plan)
