"""The web server's share of the service."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import TYPE_CHECKING

from greenroom.wiring.assembly import Assembly
from greenroom.wiring.judging import build_budget
from greenroom.wiring.parts import Parts, reveal

if TYPE_CHECKING:
    from fastapi import FastAPI


def web_listeners(parts: Parts, assembly: Assembly) -> list[Callable[[], AbstractContextManager[None]]]:
    if not (assembly.listening and parts.settings.port):
        return []
    from greenroom.web.server import serving

    return [partial(serving, build_web(parts, assembly), parts.settings.bind, parts.settings.port)]


def build_web(parts: Parts, assembly: Assembly) -> "FastAPI":
    from greenroom.web.api import Api
    from greenroom.web.metrics import metrics_router
    from greenroom.web.server import build_web_app

    ledger, routers = parts.ledger, assembly.routers
    if token := reveal(parts.settings.api_token):
        reader = parts.reader
        api = Api(
            token,
            ledger,
            parts.policy,
            parts.library,
            build_budget(parts).judges,
            reader.read,
            reader.read_fields,
        )
        worked_on = [kind for lane in assembly.lanes for kind in lane.handlers]
        routers = [*routers, api.router(), metrics_router(ledger, token, worked_on)]
    return build_web_app(ledger, routers, documented=bool(token))
