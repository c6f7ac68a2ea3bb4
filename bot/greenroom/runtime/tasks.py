"""Showing a notice in Slack, and paging for it."""

from greenroom.ledger.running.tasks import Owner, TaskKind


class NoticeTask(TaskKind):
    NOTICE = "notice", Owner.SHOW
    PAGE = "page", Owner.SHOW
