"""The people on each case."""

from dataclasses import replace

from sqlalchemy import bindparam, select

from greenroom.domain.cases.case import Case
from greenroom.domain.cases.people import CasePeople, Person
from greenroom.ledger.prepared import Prepared
from greenroom.ledger.schema import people
from greenroom.ledger.section import Section, columns_of

_PEOPLE = select(*columns_of(Person, people)).order_by(people.c.id)
_OF_CASE = Prepared(_PEOPLE.where(people.c.case_id == bindparam("case")))


class People(Section):
    def of(self, case: Case) -> CasePeople:
        return CasePeople(tuple(self._all(Person, _OF_CASE, case=case.id)), case.correspondent)

    def with_address(self, address: str) -> list[Person]:
        return self._all(Person, _PEOPLE.where(people.c.address == address))

    def save(self, person: Person) -> Person:
        values = {name: value for name, value in vars(person).items() if name != "id"}
        if not person.id:
            return replace(person, id=self._add(people, **values))
        self._change(people, person.id, **values)
        return person

    def remove(self, person: Person) -> None:
        self._db.execute(people.delete().where(people.c.id == person.id))
