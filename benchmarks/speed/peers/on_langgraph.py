"""The lifecycle as a LangGraph graph, with each checkpoint on disk before the next step starts."""

import sqlite3
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, TypedDict

from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, interrupt
from psycopg.rows import dict_row
from psycopg_pool import ConnectionPool

from benchmarks.speed.peers.steps import Json, Steps
from greenroom.domain.mail import Incoming
from greenroom.wiring.parts import Parts

_STEPS = (*Steps.JUDGING, "verdict", "send")
_State = TypedDict("_State", dict.fromkeys(("raw", "mail", *_STEPS), Any), total=False)


class Engine:
    def __init__(self, parts: Parts, url: str, threads: int) -> None:
        steps, graph = Steps(parts), StateGraph(_State)
        for name in _STEPS:
            run = _wait_for_verdict if name == "verdict" else getattr(steps, name)
            graph.add_node(f"do_{name}", lambda state, name=name, run=run: {name: run(state)})
        for source, target in pairwise([START, *(f"do_{name}" for name in _STEPS), END]):
            graph.add_edge(source, target)
        self._graph = graph.compile(checkpointer=_saver(url, threads))
        self._pool, self.post = ThreadPoolExecutor(threads), steps.post

    def run(self, mails: Sequence[Incoming]) -> None:
        starts = [{"raw": each.raw, "mail": each.mail.model_dump(mode="json")} for each in mails]
        for inputs in (starts, [Command(resume="decline")] * len(mails)):
            list(self._pool.map(self._invoke, mails, inputs))

    def _invoke(self, mail: Incoming, given: object) -> None:
        self._graph.invoke(given, {"configurable": {"thread_id": mail.fingerprint}}, durability="sync")


def _wait_for_verdict(state: Json) -> str:
    return interrupt(state["route"]["routing"])


def _saver(url: str, threads: int) -> SqliteSaver | PostgresSaver:
    if url.startswith("sqlite"):
        connection = sqlite3.connect(url.removeprefix("sqlite:///"), check_same_thread=False)
        connection.execute("PRAGMA synchronous = FULL")
        saver = SqliteSaver(connection)
    else:
        options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
        saver = PostgresSaver(ConnectionPool(url, min_size=threads + 1, kwargs=options, open=True))
    saver.setup()
    return saver
