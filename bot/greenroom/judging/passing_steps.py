"""Running the agents' steps outside any case, so that no hand-off is stored."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from greenroom.judging.judge import Result
from greenroom_agents.contracts import Usage
from greenroom_agents.errors import BadAnswer, Outage
from greenroom_agents.ports import Meter

_BACKOFF_SECONDS = (0.5, 2)


@dataclass
class PassingSteps:
    """Retries a bad answer or a rate limit twice, and remembers only what the calls used."""

    used: list[Usage] = field(default_factory=list)

    def run(
        self, step: str, given: dict[str, Any], result: type[Result], compute: Callable[[Meter], Result]
    ) -> Result:
        for backoff in _BACKOFF_SECONDS:
            try:
                return compute(self.used.append)
            except BadAnswer:
                time.sleep(backoff)
            except Outage as outage:
                if not outage.is_brief:
                    raise
                time.sleep(outage.retry_after or backoff)
        return compute(self.used.append)
