"""Whatever the input, the parsers give a sound value or a clear refusal."""

import csv
import io
import json
import re
from email import message_from_bytes

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from greenroom.base.errors import UserError
from greenroom.mail.files.sources import read_paths
from greenroom.mail.reading.reader import UNEXPECTED_FAILURE, MailReader
from greenroom.show.feed import read_feed
from greenroom.show.files import read_guests_file, read_preferences_file
from tests.mail.mails import HOST, PITCH, message, read

seeded = settings(max_examples=100, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))

FRAGMENTS = [
    *("\n", "\n\n", "\r", "\0", " ", "> ", '"', "<", ">", "(", ",", ";", ":", "\udc80", "\u2028", "é", "="),
    *("From: ", "To: ", "Subject: ", "Fwd: ", "Re: ", "Date: ", "Email: ", "Reply-To: ", "Ada Quill"),
    *(
        "ada@rye.example",
        HOST,
        "postmaster@x.example",
        "=?utf-8?b?",
        "=?utf-16?q?=00=D8",
        "=?utf-7?q?+2AA-",
        "?=",
    ),
    *(
        "On 2/3/2026 10:00, ",
        " wrote:",
        "----- Forwarded message -----",
        "; charset=",
        "; name*=",
        "utf-8''%ff",
    ),
    *("<a href=http://x>", "<tr><td>", "<blockquote type=cite>", "<p style='font-size:", "&#0;", "&#xD800;"),
    *(
        "&#1;",
        "\nContent-Type: text/html\n",
        "\nContent-Transfer-Encoding: base64\n",
        " with ",
        " on ",
        " and ",
    ),
]
scraps = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=12).map("".join)
KEYS = ["from", "email", "name", "subject", "body", "text", "html", "date", "message_id", "topics", "data"]
keys = st.sampled_from(KEYS) | scraps
values = st.recursive(
    scraps | st.none() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=6,
)
words = st.text("abcdeéжあ", min_size=1, max_size=8)
sentences = st.lists(words, min_size=1, max_size=12).map(" ".join)


def sample_mail():
    built = message(subject="Fwd: Rye")
    built.add_alternative(f"<p>{PITCH}</p>", subtype="html")
    built.add_attachment(message(sender="ada@rye.example"))
    built.add_attachment(PITCH, filename="bio.txt")
    for number, part in enumerate(
        part for part in built.walk() if part.get_content_maintype() == "multipart"
    ):
        part.set_boundary(f"b{number}")
    return built.as_string()


def strings_in(value):
    if isinstance(value, dict | tuple):
        return [
            each
            for inner in (value.values() if isinstance(value, dict) else value)
            for each in strings_in(inner)
        ]
    return [value] if isinstance(value, str) else []


def assert_sound(incoming):
    if incoming.mail is None:
        assert UNEXPECTED_FAILURE not in incoming.refusal
        return
    mail = incoming.mail
    assert not re.search("[\0\r\ud800-\udfff]", "".join(strings_in(mail.model_dump())))
    assert len(f"{mail.subject} {mail.sender_name}".splitlines()) == 1
    assert re.fullmatch(r'(?:[^\s@<>,;:"()]+@[a-z0-9._-]+)?', mail.sender)


@seeded
@given(st.lists(st.tuples(st.integers(0, 1200), st.integers(0, 20), scraps), max_size=4))
def test_a_damaged_mail_is_read_soundly_or_refused(edits):
    text = sample_mail()
    for position, length, scrap in edits:
        text = text[:position] + scrap + text[position + length :]

    assert_sound(MailReader([HOST]).read(text.encode("utf-8", "surrogateescape"), "test"))


@seeded
@given(scraps, scraps, st.sampled_from(["text/plain", "text/html", "text/plain; format=flowed"]), scraps)
def test_any_headers_and_text_are_read_soundly_or_refused(sender, subject, content_type, body):
    text = f"From: {sender}\nSubject: {subject}\nContent-Type: {content_type}\n\n{body}"

    assert_sound(MailReader([HOST]).read(text.encode("utf-8", "surrogateescape"), "test"))


@seeded
@given(st.dictionaries(keys, values, max_size=5))
def test_any_fields_give_a_well_formed_mail_that_reads_back_the_same(fields):
    fields = {"email": "ada@rye.example", "message": PITCH} | fields

    incoming = MailReader().read_fields(fields, "test")

    assert_sound(incoming)
    assert MailReader().read_fields(fields, "test").raw == incoming.raw
    if incoming.mail:
        assert MailReader().read(incoming.raw, "test") == incoming
        assert not message_from_bytes(incoming.raw).defects
        assert max(map(len, incoming.raw.splitlines())) <= 998


@seeded
@given(sentences, sentences, sentences, st.sampled_from(["", "> ", "    "]), st.permutations(range(4)))
def test_a_forward_gives_back_what_was_forwarded(name, subject, text, prefix, order):
    headers = [f"From: {name} <ada@rye.example>", f"Subject: {subject}", "Date: Monday", f"To: {HOST}"]
    lines = ["Begin forwarded message:", "", *(headers[index] for index in order), "", text]

    mail = read("\n".join(prefix + line for line in lines), subject="Fwd: Something")

    assert (mail.sender, mail.sender_name, mail.subject, mail.text) == (
        "ada@rye.example",
        name,
        subject,
        text,
    )


@seeded
@given(
    st.lists(st.lists(words | st.sampled_from(',;"\n'), max_size=6).map("".join), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_csv_export_gives_back_every_message(tmp_path, middles, delimiter, encoding):
    messages = [f"A{middle}z".replace("\n", "\n.") for middle in middles]
    table = io.StringIO()
    rows = [["Email", "Message"], *(["ada@rye.example", each] for each in messages)]
    csv.writer(table, delimiter=delimiter).writerows(rows)
    (tmp_path / "form.csv").write_bytes(table.getvalue().encode(encoding))

    assert [each.mail.text for each in read_paths([tmp_path / "form.csv"], MailReader())] == messages


@seeded
@given(
    st.sampled_from(["", "Email,Message\n", '{"body": "', "From a 1:00\nFrom: "]),
    scraps,
    st.binary(max_size=9),
)
def test_any_file_gives_mail_or_refusals(tmp_path, start, scrap, noise):
    (tmp_path / "file").write_bytes((start + scrap).encode("utf-8", "surrogateescape") + noise)

    for incoming in read_paths([tmp_path / "file"], MailReader()):
        assert_sound(incoming)


@seeded
@given(st.binary(max_size=40) | values.map(lambda value: json.dumps(value).encode()))
def test_any_show_file_is_read_or_explained_in_one_line(tmp_path, content):
    path = tmp_path / "file"
    path.write_bytes(content)

    for read_file in (read_preferences_file, read_guests_file):
        try:
            read_file(path)
        except UserError as error:
            assert str(error).startswith(str(path))
            assert "\n" not in str(error)


@seeded
@given(scraps, scraps)
def test_any_episode_is_read_into_a_value_that_can_be_stored(tmp_path, title, notes):
    item = (
        f"<item><title><![CDATA[Rye {title}]]></title><description><![CDATA[{notes}]]></description></item>"
    )
    path = tmp_path / "feed.xml"
    path.write_bytes(f'<rss version="2.0"><channel>{item}</channel></rss>'.encode("utf-8", "ignore"))

    [episode] = read_feed(str(path)).episodes

    assert episode.name != ""
    assert episode.model_dump_json()
