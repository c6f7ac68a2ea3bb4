"""The weekly digest as a message."""

from collections.abc import Sequence

from greenroom.digest.page import DigestPage
from greenroom.digest.text import Fact, attention_facts, digest_title, week_facts
from greenroom.domain.cases.case import Case
from greenroom.domain.cases.lifecycle import State
from greenroom.ledger.records.digests import AuditedDecline
from greenroom.slack.taps import Tap, TapKind
from greenroom.slack.views.blocks import (
    DIVIDER,
    Block,
    Message,
    actions,
    button,
    context,
    escaped,
    formatted,
    header,
    plain,
    section,
)
from greenroom.slack.views.lines import headline, open_button

RIGHT, WRONG = "right", "wrong"


def digest_message(page: DigestPage, footer: str) -> Message:
    digest = page.digest
    blocks = [header(digest_title(digest))]
    if digest.summary:
        blocks.append(section(plain(f"A model's summary: {digest.summary}")))
    blocks.append(_facts(week_facts(digest)))
    blocks.append(section(formatted("\n".join(["*Trust*", *(escaped(line) for line in digest.trust)]))))
    blocks += [DIVIDER, _facts(attention_facts(digest))]
    if page.problems:
        blocks.append(section(plain("\n".join(f"⚠️ {problem}" for problem in page.problems))))
    blocks += [_stuck_line(case) for case in page.stuck]
    if digest.waiting or digest.week.ignored:
        lists = "`/greenroom queue` lists what waits, and `/greenroom ignored` what was skipped."
        blocks.append(context(formatted(lists)))
    if page.audits:
        lead = "*Audit: were these auto-declines right?* They are drawn at random, so every answer counts."
        blocks += [DIVIDER, section(formatted(lead))]
        blocks += [block for audit, case in page.audits for block in _audit_lines(audit, case)]
    if footer:
        blocks.append(context(formatted(footer)))
    week = digest.week
    return Message(f"{digest_title(digest)}. Mail: {week.ingested}, waiting: {digest.waiting}.", blocks)


def _facts(facts: Sequence[Fact]) -> Block:
    return section(formatted("\n".join(f"*{label}:* {text}" for label, text in facts)))


def _stuck_line(case: Case) -> Block:
    label = "Rescue" if case.state is State.IGNORED else "Retry"
    text = f"{headline(case)}\nCase {case.id} · {case.state} · {escaped(case.note, 100)}"
    return section(formatted(text), button(label, Tap.on(TapKind.RETRY, case.id)))


def _audit_lines(audit: AuditedDecline, case: Case) -> list[Block]:
    if case.assessment is None:
        return [context(formatted(f"Case {case.id} has been erased."))]
    text = f"{headline(case)}\nCase {case.id} · {escaped(case.assessment.main_reason, 150)}"
    line = section(formatted(text), open_button(case))
    right = button("Right call", Tap.on(TapKind.AUDIT, case.id, choice=RIGHT))
    wrong = button("Wrong call", Tap.on(TapKind.AUDIT, case.id, choice=WRONG))
    if audit.wrong is None:
        return [line, actions(right, wrong)]
    said, other = (WRONG, RIGHT) if audit.wrong else (RIGHT, WRONG)
    change = button(f"Change to {other}", Tap.on(TapKind.AUDIT, case.id, choice=other))
    return [line, section(formatted(f"You said: *{said} call*."), change)]
