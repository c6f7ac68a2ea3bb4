"""The order in which tasks are run, and what becomes of one that keeps failing."""

import threading

from greenroom.cases.tasks import CaseTask
from greenroom.runtime.worker import Handler, Lane, Worker
from greenroom_agents.errors import BadAnswer

CARD, LISTING = CaseTask.CARD, CaseTask.LISTING


def work(bench, handlers, stop=None):
    worker = Worker(bench.ledger, [Lane(1, handlers)], 120)
    worker.run_until_idle(stop or threading.Event(), lambda: bench.clock.advance(seconds=2))
    worker.finish_running(30)


def request(bench, kind, *keys, **options):
    with bench.ledger.write() as books:
        for key in keys:
            books.tasks.request(kind, key, **options)


def test_urgent_tasks_go_first_and_a_lanes_kinds_take_turns(bench):
    ran = []
    request(bench, CARD, "a", "b")
    request(bench, CARD, "urgent", urgent=True)
    request(bench, LISTING, "list")
    work(bench, dict.fromkeys([CARD, LISTING], Handler(lambda lease: ran.append(lease.key))))

    assert ran == ["urgent", "list", "a", "b"]


def test_no_further_task_is_taken_once_the_worker_is_told_to_stop(bench):
    stop = threading.Event()
    request(bench, CARD, "a", "b", "c")
    work(bench, {CARD: Handler(lambda _: stop.set())}, stop)

    with bench.ledger.read() as books:
        assert (books.tasks.count(CARD), books.tasks.count_leased()) == (2, 0)


def test_a_task_that_nobody_can_take_over_comes_round_again(bench):
    tries = []

    def fails_three_times(lease):
        tries.append(lease.attempts)
        if len(tries) <= 3:
            raise BadAnswer("It broke.")

    request(bench, CARD, 1)
    work(bench, {CARD: Handler(fails_three_times)})
    assert (tries, bench.problems) == ([1, 2, 3], ["A task keeps failing (card 1): It broke."])

    bench.clock.advance(minutes=31)
    work(bench, {CARD: Handler(fails_three_times)})
    assert (tries, bench.problems) == ([1, 2, 3, 1], [])


def test_a_worker_that_slept_past_its_leases_does_not_take_its_own_tasks(bench):
    ran, has_begun, has_moved_on = [], threading.Event(), threading.Event()

    def run(lease):
        ran.append(lease.key)
        if lease.key == "slow":
            has_begun.set()
            has_moved_on.wait(30)
        elif lease.key == "quick":
            has_begun.wait(30)
            bench.clock.advance(minutes=5)
        else:
            has_moved_on.set()

    request(bench, CARD, "slow", "quick", "next")
    Worker(bench.ledger, [Lane(2, {CARD: Handler(run)})], 120).run_until_idle(threading.Event())

    assert sorted(ran) == ["next", "quick", "slow"]
