"""`tellmark connect` and `tellmark sync`."""

import getpass
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from tellmark.cli.output import (
    AsJson,
    CampaignFile,
    finish,
    notice,
    print_json,
    progress_bar,
    say,
    tell,
)
from tellmark.errors import TellmarkError
from tellmark.text import counted

if TYPE_CHECKING:
    from tellmark.connect.plans import Change, Plan
    from tellmark.connect.site import Credentials, Site


def connect(
    campaign: CampaignFile,
    address: Annotated[
        str | None, Argument(help="The journal's or conference's web address.")
    ] = None,
    system: Annotated[
        str | None, Option(help="ojs or hotcrp, unless the campaign names it.")
    ] = None,
    user: Annotated[str | None, Option(help="Your user name in OJS.")] = None,
    moved: Annotated[
        bool, Option("--moved", help="It is the same site as before, at a new address.")
    ] = False,
    forget: Annotated[
        bool, Option("--forget", help="Disconnect, and remove the token or password.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Connect to OJS or HotCRP. With no address, show the connection."""
    from tellmark.connect import connecting
    from tellmark.store.opening import open_campaign

    account = None
    with open_campaign(campaign) as opened:
        site = connecting.connected_site(opened)
        if forget:
            connecting.disconnect(opened)
        elif address:
            if not (system := system or (site.system if site else opened.settings.system)):
                raise TellmarkError("Say which system that is: --system ojs or --system hotcrp.")
            site = connecting.site_at(system, address)
            try:
                account = connecting.connect(opened, site, _ask(site, user), moved=moved)
            except connecting.OtherSite as error:
                raise TellmarkError(f"{str(error).removesuffix('.')} (--moved).") from None
        site = connecting.connected_site(opened)
    tell(
        as_json,
        {"system": site and site.system, "address": site and site.url, "account": account},
        f"Connected to {site.url}{f' as {account}' if account else ''}."
        if site
        else "Not connected to a submission system.",
    )


def _ask(site: "Site", user: str | None) -> "Credentials | None":
    """None if the environment has them. A secret is never an option, which others could see."""
    from tellmark.connect.site import Credentials, from_environment
    from tellmark.connect.table import REMOTES

    if from_environment(site):
        return None
    remote = REMOTES[site.system]
    if not sys.stdin.isatty():
        if remote.needs_user and not user:
            raise TellmarkError(f"{remote.title} needs your user name; give it with --user.")
        return Credentials(sys.stdin.readline().rstrip("\r\n"), user or "")
    notice(remote.how_to_sign_in)
    if remote.needs_user and not user:
        user = typer.prompt("User name", err=True)
    secret = typer.prompt(remote.secret_name.capitalize(), hide_input=True, err=True)
    return Credentials(secret, user or "")


def sync(
    campaign: CampaignFile,
    yes: Annotated[bool, Option("--yes", help="Make the listed changes without asking.")] = False,
    only: Annotated[
        list[str] | None, Option(metavar="ID", help="Only this submission's files. Repeat it.")
    ] = None,
    restore: Annotated[bool, Option("--restore", help="Put the authors' files back.")] = False,
    recheck: Annotated[
        bool, Option("--recheck", help="List the files of submissions that seem unchanged, too.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Fetch and mark new manuscripts, upload the copies once you agree, and test new reviews."""
    from tellmark.connect import planning, uploading
    from tellmark.connect.collecting import Collected, collect
    from tellmark.connect.errors import Interrupted
    from tellmark.connect.plans import Outcome
    from tellmark.store.opening import open_campaign

    staff, outcome, collected = getpass.getuser(), Outcome([], []), Collected()
    with open_campaign(campaign) as opened:
        with progress_bar() as progress:
            plan = (
                planning.plan_restoring(opened, staff, only or (), progress=progress)
                if restore
                else planning.plan_uploads(
                    opened, staff, only or (), recheck=recheck, progress=progress
                )
            )
        agreed = _agreed(plan, restore, yes)
        with progress_bar() as progress:
            if agreed and restore:
                outcome = uploading.restore(opened, plan.changes, progress)
            elif agreed:
                outcome = uploading.upload(opened, plan.changes, staff, progress)
            if not restore and not outcome.interrupted:
                try:
                    collected = collect(opened, progress=progress)
                except Interrupted as error:  # what was uploaded must still be told
                    collected = Collected(failures=[str(error)])
    notice(*collected.notices, *outcome.failures, *collected.failures)
    failures = plan.failures + outcome.failures + collected.failures
    made = "restored" if restore else "uploaded"
    if as_json:
        files = [
            _entry(change, made if change in outcome.done else "failed" if agreed else "waiting")
            for change in plan.changes
        ]
        names = ("manuscript", "reviewer", "round", "status", "reason")
        reviews = [{name: getattr(each, name) for name in names} for each in collected.results]
        notices = plan.notices + collected.notices
        print_json({"files": files, "reviews": reviews, "notices": notices, "failures": failures})
    else:
        for line in filter(None, (outcome.sentence, *collected.cases)):
            say(line)
        if not restore and not outcome.interrupted:
            say(collected.sentence)
    finish(len(plan.changes) + len(collected.results), len(failures))


def _agreed(plan: "Plan", restore: bool, yes: bool) -> bool:
    notice(*plan.failures)
    if plan.changes:
        notice(f"On the server, {'the original' if restore else 'a marked copy'} will replace:")
    for change in plan.changes:
        notice(
            f"  {change.file.name}: {change.manuscript}, round {change.round}, {change.title}",
            *(f"    {warning}" for warning in change.warnings),
        )
    notice(*plan.notices)
    if not plan.changes or yes:
        return bool(plan.changes)
    question = f"Replace {counted(len(plan.changes), 'file')}?"
    if sys.stdin.isatty() and typer.confirm(question, err=True):
        return True
    notice("Nothing on the server was changed. To make these changes, add --yes.")
    return False


def _entry(change: "Change", status: str) -> dict[str, Any]:
    return {
        "manuscript": change.manuscript,
        "round": change.round,
        "file": change.file.name,
        "status": status,
        "warnings": change.warnings,
    }
