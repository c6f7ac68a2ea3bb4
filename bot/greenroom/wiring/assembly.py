"""What each feature adds to the service."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING

from greenroom.ledger.running.tasks import Lease
from greenroom.runtime.service import Source
from greenroom.runtime.worker import Handler, Lane
from greenroom.sending.delivery import LastLook

if TYPE_CHECKING:
    from fastapi import APIRouter


@dataclass
class Assembly:
    listening: bool
    """False for a run that ends when it is idle, which opens no socket or port."""
    lanes: list[Lane] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    last_looks: list[LastLook] = field(default_factory=list)
    ticks: list[Callable[[], None]] = field(default_factory=list)
    """Called every few seconds, and once by a run that ends when it is idle."""
    preparations: list[Callable[[threading.Event], None]] = field(default_factory=list)
    routers: list["APIRouter"] = field(default_factory=list)

    def add_lane(self, handlers: dict[str, Handler], threads: int = 1) -> None:
        self.lanes.append(Lane(threads, handlers))

    def before_every_task(self, check: Callable[[], None]) -> None:
        """Of the lanes that have been added so far."""

        def checked(handler: Handler) -> Handler:
            def run(lease: Lease) -> datetime | None:
                check()
                return handler.run(lease)

            return replace(handler, run=run)

        self.lanes[:] = [
            replace(lane, handlers={kind: checked(each) for kind, each in lane.handlers.items()})
            for lane in self.lanes
        ]
