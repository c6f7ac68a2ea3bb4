"""What gateways, groups, signatures and mail programs put around a writer's own words."""

import base64
from email.message import EmailMessage
from pathlib import Path

import pytest

from greenroom.domain.mail import Automatic
from tests.mail.mails import HOST, PITCH, message, parse, read


@pytest.mark.parametrize(
    "tag",
    [
        "[EXTERNAL] ",
        "EXT: ",
        "*External* ",
        "(EXT) ",
        "External Email - ",
        "[Acme] ",
        "***SPAM*** ",
        "ACME: [EXT]",
    ],
)
def test_a_tag_hides_no_prefix(tag):
    forward = f"See below\n\nFrom: Kofi <kofi@isp.example>\nSent: Monday\nSubject: Rye\n\n{PITCH}"

    assert read("Back on Monday.", subject=f"{tag}Automatic reply: Rye").automatic is Automatic.AUTO_REPLY
    assert read(forward, subject=f"{tag}FW: Rye").sender == "kofi@isp.example"


@pytest.mark.parametrize(
    "subject",
    [
        "External audits: a guest",
        "Caution: wet rye",
        "[Pitch] Rye",
        "RE: FW: Rye",
        "Guest idea: Out of Office",
    ],
)
def test_a_writers_own_subject_is_kept(subject):
    assert read(subject=subject).subject == subject


@pytest.mark.parametrize(
    "banner",
    [
        "[EXTERNAL EMAIL] DO NOT CLICK links or attachments unless you recognize the sender.",
        "WARNING: This message came from an external\nsource. Use caution when opening attachments.",
        "You don't often get email from pat@agency.example. Learn why this is important<https://aka.example/a>",
        "⚠ External sender\n\nDo not open links unless you trust the sender.",
        "ACHTUNG: Diese E-Mail stammt von einem externen Absender. Öffnen Sie keine Anhänge.",
        "ZjQcmQRYFpfptBannerStart\nBe careful\n\nReport it\nZjQcmQRYFpfptBannerEnd",
    ],
)
def test_a_gateways_warning_is_not_the_writers_text(banner):
    assert read(f"{banner}\n\n{PITCH}").text == read(f"{banner}\n{PITCH}").text == PITCH


@pytest.mark.parametrize(
    "text",
    [
        "Phishing links fool everyone. Ada knows why.",
        "I know this email comes from outside your field. Links are below.",
        "External consultants wrecked the bakery.",
    ],
)
def test_a_pitch_that_sounds_like_a_warning_is_kept(text):
    assert read(text).text == text


def with_html(plain, html):
    built = message(plain)
    built.add_alternative(html, subtype="html")
    return parse(built.as_bytes()).text


@pytest.mark.parametrize(
    "stub", ["Bitte HTML aktivieren.", "Ada Quill has baked", ".", "Your client is too old for this."]
)
def test_a_stub_gives_way_to_the_html(stub):
    assert with_html(stub, f"<p>{PITCH} {PITCH} {PITCH}</p>").count(PITCH) == 3


def test_a_short_plain_text_that_says_the_same_is_kept():
    assert with_html("*Tuesday* works for me.", "<b>Tuesday</b> works for me.") == "*Tuesday* works for me."


def element(tag, content):
    return bytes([tag, 0x82]) + len(content).to_bytes(2) + content


def smime(kind, content):
    """As Outlook writes it: of no stated length, and in pieces."""
    pieces = b"".join(element(4, content[start : start + 50]) for start in range(0, len(content), 50))
    oid = bytes.fromhex("06092a864886f70d0107")
    data = b"\x30\x80%b%b\xa0\x80\x30\x80\x02\x01\x01\x31\x00\x30\x80%b\x01\xa0\x80\x24\x80" % (
        oid,
        kind,
        oid,
    )
    body = base64.encodebytes(data + pieces + bytes(12) + element(4, b"signature"))
    return read(body, headers="Content-Type: application/pkcs7-mime\nContent-Transfer-Encoding: base64")


def test_signed_mail_gives_its_text_and_its_attachments():
    inner = EmailMessage()
    inner.set_content(PITCH)
    inner.add_attachment("On salt.", filename="bio.txt")

    assert smime(b"\x02", inner.as_bytes()).full_text == f"{PITCH}\n\nOn salt."


def test_encrypted_mail_is_an_attachment_that_could_not_be_read():
    mail = smime(b"\x03", b"secret")

    assert (mail.text, [each.text for each in mail.attachments]) == ("", [None])


def test_a_signed_mail_that_is_cut_anywhere_is_never_refused():
    head, _, body = (Path(__file__).parents[1] / "field" / "smime-opaque.eml").read_bytes().partition(b"\n\n")

    for length in range(4, len(body), 28):
        parse(head + b"\n\n" + body[:length])


def test_a_pgp_signature_is_not_text():
    signature = "-----BEGIN PGP SIGNATURE-----\n\niQEz\n-----END PGP SIGNATURE-----"

    assert read(f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n{PITCH}\n{signature}\n").text == PITCH


@pytest.mark.parametrize(
    "header", ["X-Original-Sender: zoe@rye.example", "X-Original-From: Zoe Quill <zoe@rye.example>"]
)
def test_a_group_that_rewrote_from_is_not_answered(header):
    mail = read(sender="\"'Zoe Quill' via Pitches\" <pitches@show.example>", headers=header)

    assert (mail.sender, mail.sender_name) == ("zoe@rye.example", "Zoe Quill")
    assert read(headers=header).sender == "pat@agency.example"


NOTICE = "Dear customers, the shop is shut until Monday."
OFFER = "I would love to come on the podcast and talk about rye, which I have baked for thirty years."
SUGGESTION = "You really ought to interview Tom, who kept his ovens lit through the flood."
STORY = "Tom kept his ovens lit through the flood and fed the whole valley for nine days. " * 2


@pytest.mark.parametrize(
    ("forwarder", "note", "original", "answered"),
    [
        ("liz@post.example", SUGGESTION, NOTICE, "liz@post.example"),
        ("liz@post.example", STORY, NOTICE, "liz@post.example"),
        (
            "liz@post.example",
            "This came to me, but it looks like a guest for your show.",
            OFFER,
            "tom@rye.example",
        ),
        ("liz@post.example", f"FYI\n\nBest regards,\n{STORY}", NOTICE, "tom@rye.example"),
        ("producer@show.example", SUGGESTION, NOTICE, "tom@rye.example"),
    ],
)
def test_an_outsider_who_encloses_a_mail_is_answered_themselves(forwarder, note, original, answered):
    text = f"{note}\n\n---- Forwarded message ----\nFrom: Tom <tom@rye.example>\nSubject: Hours\n\n{original}"

    mail = read(text, sender=forwarder, subject="Fwd: Hours")

    assert (mail.sender, mail.text) == (answered, note.strip() if answered == forwarder else original)


def reply_above_a_copy(note, copy):
    headers = f"From: Host <{HOST}>\nSent: Monday\nTo: Pat\nSubject: Re: Rye"
    return read(
        f"{note}\n\n{headers}\n\nThanks for writing.\n{copy}\n\nBest wishes,\nHost", subject="RE: Rye"
    )


@pytest.mark.parametrize(
    ("note", "typed"),
    [
        ("Thanks!", "\n[Pat] Rye."),
        ("Thanks!", "\n\nPL: Rye."),
        ("Thanks!", " Pat> Rye."),
        ("Replies inline.", "\n[agency] Rye."),
        ("My answers are in red.", "\nRye."),
        ("See my comments below.", "\n\nRye."),
    ],
)
def test_answers_typed_into_an_unmarked_copy_are_new_text(note, typed):
    mail = reply_above_a_copy(note, f"What would you talk about?{typed}")

    assert (mail.text, mail.inline_answers) == (f"{note}\n\nRye.", (("What would you talk about?", "Rye."),))


def test_our_own_words_in_an_unmarked_copy_stay_history():
    copy = "Would one of these work?\n1. Monday 10:00\n2. Tuesday 10:00\nIf none does, say so."

    assert reply_above_a_copy("My answer is below.", copy).text == "My answer is below."
