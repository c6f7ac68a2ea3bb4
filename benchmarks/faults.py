"""The fault run: real processes are killed and frozen while every service fails, and the result is audited.

It needs Dovecot and PostgreSQL. Run from the checkout: .venv/bin/python -m benchmarks.faults
"""

import argparse
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.faults.audit import asked_after_storing
from tests.faults.script import FEWEST_MAILS
from tests.faults.storm import FAULT_RATES, Plan, Report, fault_run
from tests.support.postgres import postgres_server

DATABASES = ("sqlite", "postgresql")
_SETTLINGS = (
    "unconfirmed",
    "found-in-sent",
    "confirmed-by-answer",
    "confirmed-by-host",
    "quarantined",
    "retried",
)


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in sorted(counts.items())) or "none"


def describe(report: Report) -> list[str]:
    outside, inside = report.outside, report.inside
    kills = {f"{thing} {stage}": count for (stage, thing), count in report.kills.items()}
    faults = {
        service: {fault: count for (name, fault), count in report.faults.items() if name == service}
        for service in FAULT_RATES
    }
    lines = [
        f"Mails: {len(outside.written)}, of which {report.by_ingest} by ingest and {report.repeated} both ways",
        f"Kills: {report.kills.total()} ({listed(kills)})",
        *(
            f"Frozen: {seconds:.0f} s at {thing} {stage}{', and lost a lease' if lost else ''}"
            for (stage, thing), seconds, lost in report.freezes
        ),
        f"Database crashes: {report.restarts}",
        *(f"Failed calls, {name}: {sum(each.values())} ({listed(each)})" for name, each in faults.items()),
        f"Seen outside: {len(outside.mails)} mails, {len(outside.posts)} posts, {len(outside.refunds)} refunds, "
        f"{sum(not each.is_hold for each in outside.events)} recordings, {len(outside.taps)} taps by the host",
        f"Model: {len(outside.model_calls)} questions, {len(inside.results)} stored results, "
        f"{len(outside.embedded)} texts embedded",
        f"Questions about a stored result, lost leases included: {len(asked_after_storing(outside, inside))}",
        f"Audit events: {listed({name: report.events[name] for name in _SETTLINGS})}",
        f"Left for the host to settle or retry: {listed(report.set_aside)}",
        f"At the end: {listed(Counter(case.state for case in inside.cases))}",
    ]
    for name, found in (report.violations | {"errors logged": report.errors}).items():
        lines += [f"{name.capitalize()}: {len(found)}", *(f"    {each}" for each in found[:20])]
    return lines


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--database", choices=DATABASES, help="only this one")
    for name, meaning in {
        "seed": "picks the mails, the failures and the order of the blows",
        "mails": "in all, with the guests' answers",
        "kills": "SIGKILLs",
        "freezes": "SIGSTOPs that outlast the lease",
        "restarts": "crashes of PostgreSQL",
    }.items():
        parser.add_argument(f"--{name}", type=int, default=getattr(Plan, name), help=meaning)
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep the processes' logs")
    options = parser.parse_args()
    if options.mails < max(FEWEST_MAILS, 2 * (options.kills + options.freezes + options.restarts)):
        parser.error(f"give at least {FEWEST_MAILS} mails, and two for each kill, freeze and restart")
    return options


def main() -> int:
    options, is_clean = read_options(), True
    plan = Plan(options.seed, options.mails, options.kills, options.freezes, options.restarts)
    for database in [options.database] if options.database else DATABASES:
        with ExitStack() as stack:
            home = (
                options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
            ).resolve() / database
            home.mkdir(parents=True)
            postgres = stack.enter_context(postgres_server()) if database == "postgresql" else None
            started = time.monotonic()
            report = fault_run(plan, home, postgres, lambda line: print(line, file=sys.stderr))
        minutes = (time.monotonic() - started) / 60
        print(f"\n{database}, {report.processes} at a time, seed {plan.seed}, {minutes:.1f} minutes")
        print("\n".join(describe(report)), flush=True)
        is_clean &= not report.errors and not any(report.violations.values())
    return 0 if is_clean else 1


if __name__ == "__main__":
    # So that the servers and processes are stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(main())
    except pytest.skip.Exception as missing:
        sys.exit(str(missing))
