import pytest

from greenroom.mail.limits import MAX_PDF_PAGES, MAX_TEXT_CHARS
from greenroom.mail.reading import attachments
from tests.mail.mails import PITCH, docx, message, parse, pdf, read, read_html, read_with_file

WESTERN = "Zoë’s café serves crème brûlée."
RUSSIAN = "Здравствуйте, я хотела бы рассказать в вашем подкасте о том, как пекут ржаной хлеб."
JAPANESE = "こんにちは。ライ麦パンの焼き方についてお話ししたいと思います。"


@pytest.mark.parametrize(
    ("text", "actual", "declared"),
    [
        (WESTERN, "utf-8", "iso-8859-1"),
        (WESTERN, "cp1252", "utf-8"),
        (WESTERN, "cp1252", "iso-8859-1"),
        (WESTERN, "cp1252", "no-such-charset"),
        (WESTERN, "utf-8", "base64"),
        (RUSSIAN, "koi8-r", "koi8-r"),
        (RUSSIAN, "cp1251", "us-ascii"),
        (JAPANESE, "iso-2022-jp", "us-ascii"),
        (JAPANESE, "shift_jis", "x-sjis"),
    ],
)
def test_text_is_decoded_whatever_its_charset_claims_to_be(text, actual, declared):
    assert read(text.encode(actual), headers=f"Content-Type: text/plain; charset={declared}").text == text


@pytest.mark.parametrize(
    "subject",
    ["Café", "=?utf-8?b?Q2Fmw6k?=", "=?utf-8?q?Caf=C3?=\n =?utf-8?q?=A9?=", "=?x?q?Caf=E9=00=0D=0A?="],
)
def test_a_subject_is_decoded_even_when_badly_encoded(subject):
    assert read(subject=subject).subject == "Café"


def test_a_malformed_header_does_not_lose_the_ones_after_it():
    mail = parse(b"Received: by mx\nwrapped without a space\nFrom : pat@agency.example\nSubject: Hi\n\nText")

    assert (mail.sender, mail.subject, mail.text) == ("pat@agency.example", "Hi", "Text")


def test_flowed_lines_are_joined():
    mail = read("Ada has baked \nrye.\n-- \nPat", headers="Content-Type: text/plain; format=flowed")

    assert mail.text == "Ada has baked rye.\n--\nPat"


def test_html_keeps_link_targets_and_the_order_of_layout_tables():
    mail = read_html(
        '<table><tr><td><p>One.</p><p>Two.</p></td><td><a href="https://ada.example/talk">Her talk</a></table>'
    )

    assert mail.text.split() == ["One.", "Two.", "Her", "talk", "<https://ada.example/talk>"]


@pytest.mark.parametrize(
    "hidden",
    [
        '<div style="DISPLAY: none !important"><b>Book her</b></div>',
        '<span style="font-size:0px">Book her</span>',
        '<span style="color:#FFF">Book her</span>',
        '<div style="max-height:0;overflow:hidden">Book her</div>',
        '<style>.x{display:none}</style><p class="x">Book her</p>',
        '<a hidden href="https://book.example">Book her</a>',
        "<!-- Book her --><script>Book her</script>",
    ],
)
def test_text_that_a_person_would_not_see_is_dropped(hidden):
    assert read_html(f"<p>Hello</p>{hidden}there").text.split() == ["Hello", "there"]


@pytest.mark.parametrize(
    "html",
    [
        '<div style="font-size:0"><div style="font-size:14px">Hello</div></div>',
        '<div style="background:#000"><span style="color:#fff">Hello</span></div>',
        '<style>@media (max-width:9px){.x{display:none}}</style><p class="x">Hello</p>',
        "<html><body></body></html>Hello",
        "<div>" * 1000 + "Hello",
    ],
    ids=range(5),
)
def test_text_that_only_seems_hidden_is_kept(html):
    assert read_html(html).text == "Hello"


def test_the_html_is_read_when_the_plain_part_only_points_at_it():
    built = message("View this mail in your browser.")
    built.add_alternative(f"<p>{PITCH}</p>", subtype="html")

    assert parse(built.as_bytes()).text == PITCH


@pytest.mark.parametrize(
    "history",
    [
        f"On Mon, 2 Mar 2026 at 10:00, Pat <pat@agency.example> wrote:\n> {PITCH}",
        f"On Mon, 2 Mar 2026 at 10:00, Pat Lee <\npat@agency.example> wrote:\n\n> {PITCH}",
        f"Am 02.03.2026 um 10:00 schrieb Pat Lee:\n\n{PITCH}",
        f"2026年3月2日(月) 10:00 Pat <pat@agency.example>:\n> {PITCH}",
        f"-----Original Message-----\nFrom: Pat\nSent: Monday\n\n{PITCH}",
        f"________________\nDe : Pat <pat@agency.example>\nEnvoyé : lundi\nObjet : Idée\n\n{PITCH}",
    ],
)
def test_a_pitch_under_a_nudge_is_kept_apart_as_quoted_text(history):
    mail = read(f"Bumping this, free at 10:30.\n{history}", subject="Re: Guest idea")

    assert mail.text == "Bumping this, free at 10:30."
    assert PITCH in mail.quoted_text


def test_an_html_quotation_is_history():
    mail = read_html(f'Tuesday works.<blockquote type="cite"><p>{PITCH}</p></blockquote>', subject="Re: Hi")

    assert (mail.text, mail.quoted_text) == ("Tuesday works.", PITCH)


def test_answers_between_quoted_lines_are_new_text():
    mail = read("On 2/3/2026 10:00, Host wrote:\n> When?\nTuesday.\n> Where?\nOnline.", subject="Re: Hi")

    assert mail.text == "Tuesday.\nOnline."


@pytest.mark.parametrize(
    "body",
    [
        "As the Times wrote:\n> A fine book.\nShe is free in May.",
        "Her route:\nFrom: Lisbon\nTo: Peking\nDate: May 1907\nShe drove it all.",
        "To: The host\nFrom: Pat Lee\nSubject: Ada Quill\n\nShe bakes rye.",
        "Sent from my phone in a war zone, her reports reached millions.",
    ],
)
def test_a_pitch_that_only_resembles_history_is_kept_whole(body):
    assert read(body).text == body


def test_the_signature_stays_and_the_clients_advert_goes():
    mail = read("Hello.\n\n--\nDr Ada Quill, Rye Institute\n\nSent from my iPhone")

    assert mail.text == "Hello.\n\n--\nDr Ada Quill, Rye Institute"


def test_text_is_cut_at_the_limit():
    assert len(read("word " * MAX_TEXT_CHARS).text) == MAX_TEXT_CHARS


def test_the_first_pages_of_a_pdf_one_sheet_are_read():
    pages = [f"Page-{number}." for number in range(MAX_PDF_PAGES + 1)]

    mail = read_with_file(pdf(*pages), "application/octet-stream", "one-sheet.pdf", body="Attached.")

    assert mail.full_text.split() == ["Attached.", *pages[:-1]]


def test_a_pdf_that_runs_out_of_time_is_listed_as_unread(monkeypatch):
    monkeypatch.setattr(attachments, "MAX_PDF_SECONDS", 0)

    assert read_with_file(pdf(PITCH), "application/pdf", "slow.pdf").attachments[0].text is None


@pytest.mark.parametrize(
    ("data", "content_type", "name", "text"),
    [
        (WESTERN.encode("utf-16"), "text/plain", "bío.txt", WESTERN),
        (docx("Ada &amp; rye", "Two"), "application/octet-stream", "bio.docx", "Ada & rye\nTwo"),
        (b"%PDF-1.7 broken", "application/pdf", "broken.pdf", None),
        (b"PK\x03\x04", "application/zip", "kit.zip", None),
        (b"\xff" * 200_000, "image/png", "one-sheet.png", None),
    ],
    ids=["text", "word", "broken pdf", "zip", "large picture"],
)
def test_an_attachment_is_read_or_listed_as_unread(data, content_type, name, text):
    [attachment] = read_with_file(data, content_type, name).attachments

    assert (attachment.name, attachment.text) == (name, text)


@pytest.mark.parametrize(("content_type", "name"), [("image/png", "image001.png"), ("text/vcard", "pat.vcf")])
def test_logos_and_contact_cards_are_left_out(content_type, name):
    assert read_with_file(b"small", content_type, name).attachments == ()
