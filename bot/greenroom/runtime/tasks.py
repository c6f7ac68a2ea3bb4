"""Showing a notice in Slack, and paging for it."""

from greenroom.ledger.running.tasks import SHOWS_CASES, Owner, TaskKind


class NoticeTask(TaskKind):
    NOTICE = "notice", Owner.SHOW, SHOWS_CASES
    PAGE = "page", Owner.SHOW
