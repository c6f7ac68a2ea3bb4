import pytest

from greenroom.domain.mail import SenderSource
from tests.mail.mails import HOST, PITCH, message, parse, read, read_html

ADA = "Ada Quill <ada@rye.example>"
FORWARDED = f"---------- Forwarded message ---------\nFrom: {ADA}\nDate: Mon\nSubject: Rye\n\n{PITCH}"


def correspondent(mail):
    return mail.sender, mail.sender_name, mail.sender_source


@pytest.mark.parametrize(
    ("header", "address", "name"),
    [
        ('"Quill, Ada" <Ada@Rye.Example>', "ada@rye.example", "Quill, Ada"),
        ("Quill, Ada <ada@rye.example>", "ada@rye.example", "Quill, Ada"),
        ("ada@rye.example (Ada Quill)", "ada@rye.example", "Ada Quill"),
        ("boss@bank.example <ada@rye.example>", "ada@rye.example", ""),
        ("=?utf-8?q?boss=40bank.example?= <ada@rye.example>", "ada@rye.example", ""),
        ("ada@rye.example, bob@rye.example", "ada@rye.example", ""),
        ("ada@bäcker.example", "ada@xn--bcker-gra.example", ""),
        ("Ada Quill", "", ""),
        ('<"a b"@rye.example>', "", ""),
        ("<victim%other.example@rye.example>", "", ""),
    ],
)
def test_the_sender_is_one_safe_address_or_nothing(header, address, name):
    assert correspondent(read(sender=header)) == (address, name, SenderSource.FROM)


def test_a_reply_to_that_differs_is_the_correspondent():
    mail = read(headers=f"Reply-To: {ADA}")

    assert correspondent(mail) == ("ada@rye.example", "Ada Quill", SenderSource.REPLY_TO)
    assert mail.author == "pat@agency.example"


@pytest.mark.parametrize(
    "headers",
    [
        "Reply-To: PAT@agency.example",
        f"Reply-To: {HOST}",
        "Reply-To: no-reply@agency.example",
        "Reply-To: all@list.example\nList-Post: <mailto:all@list.example>",
    ],
)
def test_a_reply_to_that_leads_to_no_other_person_is_ignored(headers):
    assert correspondent(read(headers=headers)) == ("pat@agency.example", "Pat Lee", SenderSource.FROM)


@pytest.mark.parametrize("sender", [HOST, "no-reply@forms.example", "wordpress@show.example"])
@pytest.mark.parametrize(
    ("headers", "answers"),
    [
        (f"Reply-To: {ADA}", ""),
        ("", "Name: Ada Quill\nE-mail address: ada@rye.example\n"),
        ("", "*Your name*\nAda Quill\n\n*Email*\n\nada@rye.example\n"),
        ("", f"From: {ADA}\nSubject: Rye\n\nMessage Body:\n"),
    ],
)
def test_a_contact_forms_mail_is_from_the_visitor(sender, headers, answers):
    mail = read(answers + PITCH, sender=sender, headers=headers)

    assert correspondent(mail) == ("ada@rye.example", "Ada Quill", SenderSource.FORM)
    assert PITCH in mail.text
    assert mail.forbids_auto_reply is None


def test_a_forms_html_table_is_read():
    html = (
        "<table><tr><th>Name</th><td>Ada Quill</td><tr><td><b>Email</b></td><td>ada@rye.example</td></table>"
    )

    assert correspondent(read_html(html, sender=HOST)) == ("ada@rye.example", "Ada Quill", SenderSource.FORM)


def test_an_address_in_a_persons_signature_is_not_a_form():
    assert read(f"{PITCH}\nEmail: ada@rye.example").sender == "pat@agency.example"


def test_the_hosts_own_reply_stays_the_hosts():
    assert read("Ask my producer.\nEmail: sam@studio.example", sender=HOST, subject="Re: Rye").sender == HOST


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Worth a look", FORWARDED),
        ("[EXTERNAL] FW: Rye", f"From: Ada Quill [mailto:ada@rye.example]\nSent: Mon\nSubject: Rye\n{PITCH}"),
        ("Fwd: Rye", f"Begin forwarded message:\n\n> From: {ADA}\n> Subject: Rye\n>\n> {PITCH}"),
        ("Fwd: Rye", f"*From:* Ada Quill <\nada@rye.example>\n*Date:* Mon\n*Subject:* Rye\n\n{PITCH}"),
        ("Fwd: Rye", f"--- Message transmis --- De : {ADA}À : {HOST}Envoyé : lundi CETObjet : Rye\n {PITCH}"),
        ("Fwd: Rye", f"--- Forwarded Message --- From: {ADA}To:\n{HOST}Subject: Rye\n{PITCH}"),
        ("Fwd: Rye", f"Begin forwarded message:\n\nFrom: {ADA}\n\nSubject: Rye\n\nDate: Mon\n\n{PITCH}"),
        ("Fwd: Rye", f"--- Forwarded message ---\nNuo: {ADA}\nDate: pr\nSubject: Rye\n\n{PITCH}"),
        ("VS: Rye", f"Fra: {ADA}\nDato: mandag\nEmne: Rye\n\n{PITCH}"),
        ("Pers: Rye", f"From: {ADA}\nDate: Mon\nSubject: Rye\n\n{PITCH}"),
        ("转发: Rye", f"发件人：{ADA}\n日期：周一\n主题：Rye\n\n{PITCH}"),
        ("FW: Rye", f"Le 02/03/2026 10:00, « Ada Quill » <ada@rye.example> a écrit :\n\n    {PITCH}"),
        ("FW: Rye", f"02/03/2026 10:00 időpontban Ada Quill (ada@rye.example) ezt írta:\n\n    {PITCH}"),
        ("FW: Rye", f"02/03/2026 10:00 používateľ Ada Quill (<ada@rye.example>) napísal:\n\n    {PITCH}"),
        ("VL: Rye", f"Ada Quill <ada@rye.example> kirjoitti 2.3.2026 10.00:\n\n    {PITCH}"),
        ("İLT: Rye", f'"Ada Quill" <ada@rye.example>, 2.03.2026 10:00 tarihinde şunu yazdı:\n\n    {PITCH}'),
    ],
)
def test_a_forward_is_read_as_the_original(subject, body):
    mail = read(
        f"What do you think?\n\n{body}", subject=subject, headers="References: <outer@agency.example>"
    )

    assert correspondent(mail) == ("ada@rye.example", "Ada Quill", SenderSource.FORWARD)
    assert (mail.subject, mail.text, mail.forwarder_note) == ("Rye", PITCH, "What do you think?")
    assert (mail.author, mail.references) == ("pat@agency.example", ("<outer@agency.example>",))


def test_a_forward_of_a_forward_is_read_as_the_first_original():
    middle = "-- Forwarded message --\nFrom: sam@studio.example\nSubject: Fwd: Rye\n\nFor you.\n\n"

    mail = read(middle + FORWARDED, subject="Fwd: Fwd: Rye")

    assert (mail.sender, mail.text, mail.forwarder_note) == ("ada@rye.example", PITCH, "For you.")


def test_mail_that_a_forwarded_pitch_quotes_is_only_history():
    older = "-- Forwarded message --\nFrom: critic@paper.example\nSubject: Review\n\nA fine book."

    mail = read(f"{FORWARDED}\n\n{older}", subject="Fwd: Rye")

    assert (mail.sender, mail.text) == ("ada@rye.example", PITCH)


def test_a_forwarded_contact_form_is_from_the_visitor():
    form = "-- Forwarded message --\nFrom: no-reply@forms.example\nSubject: Entry\n\nEmail: ada@rye.example"

    assert correspondent(read(form, subject="Fwd: Entry")) == ("ada@rye.example", "", SenderSource.FORWARD)


def test_a_forward_without_the_originals_address_is_not_answered_to_the_forwarder():
    mail = read(f"From: Ada Quill\nSent: Monday\nSubject: Rye\n\n{PITCH}", subject="FW: Rye")

    assert correspondent(mail) == ("", "Ada Quill", SenderSource.FORWARD)


def test_a_mail_forwarded_as_an_attachment_is_read_as_the_original():
    outer = message("See attached.", sender=HOST, subject="Fwd: Rye")
    outer.add_attachment(message(sender=ADA, subject="Rye"))

    mail = parse(outer.as_bytes())

    assert correspondent(mail) == ("ada@rye.example", "Ada Quill", SenderSource.FORWARD)
    assert (mail.subject, mail.text, mail.forwarder_note, mail.attachments) == (
        "Rye",
        PITCH,
        "See attached.",
        (),
    )


def test_a_mail_attached_to_a_pitch_is_only_an_attachment():
    outer = message()
    outer.add_attachment(message("A fine book.", sender="critic@paper.example", subject="Review"))

    mail = parse(outer.as_bytes())

    assert (mail.sender, mail.attachments[0].text) == ("pat@agency.example", "Review\n\nA fine book.")


@pytest.mark.parametrize(
    ("subject", "history"),
    [
        ("Re: Fwd: Rye", FORWARDED),
        ("VS: Rye", f"Lähettäjä: {ADA}\nLähetetty: maanantai\nAihe: Rye\n\n{PITCH}"),
        ("Fwd: Rye", FORWARDED.replace("ada@rye.example", HOST)),
    ],
    ids=["a reply", "a Finnish reply", "our own mail sent back"],
)
def test_what_only_resembles_a_forward_keeps_its_sender(subject, history):
    mail = read(f"Tuesday works.\n\n{history}", subject=subject)

    assert (mail.sender, mail.text) == ("pat@agency.example", "Tuesday works.")
