"""Who is who on a case. A name is not an identity: writing in a thread, or under a name, gives no say."""

import re
from dataclasses import dataclass
from enum import StrEnum

from greenroom.domain.cases.conversation import guest_key
from greenroom.domain.mail import Mail, Rsvp


class PersonRole(StrEnum):
    GUEST = "guest"
    REPRESENTATIVE = "representative"
    NOMINATOR = "nominator"
    """Suggested the guest, and cannot arrange a recording."""
    REQUESTER = "requester"
    """Opened a case that is no pitch."""
    COPIED = "copied"
    """Has no say, whatever they write."""


class KnownBy(StrEnum):
    """How we know of them, or of their role."""

    OPENED = "opened-the-case"
    COPIED = "was-copied"
    NAMED = "address-given-in-a-mail"
    WROTE = "wrote-in"
    HOST = "set-by-you"


@dataclass(frozen=True)
class Person:
    case_id: int
    address: str
    name: str
    role: PersonRole
    basis: KnownBy
    proposed: bool = False
    """The card offers to make them the correspondent."""
    added: bool = False
    """The host put them on the calendar invitation."""
    dropped: bool = False
    rsvp: Rsvp | None = None
    id: int = 0

    @property
    def label(self) -> str:
        return f"{self.name} ({self.address})" if self.name else self.address


HAVE_A_SAY = (PersonRole.GUEST, PersonRole.REPRESENTATIVE, PersonRole.REQUESTER)


@dataclass(frozen=True)
class CasePeople:
    """Everyone on one case."""

    people: tuple[Person, ...]
    correspondent: str

    def get(self, address: str) -> Person | None:
        return next((each for each in self.people if each.address == address), None)

    @property
    def present(self) -> list[Person]:
        return [each for each in self.people if not each.dropped]

    @property
    def proposed(self) -> list[Person]:
        """Those whom the host is offered as the correspondent. A guest is a better one than their nominator."""
        current = self.get(self.correspondent)
        is_nominated = current is not None and current.role is PersonRole.NOMINATOR
        return [
            each
            for each in self.present
            if each is not current and (each.proposed or (is_nominated and each.role is PersonRole.GUEST))
        ]

    def has_a_say(self, address: str) -> bool:
        person = self.get(address)
        return address == self.correspondent or bool(
            person and person.role in HAVE_A_SAY and not person.dropped
        )

    def writer_of(self, mail: Mail, trusted: frozenset[str]) -> str:
        """Anyone can put another's address in Reply-To or in a forward. `trusted` may pass mail on."""
        borrows = self.has_a_say(mail.sender) and not (self.has_a_say(mail.author) or mail.author in trusted)
        return mail.author if borrows else mail.sender

    def invitees(self, already: tuple[str, ...]) -> tuple[str, ...]:
        """Besides the correspondent: the guest, those whom the host added, and those who have the event."""
        wanted = [each.address for each in self.present if each.role is PersonRole.GUEST or each.added]
        return self.others_among((*already, *wanted))

    def others_among(self, addresses: tuple[str, ...]) -> tuple[str, ...]:
        left_out = {self.correspondent, *(each.address for each in self.people if each.dropped)}
        return tuple(each for each in dict.fromkeys(addresses) if each not in left_out)


def bears_name(display_name: str, name: str | None) -> bool:
    """In full, and in either order."""
    parts = sorted(guest_key(name).split())
    return len(parts) > 1 and sorted(guest_key(display_name).split()) == parts


def is_address_of(name: str | None, address: str, display_name: str = "") -> bool:
    """Whether an address that the correspondent gave is the guest's. A first name alone is not enough."""
    if " " in display_name.strip():
        return bears_name(display_name, name)
    first, _, last = guest_key(name).partition(" ")
    local, _, domain = address.partition("@")
    letters = re.sub(r"[\W\d_]", "", local)
    spellings = (first + last, last + first, first[:1] + last)
    return bool(last) and (letters in spellings or (letters == first and last in domain))
