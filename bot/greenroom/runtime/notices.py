"""Telling the host something once, and once more when it is over."""

from collections.abc import Sequence

import structlog

from greenroom.ledger.books import Books, Ledger
from greenroom.runtime.tasks import NoticeTask
from greenroom_agents.errors import Outage

log = structlog.get_logger()

ALERT = "alert:"
PAGER = "pagerduty"


def is_an_alert(topic: str) -> bool:
    """Whether it goes to PagerDuty as well. Reminders and caps are routine."""
    return topic.startswith((ALERT, "outage:")) and topic != f"outage:{PAGER}"


def raise_notice(books: Books, topic: str, text: str, case_ids: Sequence[int] = ()) -> bool:
    """False if the host has been told already."""
    if books.notices.standing(topic):
        return False
    notice_id = books.notices.add(topic, text, case_ids)
    books.tasks.request(NoticeTask.NOTICE, notice_id, urgent=True)
    if is_an_alert(topic):
        books.tasks.request(NoticeTask.PAGE, notice_id)
    return True


def clear_notice(books: Books, topic: str) -> None:
    for notice in books.notices.standing(topic):
        books.notices.clear(notice.id)
        books.tasks.request(NoticeTask.NOTICE, notice.id)
        if is_an_alert(topic):
            books.tasks.request(NoticeTask.PAGE, notice.id)


def report_outage(ledger: Ledger, outage: Outage) -> None:
    """Never raises Outage itself, since the database may be what is down."""
    try:
        with ledger.write() as books:
            is_news = raise_notice(books, f"outage:{outage.service}", str(outage))
    except Outage:
        is_news = True
    if is_news:
        log.warning("outage", service=outage.service, problem=str(outage))


def outage_over(books: Books, service: str) -> None:
    clear_notice(books, f"outage:{service}")
