"""`triage`: judge mail and print the result."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from rich.table import Column

from greenroom.cases.evidence import advice_of
from greenroom.cli.running import read_mail
from greenroom.cli.terminal import open_parts, print_json, print_table, progress_bar
from greenroom.domain.mail import Incoming
from greenroom.judging.preview import Preview, preview
from greenroom_agents.contracts import Kind, Recommendation


def triage(paths: list[Path], as_json: bool) -> None:
    parts = open_parts()
    show, agents = parts.show_without_storing(), parts.agents_with()
    previews = _in_order(
        lambda incoming: preview(incoming, agents, show, parts.policy, parts.clock()),
        read_mail(parts, paths),
        parts.judges,
    )
    rows = []
    with progress_bar() as bar:
        for judged in bar.track(previews, description="Judging"):
            if as_json:
                print_json(_record(judged))
            else:
                rows.append(_row(judged))
    if not as_json:
        print_table(
            ["Guest or sender", Column("Kind", no_wrap=True), Column("Route", no_wrap=True), "Why"], rows
        )


def _in_order(
    judge: Callable[[Incoming], Preview], mails: Iterable[Incoming], threads: int
) -> Iterator[Preview]:
    """Reads only a little ahead, so that a large mbox is never in memory whole."""
    with ThreadPoolExecutor(threads) as pool:
        ahead: deque[Future[Preview]] = deque()
        for incoming in mails:
            ahead.append(pool.submit(judge, incoming))
            if len(ahead) > threads:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


def _row(judged: Preview) -> list[str]:
    mail, assessment = judged.incoming.mail, judged.assessment
    who = (
        (assessment and assessment.extraction.guest_name) or (mail and mail.sender) or judged.incoming.source
    )
    why = f"Advice: {advice_of(assessment)}. {assessment.main_reason}" if assessment else judged.note
    return [who, judged.kind, judged.route, why or (mail.subject if mail else "")]


def _record(judged: Preview) -> dict[str, Any]:
    mail, assessment = judged.incoming.mail, judged.assessment
    record: dict[str, Any] = {
        "source": judged.incoming.source,
        "sender": mail.sender if mail else "",
        "subject": mail.subject if mail else "",
        "text": mail.text if mail else "",
        "kind": judged.kind,
        "route": judged.route,
        "note": judged.note,
    }
    if assessment:
        return record | {
            **assessment.extraction.model_dump(mode="json"),
            **assessment.scores.model_dump(mode="json"),
            "recommendation": assessment.advice.recommendation,
            "confidence": assessment.advice.confidence,
            "reasoning": assessment.decision.reasoning,
            "draft_reply": judged.draft_reply,
            "rules": assessment.routing.rules,
            "doubts": assessment.doubts,
            "tells": assessment.tells,
        }
    if judged.kind is Kind.PITCH:
        unknown = ("guest_name", "topic_overlap_score", "redundancy_score", "freshness_score", "draft_reply")
        unjudged = {
            "recommendation": Recommendation.HUMAN_REVIEW,
            "confidence": 0.0,
            "reasoning": judged.note,
        }
        return record | dict.fromkeys(unknown) | unjudged | {"degraded": True}
    return record
