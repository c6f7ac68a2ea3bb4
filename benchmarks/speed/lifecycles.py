"""Whole lifecycles a second, beside the same steps on LangGraph and DBOS.

A lifecycle: store a pitch, sort, extract, score, synthesize, route, wait, take the host's verdict, send the reply.
Needs the `peers` extra: python -m benchmarks.speed.lifecycles
"""

import argparse
import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.speed.workload import DATABASES, instant_parts, new_databases, numbered_pitch

ENGINES = ("greenroom", "langgraph", "dbos")
THREADS = (1, 2, 4)
WAVE, WAVES = 50, 6


def measure(engine: str, url: str, threads: int) -> float:
    """Mail comes in waves, so that later pitches meet earlier verdicts. The first wave only warms up."""
    with tempfile.TemporaryDirectory() as home:
        parts = instant_parts(Path(home), url, GREENROOM_WORKERS=threads)
        running = importlib.import_module(f"benchmarks.speed.peers.on_{engine}").Engine(parts, url, threads)
        mails = [parts.reader.read(numbered_pitch(n).as_bytes(), "inbox") for n in range(WAVE * (WAVES + 1))]
        running.run(mails[:WAVE])
        started = time.perf_counter()
        for first in range(WAVE, len(mails), WAVE):
            running.run(mails[first : first + WAVE])
        seconds = time.perf_counter() - started
    assert sorted(running.post.recipients) == sorted(each.mail.sender for each in mails)
    return WAVE * WAVES / seconds


def compare(database: str, rounds: int) -> None:
    """Each run has a process and a database of its own, and the engines take turns."""
    rates: dict[tuple[str, int], list[float]] = defaultdict(list)
    with new_databases(database) as new_database:
        for _ in range(rounds):
            for threads in THREADS:
                for engine in ENGINES:
                    command = [
                        sys.executable,
                        "-m",
                        __spec__.name,
                        "--one",
                        engine,
                        new_database(),
                        str(threads),
                    ]
                    rates[engine, threads].append(float(subprocess.check_output(command)))
    medians = {key: statistics.median(values) for key, values in rates.items()}
    best = {engine: max(medians[engine, threads] for threads in THREADS) for engine in ENGINES}
    for engine in ENGINES:
        each = ", ".join(f"{medians[engine, threads]:.0f} with {threads}" for threads in THREADS)
        print(f"{database}, {engine}: {best[engine]:.0f} a second ({each} threads)")
    ratio = best["greenroom"] / max(best["langgraph"], best["dbos"])
    print(f"{database}: {ratio:.2f}x the faster peer (target 2x)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=DATABASES)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--one", nargs=3, metavar=("ENGINE", "URL", "THREADS"), help="print one run's rate")
    options = parser.parse_args()
    if options.one:
        engine, url, threads = options.one
        print(measure(engine, url, int(threads)), flush=True)
        os._exit(0)  # The peers keep threads running.
    for database in [options.database] if options.database else DATABASES:
        compare(database, options.rounds)


if __name__ == "__main__":
    main()
