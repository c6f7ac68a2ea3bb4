"""A verdict at the terminal is for what that person was last shown, as a tap is for its card's version."""

import hashlib
import json

from greenroom.cases.presenting.dossier import Dossier
from greenroom.cases.presenting.evidence import effect_of, finding_of
from greenroom.cases.threads import correspondence
from greenroom.domain.cases.approval import Actor, Verdict
from greenroom.domain.times.hours import Hours
from greenroom.ledger.books import Books
from greenroom.ledger.casework.questions import Viewing, Viewings


def note_shown(books: Books, dossier: Dossier, viewer: Actor, hours: Hours) -> None:
    case = dossier.case
    yes = f"✅ {effect_of(dossier, Verdict.APPROVE, hours)}." if Verdict.APPROVE in dossier.choices else ""
    summary = " ".join(filter(None, [*(finding_of(case) or ())[:1], yes]))
    books.of(Viewings).save(Viewing(case.id, viewer.name, case.version, _digest(dossier), summary))


def outdated_viewing(books: Books, dossier: Dossier, viewer: Actor) -> Viewing | None:
    """What they saw, if it has changed since. A viewing is spent once a verdict of theirs on it stands."""
    seen = books.of(Viewings).get(dossier.case.id, viewer.name)
    if seen is None or seen.digest == _digest(dossier):
        return None
    is_spent = any(
        each.actor == viewer and each.case_version >= seen.version and not each.voided_by
        for each in books.approvals.of_case(dossier.case.id)
    )
    return None if is_spent else seen


def _digest(dossier: Dossier) -> str:
    case = dossier.case
    drafts = sorted((verdict, draft.hash) for verdict, draft in dossier.drafts.items())
    said = [mail_id for mail_id, _ in correspondence(dossier.mails)]
    return hashlib.sha256(json.dumps([case.question, case.question_id, drafts, said]).encode()).hexdigest()
