"""`people`, `rename`, `split` and `merge`."""

from greenroom.actions import people
from greenroom.actions.context import Context
from greenroom.actions.viewing import view
from greenroom.cli.showing import print_people, print_what_waits, record_of_people
from greenroom.cli.terminal import open_parts, person, print_json, say
from greenroom.conversations.corrections import PersonChange


def list_people(case_id: int, as_json: bool) -> None:
    parts = open_parts()
    cast = people.of_case(Context(parts, person()), case_id)
    if as_json:
        for record in record_of_people(cast):
            print_json(record)
    else:
        print_people(cast)


def change_person(case_id: int, change: PersonChange) -> None:
    parts = open_parts()
    people.correct(Context(parts, person()), case_id, [change])
    dossier = view(Context(parts, person()), case_id)
    print_people(dossier.cast)
    print_what_waits(dossier, parts.policy.hours)


def accept(case_id: int, address: str | None) -> None:
    parts = open_parts()
    case = people.accept(Context(parts, person()), case_id, address and address.strip().lower())
    say(f"Replies of case {case.id} now go to {case.correspondent}. Nothing was sent.")
    print_what_waits(view(Context(parts, person()), case_id), parts.policy.hours)


def rename(case_id: int, name: str) -> None:
    parts = open_parts()
    case = people.correct(Context(parts, person()), case_id, guest_name=name)
    say(f"The guest of case {case.id} is {case.guest_name}.")
    print_what_waits(view(Context(parts, person()), case_id), parts.policy.hours)


def split(case_id: int, mail_id: int | None, guest: str | None) -> None:
    parts = open_parts()
    new = people.split(Context(parts, person()), case_id, mail_id=mail_id, guest=guest)
    say(f"Case {new.id} was split off case {case_id}. `greenroom run` judges it.")


def merge(case_id: int, into_id: int) -> None:
    parts = open_parts()
    into = people.merge(Context(parts, person()), case_id, into_id)
    say(f"Case {case_id} joined case {into.id}, whose replies go to {into.correspondent}.")
    say("`greenroom run` reads its mail again there.")
