"""Loads a show with a year of past mail, and makes one of a real feed."""

import datetime as dt
import json
import re
from collections.abc import Iterator
from email.utils import parseaddr
from pathlib import Path

from benchmarks.judging.labelled import LabelledMail, as_mail, load_show
from greenroom.show.feed import read_feed
from greenroom_agents.contracts import Outcome, PastPitch, Show

FITTING_SHOWS = sorted((Path(__file__).parent / "shows").iterdir())
_FEWEST_EPISODES = 5


def load_with_history(folder: Path) -> list[LabelledMail]:
    """The new pitches of inbox.jsonl, to a show that knows the true outcomes in history.jsonl."""
    mails = load_show(folder)
    rows = map(json.loads, (folder / "history.jsonl").read_text(encoding="utf-8").splitlines())
    history = tuple(
        PastPitch(
            id=row["id"],
            date=dt.date.fromisoformat(row["date"]),
            sender=parseaddr(row["from"])[1],
            sender_name=parseaddr(row["from"])[0],
            subject=row["subject"],
            text=row["body"],
            guest_name=row["guest_name"],
            outcome=Outcome(row["outcome"]),
        )
        for row in rows
        if row["kind"] == "pitch"
    )
    show = mails[0].show.model_copy(update={"history": history})
    return [mail.to(show) for mail in mails]


def next_guests(path: Path) -> Iterator[LabelledMail]:
    """Each episode as a pitch to the show as it then was, with its feed's first sentence for preferences."""
    feed = read_feed(str(path))
    line = re.split(r"(?<=\.) ", feed.description)[0]
    for position, episode in enumerate(feed.episodes[:-_FEWEST_EPISODES]):
        show = Show(preferences=line, guests=feed.episodes[position + 1 :], today=episode.date or dt.date.max)
        guest = episode.name or "my client"
        body = f"Hello,\n\nI would like to suggest {guest} as a guest on your show.\n\n{episode.summary}\n\nPat Lee"
        mail = as_mail("Pat Lee <pat@example.org>", f"Guest idea: {episode.topics[0]}", body)
        yield LabelledMail(episode.title, mail, show, "pitch", "book", "fit", episode.name, None)
