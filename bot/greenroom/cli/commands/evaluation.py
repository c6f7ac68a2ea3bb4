"""The commands that measure Greenroom's judgement."""

from pathlib import Path
from typing import Annotated

import typer

from greenroom.base.wording import counted
from greenroom.cli.commands.arguments import AsJson
from greenroom.cli.terminal import (
    counting_bars,
    open_context,
    open_parts,
    print_json,
    say,
)

app = typer.Typer()


@app.command()
def whatif(
    file: Annotated[Path, typer.Argument(help="An edited copy of preferences.md.")],
    limit: Annotated[
        int | None, typer.Option(min=1, help="How many pitches to replay besides invited guests (200).")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the pitches that edited preferences would flip."""
    from greenroom.actions import evaluation
    from greenroom.cli.views.whatif import FlipRecord, print_flips

    with counting_bars() as start:
        result, edited_in_place = evaluation.whatif(open_context(), file, limit, start)
    if as_json:
        print_json(*(FlipRecord.of(flip, flip.pitch, flip.pitch.case) for flip in result.flips))
        if result.failed or result.unpaid:
            say(result.summary, stderr=True)
        return
    if edited_in_place:
        say(f"{file} is what is in force, so it is compared with the version before it.", "dim")
    if result.flips:
        print_flips(result.flips)
    say(result.summary)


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
    from greenroom.actions import evaluation
    from greenroom.cli.views.evaluation import SYSTEMS, EvaluationRecord, print_evaluation

    parts = open_parts()
    if plot:
        from greenroom.cli.views import calibration_plot

        calibration_plot.check_target(plot)
    server = parts.model_server if parts.settings.uses_a_model else None
    with counting_bars() as start:
        found = evaluation.evaluate(open_context(parts), file, server if baseline else None, start)
    back_end = server.model if server else "local"
    if as_json:
        print_json(EvaluationRecord.of(found, back_end=back_end, **found.whole))
    else:
        print_evaluation(found, back_end)
    if found.degraded:
        problem = f"Embeddings failed for {found.degraded} pitches, so these figures are too low"
        say(f"{problem}; run `greenroom doctor`.", stderr=True)
    if plot:
        curves = {SYSTEMS[name]: bins for name, bins in found.calibration.items()}
        calibration_plot.draw(plot, curves, parts.policy.thresholds.decline_confidence)
        say(f"The calibration plot is in {plot}.", stderr=True)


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
    from greenroom.actions import evaluation
    from greenroom.cli.views.comparison import comparison_record, print_comparison

    context = open_context()
    if file:
        imported, blank = evaluation.import_decisions(context, file, column, means or [])
        if not as_json:
            skipped = f" Skipped {counted(blank, 'row')} without a decision." if blank else ""
            say(f"Imported {counted(imported, 'decision')}.{skipped}")
    if as_json:
        print_json(comparison_record(evaluation.compare(context)))
    else:
        print_comparison(evaluation.compare(context))
