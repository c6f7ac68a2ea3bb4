"""What a guest's episode says of the mail before it."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from greenroom.domain.records.past_mail import Finding, ImportedThread
from greenroom.domain.times.hours import Hours
from greenroom.history.aired import with_airings
from greenroom_agents.contracts import Kind, RecentGuest
from tests.history.past import SPRING

IN_APRIL = RecentGuest(name="Ada Okafor & Li Wei", date="2026-04-01")


def thread(day, finding=Finding.SILENCE):
    kind = Kind.LISTENER if finding is Finding.NOT_A_PITCH else Kind.PITCH
    at = SPRING + timedelta(days=day)
    return ImportedThread(day, at, "ada@okafor.example", "Ada", "Sewers", "Ada Okafor", kind, finding, None)


def outcomes(episode, *threads):
    return [(each.kind, each.outcome) for each in with_airings(threads, [episode], Hours(ZoneInfo("UTC")))]


def test_an_episode_speaks_only_for_the_pitches_before_it():
    found = outcomes(IN_APRIL, thread(0, Finding.DECLINED), thread(90, Finding.DECLINED))
    assert found == [("pitch", "invited"), ("pitch", "declined")]


def test_an_episode_without_a_date_outweighs_silence_but_not_a_no():
    found = outcomes(RecentGuest(name="Ada Okafor"), thread(0), thread(1, Finding.DECLINED))
    assert found == [("pitch", "invited"), ("pitch", "declined")]


def test_a_guests_first_mail_was_their_pitch_unless_another_is():
    first, second = thread(0, Finding.NOT_A_PITCH), thread(9, Finding.NOT_A_PITCH)
    assert outcomes(IN_APRIL, first, second) == [("pitch", "invited"), ("listener", "other")]
    assert outcomes(IN_APRIL, first, thread(5)) == [("listener", "other"), ("pitch", "invited")]
