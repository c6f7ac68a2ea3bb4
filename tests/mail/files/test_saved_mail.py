"""Mailboxes as mail programs export them: every mail is found, with its age and where it was filed."""

import gzip
import json
import tarfile
import zipfile
from datetime import UTC, datetime

import pytest

from greenroom.domain.mail import FiledAs
from greenroom.mail.files import archives, json_size
from greenroom.mail.files.sources import read_paths
from greenroom.mail.reading.reader import MailReader
from tests.mail.mails import HOST, PITCH, raw_mail

SEPARATOR = b"From pat@agency.example Mon Mar  2 10:00:00 2026\n"
MARCH = datetime(2026, 3, 2, 10, tzinfo=UTC)


@pytest.fixture
def read(tmp_path):
    def read(name, content, whole_folder=False):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return list(read_paths([tmp_path if whole_folder else path], MailReader([HOST])))

    return read


@pytest.mark.parametrize("name", ["Inbox", "inbox.mbox", "joined.eml"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize(
    "separator",
    [
        b"\n\nFrom \n",
        b"\n\nFrom\n",
        b"\n\nFrom pat@agency.example\n",
        b"\n\nFrom - \n",
        b"\nFrom MAILER-DAEMON  Mon Mar  2 10:00 2026\n",
        b"\n\nFrom - Mo, 02 M\xc3\xa4r 2026 10:00:00 GMT\n",
        b"\n\nFrom pat 2026-03-02T10:00:00Z\n",
        b'\n\nFrom "Pat Lee" <pat@agency.example> Mon Mar  2 10:00:00 2026\n',
        b"\n\n" + SEPARATOR + b">From - Tue Mar 03 2026 15:59:28\n",
        b"\n\n" + SEPARATOR * 2,
        b"\n\n" + SEPARATOR + b"\n",
        SEPARATOR,
    ],
)
def test_any_separator_parts_two_mails(read, separator, line_end, name):
    content = separator.lstrip() + raw_mail("One.") + separator + raw_mail("Two.")

    assert [each.mail.text for each in read(name, content.replace(b"\n", line_end))] == ["One.", "Two."]


@pytest.mark.parametrize(
    "lines",
    [
        "From Monday at 10:00 I am free.\nTopic: rye",
        "From 9:00 to 17:00\nDate: any Monday",
        "From Monday 4 January 2027 10:00\nWhere: online\nSubject: rye",
        "From\nAda: rye",
        "From my notes:\nSubject: rye\nDate: soon",
    ],
)
def test_a_sentence_that_starts_with_from_parts_nothing(read, lines):
    (found,) = read("inbox.mbox", SEPARATOR + raw_mail(f"Hello.\n\n{lines}"))

    assert found.mail.text == f"Hello.\n\n{lines}"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.mbox", SEPARATOR + raw_mail()),
        ("a.eml", SEPARATOR + raw_mail()),
        ("a.mbox", b"From 18@xxx Mon Mar 02 11:00:00 +0100 2026\n" + raw_mail()),
        ("a.mbox", b"From - Mon, 02 Mar 2026 10:00:00 GMT\n" + raw_mail()),
        ("a.mbox", SEPARATOR + b">From - Tue Dec 29 2026 15:59:28\n" + raw_mail()),
        (f"cur/{MARCH.timestamp():.0f}.M1.host:2,S", raw_mail()),
        (
            "a.eml",
            b"Received: by mx.show.example;\n Mon, 2 Mar 2026 02:00:00 -0800 (PST)\n"
            b"Received: by liar.example; Thu, 1 Jan 2026 00:00:00 +0000\n" + raw_mail(),
        ),
    ],
)
def test_the_time_of_arrival_is_found_outside_the_date_header(read, name, content):
    (found,) = read(name, content)

    assert (found.received_at, found.mail.received_at, found.mail.date) == (MARCH, MARCH, None)


def test_the_day_of_an_export_is_not_the_day_of_arrival(read):
    (found,) = read("a.mbox", SEPARATOR + raw_mail(headers="Date: 2 Mar 2025 10:00 +0000"))

    assert (found.received_at, found.mail.date.year) == (None, 2025)


@pytest.mark.parametrize(
    ("header", "filed_as"),
    [
        ("X-Gmail-Labels: Opened,Spam", FiledAs.SPAM),
        ("X-Gmail-Labels: =?UTF-8?Q?Ge=C3=B6ffnet,Papierkorb?=", FiledAs.DELETED),
        ("X-Gmail-Labels: =?UTF-8?B?0JrQvtGA0LfQuNC90LA=?=", FiledAs.DELETED),
        ("X-Gmail-Labels: Archived,\n Drafts", FiledAs.DRAFT),
        ("X-Gmail-Labels: Sent,Trash", FiledAs.DELETED),
        ('X-Gmail-Labels: Inbox,Trash talk,"Eggs, Spam",Pitches/Sent', None),
        ("X-Gmail-Labels: Sent,Inbox", None),
        ("X-Mozilla-Status: 001b", FiledAs.DELETED),
        ("X-Mozilla-Status: 0013", None),
        ("X-Mozilla-Status2: 00200000", FiledAs.DELETED),
        ("X-Mozilla-Keys: $label1 junk", FiledAs.SPAM),
        ("X-Mozilla-Keys: nonjunk", None),
        ("X-Status: AD", FiledAs.DELETED),
    ],
)
def test_what_a_mail_program_noted_counts_for_saved_mail_only(read, header, filed_as):
    (saved,) = read("a.mbox", SEPARATOR + raw_mail(headers=header))

    assert saved.mail.filed_as is filed_as
    assert MailReader().read(saved.raw, "live").mail.filed_as is None


@pytest.mark.parametrize(
    ("name", "filed_as"),
    [
        ("Trash", FiledAs.DELETED),
        ("Trash.sbd/Old", FiledAs.DELETED),
        ("Junk.mbox/mbox", FiledAs.SPAM),
        ("Deleted Items/1.eml", FiledAs.DELETED),
        ("cur/1772445600.M1.host:2,ST", FiledAs.DELETED),
        (".INBOX.Junk/cur/1772445600.M1.host:2,S", FiledAs.SPAM),
        ("trash.eml", None),
        ("Pitches/Inbox", None),
    ],
)
def test_a_folder_says_where_its_mail_was_filed(read, tmp_path, name, filed_as):
    (tmp_path / "new").mkdir()

    assert [each.mail.filed_as for each in read(name, SEPARATOR + raw_mail(), True)] == [filed_as]


def test_the_deleted_copy_of_a_moved_mail_does_not_stand_for_it(read):
    left, moved = (SEPARATOR + raw_mail(headers=f"X-Mozilla-Status: {bits}") for bits in ("0009", "0001"))

    assert len({each.fingerprint for each in read("Inbox", left + b"\n\n" + moved)}) == 2


def emlx(flags):
    keys = (
        f"<key>date-received</key><integer>{MARCH.timestamp():.0f}</integer><key>flags</key><integer>{flags}"
    )
    return b"%-10d\n%b<?xml?>\n<plist><dict>%b</integer></dict></plist>\n" % (
        len(raw_mail()),
        raw_mail(),
        keys.encode(),
    )


@pytest.mark.parametrize(("flags", "filed_as"), [(1, None), (3, FiledAs.DELETED), (1 << 24, FiledAs.SPAM)])
def test_apple_mails_own_file_is_read_inside_its_folder(read, flags, filed_as):
    (found,) = read("Pitches.mbox/Data/Messages/7.emlx", emlx(flags).replace(b"\n", b"\r\n"), True)

    assert (found.mail.text, found.received_at, found.mail.filed_as) == (PITCH, MARCH, filed_as)


FILES = {
    "Takeout/Mail/All.mbox": SEPARATOR + raw_mail("One."),
    "../../Forms/Guests.csv": b"Email,Message\nzoe@rye.example,Two.\n",
    "Takeout/index.html": b"<html>Your data</html>",
}


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def tarred(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in files.items():
            (path.parent / "member").write_bytes(content)
            archive.add(path.parent / "member", name)
    return path


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_archive_gives_its_mail_and_names_what_it_skips(tmp_path, pack):
    skipped = []

    found = list(read_paths([pack(tmp_path / "takeout", FILES)], MailReader(), skipped.append))

    assert ([each.mail.text for each in found], [each.name for each in skipped]) == (
        ["One.", "Two."],
        ["index.html"],
    )
    assert found[0].source.endswith("takeout/Takeout/Mail/All.mbox:1")


def test_a_gzipped_mbox_is_read(read):
    assert [each.mail.text for each in read("a.mbox.gz", gzip.compress(SEPARATOR + raw_mail()))] == [PITCH]


def test_an_archive_that_cannot_be_read_is_refused_with_the_cause(read, tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_PIPE_BYTES", 1000)
    causes = {
        "damaged": zipped(tmp_path / "a", FILES).read_bytes()[:-40],
        "without mail": zipped(tmp_path / "a", {"a.txt": b"Notes"}).read_bytes(),
        "100 times": gzip.compress(bytes(1_000_000)),
    }

    for cause, content in causes.items():
        assert [cause in each.refusal for each in read("takeout.zip", content)] == [True]


@pytest.mark.parametrize("unit", ["{},", "[],", '"",', "1,", '"a":{},'])
@pytest.mark.parametrize("shape", ['{"from":"a@b.example","body":"Hi","x":[%s]}', "[\n%s]"])
def test_json_of_countless_values_is_refused(read, unit, shape, monkeypatch):
    monkeypatch.setattr(json_size, "MAX_JSON_VALUES", 1000)

    assert "1,000 keys and values" in read("a.json", (shape % (unit * 1100)).encode())[0].refusal


def test_json_of_countless_values_is_never_parsed(read, monkeypatch):
    monkeypatch.setattr(json.JSONDecoder, "raw_decode", lambda *_, **__: pytest.fail("It was parsed."))

    (found,) = read("a.jsonl", b'{"from":"a@b.example","body":"Hi","x":[%b{}]}' % (b"{}," * 1_000_000))

    assert "1,000,000 keys and values" in found.refusal


def test_punctuation_inside_a_string_is_not_counted(read, monkeypatch):
    monkeypatch.setattr(json_size, "MAX_JSON_VALUES", 1000)
    row = {"from": "a@b.example", "subject": "Rye", "body": "Rye.", "attachment": '{"a\\", ' * 1000}

    assert read("a.jsonl", json.dumps(row).encode())[0].mail.text == "Rye."


def test_a_row_of_countless_cells_is_refused(read):
    first, second = read("a.csv", b"Email,Message\n" + b"," * 3_000_000 + b"\nzoe@rye.example,Rye\n")

    assert ("limit" in first.refusal, second.mail.text) == (True, "Rye")
