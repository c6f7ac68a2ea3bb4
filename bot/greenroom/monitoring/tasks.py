"""The checks that come round by the clock."""

from greenroom.ledger.running.tasks import Owner, TaskKind


class MonitoringTask(TaskKind):
    NIGHTLY_CHECK = "nightly-check", Owner.SHOW
    HEARTBEAT = "heartbeat", Owner.SHOW
