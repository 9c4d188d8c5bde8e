"""`tellmark rehearse`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from tellmark.cli.output import (
    AsJson,
    CampaignFile,
    finish,
    notice,
    print_json,
    progress_bar,
    say,
)
from tellmark.cli.rehearse_trials import hand_out_samples, one_trial, show_results
from tellmark.errors import TellmarkError

if TYPE_CHECKING:
    from tellmark.lab.rehearsal.plan import Plan
    from tellmark.lab.rehearsal.server import Server
    from tellmark.store.campaign import Campaign


def rehearse(
    campaign: CampaignFile,
    base_url: Annotated[
        str, Option(metavar="URL", help="The server, such as http://localhost:11434/v1.")
    ] = "",
    service: Annotated[
        str, Option(help="openai, anthropic or gemini. With --base-url, the server's protocol.")
    ] = "",
    model: Annotated[
        list[str] | None, Option(metavar="NAME", help="A model. Repeat it for each.")
    ] = None,
    trials: Annotated[
        int | None, Option(metavar="N", help="For each row of the grid: 10, or 1 by hand.")
    ] = None,
    scheme: Annotated[str, Option(help="Others than the campaign's, such as start,term.")] = "",
    carrier: Annotated[str, Option(help="Likewise; font+white is both on one copy.")] = "",
    also: Annotated[str, Option(help="Any of paraphrase,ask,crop,grant,control,rating.")] = "",
    send: Annotated[str, Option(help="text, or pdf (the default for hosted services).")] = "",
    manuscript: Annotated[
        Path | None, Option(metavar="PDF", help="A real manuscript in place of the sample.")
    ] = None,
    send_to: Annotated[
        str, Option(metavar="HOST", help="Confirm that the manuscript may go to this host.")
    ] = "",
    max_tokens: Annotated[int | None, Option(metavar="N", help="The longest answer.")] = None,
    count_cut_off: Annotated[
        bool, Option("--count-cut-off", help="Judge cut-off answers, which otherwise fail.")
    ] = False,
    timeout: Annotated[float, Option(metavar="SECONDS", help="For one call.")] = 600,
    key_variable: Annotated[
        str, Option(metavar="NAME", help="The environment variable with this server's key.")
    ] = "",
    save_key: Annotated[
        bool, Option("--save-key", help="Ask for this server's key, for the keychain, and stop.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only count the calls.")] = False,
    hand_out: Annotated[
        Path | None, Option(metavar="DIR", help="By hand: save marked samples here.")
    ] = None,
    trial: Annotated[int | None, Option(metavar="NUMBER", help="Show this trial.")] = None,
    answer: Annotated[
        Path | None, Option(metavar="FILE", help="By hand: the answer to --trial; - to paste it.")
    ] = None,
    answers: Annotated[bool, Option("--answers", help="Print every answer too.")] = False,
    export: Annotated[
        Path | None, Option(metavar="FILE", help="Save the results as .xlsx or .csv.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure whether marks get through a model. Run it again to resume.

    With no model, show the results so far.
    """
    from tellmark.lab.rehearsal import export as exporting
    from tellmark.lab.rehearsal.grid import read_grid
    from tellmark.lab.rehearsal.plan import DEFAULT_TRIALS, Plan
    from tellmark.store.opening import open_campaign

    server = _server(base_url, service.lower(), key_variable, timeout)
    if sum(map(bool, (server, hand_out, answer or trial is not None))) > 1:
        raise TellmarkError("Give only one of a server, --hand-out and --trial.")
    if (model and not (server or hand_out)) or (not server and (save_key or dry_run)):
        raise TellmarkError("Say where the model is, with --base-url or --service.")
    if server and save_key:
        return _save_key(server)
    if (server or hand_out) and not model:
        raise TellmarkError("Name the model or the chatbot, with --model.")
    plan = Plan(
        server,
        tuple(model or ()),
        _names(scheme),
        _names(carrier),
        tuple(dict.fromkeys(("review", *_names(also)))),
        (1 if hand_out else DEFAULT_TRIALS) if trials is None else trials,
        str(manuscript.absolute()) if manuscript else "",
        send.lower(),
        max_tokens,
        count_cut_off,
    )
    with open_campaign(campaign) as opened:
        if hand_out:
            return hand_out_samples(opened, plan, hand_out, as_json)
        if answer or trial is not None:
            return one_trial(opened, trial, answer, as_json)
        if export:
            exporting.check_export_path(opened, export)
        if dry_run:
            return _count_calls(opened, plan, as_json)
        run = _run(opened, plan, send_to) if server else None
        rows = read_grid(opened, run).rows
        show_results(opened, rows, answers, as_json, explain=bool(run))
        if export:
            exporting.export(opened, export, run)
    if run:
        finish(sum(row.trials for row in rows), sum(row.failed for row in rows))
    return None


def _names(text: str) -> tuple[str, ...]:
    return tuple(filter(None, text.lower().replace(" ", "").split(",")))


def _server(url: str, service: str, key_variable: str, timeout: float) -> "Server | None":
    from tellmark.lab.rehearsal.server import SERVICES, Server
    from tellmark.steps.create import check_names

    if not url and not service:
        return None
    api = service or "openai"
    check_names("service", (api,), SERVICES)
    return Server(url.strip() or SERVICES[api].url, api, key_variable, timeout)


def _save_key(server: "Server") -> None:
    from tellmark.lab.rehearsal.credentials import save_key

    question = f"API key for {server.host} (blank to remove it)"
    key = typer.prompt(question, "", hide_input=True, show_default=False, err=True)
    save_key(server, key)
    notice("The key is in the keychain." if key.strip() else "The keychain has no key for it now.")


def _count_calls(campaign: "Campaign", plan: "Plan", as_json: bool) -> None:
    from tellmark.lab.rehearsal.running import preview

    ahead = preview(campaign, plan)
    if as_json:
        print_json({"results": [], "calls": ahead.calls})
    else:
        say(ahead.sentence)


def _run(campaign: "Campaign", plan: "Plan", confirmed_host: str) -> int:
    from tellmark.lab.rehearsal import running

    plan.check_confirmed(confirmed_host)
    notice(running.preview(campaign, plan).sentence)
    with progress_bar() as progress:
        ended = running.rehearse(campaign, plan, confirmed_host, progress)
    if ended.stopped:
        notice("The run stopped early; the same command resumes it.")
    return ended.run
