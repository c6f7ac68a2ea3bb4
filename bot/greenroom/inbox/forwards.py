"""A forward is mostly someone passing a pitch on. From a person who is on a case, it is their own mail."""

from greenroom.cases.threads import MEMORY, cases_of_thread, expects_an_answer
from greenroom.domain.mail import Mail, SenderSource
from greenroom.domain.policy import Policy
from greenroom.ledger.books import Books


def as_its_writer_meant(books: Books, policy: Policy, mail: Mail) -> Mail:
    """A guest's note above their vet's letter is then the text, and the letter a quotation below it."""
    if mail.sender_source is not SenderSource.FORWARD or mail.author in {*policy.own_addresses, mail.sender}:
        return mail
    awaiting = filter(expects_an_answer, books.cases.where_has_a_say(mail.author, books.now - MEMORY))
    casts = (books.people.of(case) for case in (*cases_of_thread(books, mail), *awaiting))
    writer = next(filter(None, (cast.get(mail.author) for cast in casts)), None)
    if writer is None:
        return mail
    letter = [f"Forwarded from {mail.sender_name or mail.sender}:", *mail.text.splitlines()]
    text = "\n".join([mail.forwarder_note, "", *(f"> {line}".rstrip() for line in letter)]).strip()
    theirs = {"sender": writer.address, "sender_name": writer.name, "sender_source": SenderSource.FROM}
    return mail.model_copy(update=theirs | {"text": text, "forwarder_note": "", "inline_answers": ()})
