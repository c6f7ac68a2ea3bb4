"""Past mail for tests. It is read by the real local agents, so it is written as people write."""

import mailbox
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

from greenroom.actions import history
from greenroom.actions.context import Context
from greenroom.mail.files.sources import read_paths
from tests.support.bench import PERSON
from tests.support.mails import HOST, mail

SPRING = datetime(2026, 3, 2, 9, tzinfo=UTC)
PAT = "Pat Lee <pat@agency.example>"
YES = "Hi Pat,\n\nYes, I would love to have her on the show. Which day next week suits her for recording?\n\nImogen"
NO = "Hi Pat,\n\nThank you, but it isn't right for the show, so I'll pass. Good luck with it.\n\nImogen"
FULL = "Hi Pat,\n\nThe season is full and I am not booking anyone now. Try me again next year.\n\nImogen"


def on(day):
    return format_datetime(SPRING + timedelta(days=day))


def pitched(guest="Ada Okafor", day=0, sender=PAT, topic="how sewers are mapped", **more):
    text = (
        f"Hi Imogen,\n\nI'd like to suggest my client {guest} as a guest for your podcast. {guest} is an "
        f"engineer with twenty years in the field, and can talk about {topic}. Would you be open to an "
        "interview next month?\n\nBest,\nPat"
    )
    return mail(text, sender, **{"subject": f"Guest idea: {guest}", "Date": on(day)} | more)


def answer(to_mail, text=YES, day=1, **more):
    return mail(text, **{"sender": HOST, "answers": to_mail, "To": to_mail["From"], "Date": on(day)} | more)


def hosts_other_mail(day=40):
    """It shows that the sent mail is there, and that time has passed."""
    return mail("Dinner on Friday?", HOST, "Dinner", To="sam@friends.example", Date=on(day))


def write_mbox(path, mails):
    box = mailbox.mbox(path)
    for each in mails:
        box.add(each.as_bytes().replace(b"\r\n", b"\n"))
    box.close()
    return path


class Past:
    def __init__(self, bench):
        self.bench, self.context, self._files = bench, Context(bench.parts, PERSON), 0

    def take(self, *mails, **more):
        """Imports them as an mbox of their own, which is then deleted."""
        self._files += 1
        path = write_mbox(self.bench.home / f"export-{self._files}.mbox", mails)
        try:
            return self.read(path, **more)
        finally:
            path.unlink()

    def read(self, *paths, **more):
        return history.import_mail(self.context, read_paths(paths, self.bench.parts.reader), **more)

    @property
    def threads(self):
        return history.threads(self.context)

    @property
    def pitches(self):
        return [each for each in self.threads if each.kind == "pitch"]

    @property
    def outcomes(self):
        return [(each.guest_name, each.outcome) for each in self.pitches]

    @property
    def learnt(self):
        """What the agents are given."""
        return sorted((each.guest_name, each.outcome) for each in self.bench.parts.library.show().history)
