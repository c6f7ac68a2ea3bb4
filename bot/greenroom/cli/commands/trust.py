"""The commands that measure Greenroom's judgement, and set how much it may do alone."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from greenroom.cli.commands.arguments import AsJson
from greenroom.domain.mode import Mode

app = typer.Typer()

_LARGEST_ID = 2**31 - 1


@app.command()
def mode(
    name: Annotated[Mode | None, typer.Argument()] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Switch to auto without being asked.")] = False,
) -> None:
    """Show or switch the mode: shadow, review or auto."""
    from greenroom.cli import switching

    switching.mode(name, yes)


@app.command()
def pause() -> None:
    """Let no reply leave until `resume`."""
    from greenroom.cli import switching

    switching.pause(True)


@app.command()
def resume() -> None:
    """Let replies leave again."""
    from greenroom.cli import switching

    switching.pause(False)


@app.command()
def digest(
    ending: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="The last day, if not today."),
    ] = None,
    chart: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the chart there, as PNG.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show how the last seven days went."""
    from greenroom.cli import digesting

    digesting.print_digest(ending.date() if ending else None, chart, as_json)


@app.command()
def audit(
    case_id: Annotated[int, typer.Argument(metavar="ID", help="A case that the digest asks about.")],
    call: Literal["right", "wrong"],
) -> None:
    """Say whether an audited auto-decline was right."""
    from greenroom.cli import digesting

    digesting.audit(case_id, wrong=call == "wrong")


@app.command()
def report(as_json: AsJson = False) -> None:
    """Say how far auto mode can be trusted."""
    from greenroom.cli import reporting

    reporting.report(as_json)


@app.command()
def suggestions(
    apply: Annotated[
        int | None,
        typer.Option(metavar="NUMBER", min=1, max=_LARGEST_ID, help="Add its line to your preferences."),
    ] = None,
    dismiss: Annotated[
        int | None, typer.Option(metavar="NUMBER", min=1, max=_LARGEST_ID, help="Drop it for good.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the edits that your overrides suggest."""
    from greenroom.cli import suggesting

    suggesting.suggestions(apply, dismiss, as_json)


@app.command()
def whatif(
    file: Annotated[Path, typer.Argument(help="An edited copy of preferences.md.")],
    limit: Annotated[
        int | None, typer.Option(min=1, help="How many pitches to replay besides invited guests (200).")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the pitches that edited preferences would flip."""
    from greenroom.cli import replaying

    replaying.whatif(file, limit, as_json)


@app.command("eval")
def evaluate(
    file: Annotated[
        Path | None,
        typer.Argument(
            help="Labelled mail as JSON Lines, judged by the show files beside it if there are any. "
            "Without it, your own past verdicts."
        ),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(help="Draw the calibration plot into this .png or .svg.")
    ] = None,
    baseline: Annotated[bool, typer.Option(help="With a model, also try the job as a single prompt.")] = True,
    as_json: AsJson = False,
) -> None:
    """Measure the judgement, and list its mistakes."""
    from greenroom.cli import evaluating

    evaluating.evaluate(file, plot, baseline=baseline, as_json=as_json)


@app.command()
def compare(
    file: Annotated[
        Path | None, typer.Argument(help="Its decisions as CSV. Without it, those imported before.")
    ] = None,
    column: Annotated[str | None, typer.Option(help="The column that holds the decision.")] = None,
    means: Annotated[
        list[str] | None, typer.Option(metavar="WORD=MEANING", help="Such as archived=decline.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Import another workflow's decisions, and compare."""
    from greenroom.cli import comparing

    comparing.compare_decisions(file, column, means or [], as_json)
