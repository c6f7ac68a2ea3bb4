import json
import mailbox
import os
import tracemalloc

import pytest

from greenroom.base.errors import UserError
from greenroom.domain.mail import MAX_MAIL_BYTES
from greenroom.mail.files.sources import read_paths
from greenroom.mail.limits import MAX_HEADERS, MAX_LINES, MAX_NESTING, MAX_PARTS
from greenroom.mail.reading.reader import MailReader
from tests.mail.mails import PITCH, raw_mail

SEPARATOR = b"From pat@agency.example Mon Mar  2 10:00:00 2026\n"
TABLE = 'Name,Email,Message\nZoë,zoe@rye.example,"Rye; salt,\nand ""time"""\nBob,bob@rye.example,Cheese\n'


@pytest.fixture
def read_file(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_paths([tmp_path / name], MailReader()))

    return read


def row(body):
    return json.dumps({"from": "pat@agency.example", "subject": "Idea", "body": body})


def texts(found):
    return [each.mail.text if each.mail else None for each in found]


def test_an_mbox_gives_numbered_mails_and_undoes_its_escaping(tmp_path):
    box = mailbox.mbox(tmp_path / "inbox")
    box.add(raw_mail("Hello.\n\nFrom rye to wheat."))
    box.add(raw_mail("Second."))
    box.close()

    found = list(read_paths([tmp_path / "inbox"], MailReader()))

    assert texts(found) == ["Hello.\n\nFrom rye to wheat.", "Second."]
    assert [each.source for each in found] == [f"{tmp_path / 'inbox'}:{number}" for number in (1, 2)]


def test_an_unescaped_from_does_not_split_a_mail(read_file):
    body = "Hello.\n\nFrom Monday at 10:00 she is free.\nDo call."

    assert texts(read_file("inbox.mbox", SEPARATOR + raw_mail(body))) == [body]


def test_an_oversized_mail_in_an_mbox_is_refused_and_the_next_is_read(read_file):
    huge = raw_mail(b"x" * MAX_MAIL_BYTES + b"\n\n")

    first, second = read_file("inbox.mbox", SEPARATOR + huge + SEPARATOR + raw_mail())

    assert ("30 MB" in first.refusal, first.raw, second.mail.text) == (True, b"", PITCH)


def test_an_mbox_is_never_held_in_memory_whole(tmp_path):
    path = tmp_path / "inbox.mbox"
    path.write_bytes((SEPARATOR + raw_mail(("x" * 999 + "\n") * 40)) * 150)

    tracemalloc.start()
    count = sum(1 for _ in read_paths([path], MailReader()))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert count == 150
    assert peak < path.stat().st_size / 2


def test_a_maildir_gives_its_mail_and_its_subfolders_but_not_half_written_mail(tmp_path):
    box = mailbox.Maildir(tmp_path / "box")
    box.add(raw_mail("Inbox."))
    box.add_folder("Pitches").add(raw_mail("Filed."))
    (tmp_path / "box" / "tmp" / "1").write_bytes(raw_mail("Half"))

    assert texts(read_paths([tmp_path / "box"], MailReader())) == ["Filed.", "Inbox."]


def test_a_folder_is_read_in_order_and_what_is_not_mail_is_reported(tmp_path):
    mail = {"a.eml": raw_mail("A"), "b/saved.txt": raw_mail("B"), "c.jsonl": row("C").encode(), "d.eml": b"?"}
    other = {
        "LICENSE": b"Copyright: 2026\n\nPermission is granted.",
        "expected.jsonl": b'{"file": "a.eml", "sender": "pat@agency.example", "phrase": "A"}',
        "logo.png": bytes(range(256)),
        "preferences.md": b"# Wanted\n- rye, salt\n",
        "recent_guests.json": b'[{"name": "Ada"}]',
    }
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    for name, content in (mail | other).items():
        (tmp_path / name).write_bytes(content)
    skipped = []

    assert texts(read_paths([tmp_path], MailReader(), skipped.append)) == ["A", "B", "C", None]
    assert [path.name for path in skipped] == list(other)


def test_a_missing_path_is_an_error_before_any_mail_is_read(tmp_path):
    (tmp_path / "a.eml").write_bytes(raw_mail())

    with pytest.raises(UserError, match=r"gone\.eml does not exist"):
        read_paths([tmp_path / "a.eml", tmp_path / "gone.eml"], MailReader())


def test_a_pipe_is_read_like_a_file(tmp_path):
    reading, writing = os.pipe()
    os.write(writing, row("Piped.").encode())
    os.close(writing)

    assert texts(read_paths([tmp_path / f"/dev/fd/{reading}"], MailReader())) == ["Piped."]
    os.close(reading)


def test_a_bad_line_is_refused_and_the_batch_goes_on(read_file):
    found = read_file(
        "inbox.jsonl", "\n".join(['{"from": ', row("A"), "", "[" * 100_000 + "1", "7", row("B")])
    )

    assert texts(found) == [None, "A", None, None, "B"]
    assert [each.source[-2:] for each in found] == [":1", ":2", ":4", ":5", ":6"]
    assert ("not valid JSON" in found[0].refusal, found[0].raw) == (True, b'{"from":')


@pytest.mark.parametrize(
    "content",
    [
        f"{row('A')}\r\n{row('B')}\r\n".encode("utf-16"),
        f"\ufeff```json\n{row('A')}\n{row('B')[:-1]},}}\n```",
        f"[{row('A')}, {row('B')}]",
        f"[\n{row('A')},\n{row('B')}\n]",
    ],
    ids=["utf-16", "pasted from a chat", "array", "array over lines"],
)
def test_json_is_read_however_it_was_saved(read_file, content):
    assert texts(read_file("inbox.jsonl", content)) == ["A", "B"]


@pytest.mark.parametrize(
    "content",
    [
        TABLE.encode("utf-8-sig"),
        TABLE.encode("cp1252"),
        TABLE.replace("\n", "\r\n").encode("utf-16"),
        TABLE.replace(",", ";").replace("salt;", "salt,"),
        TABLE.replace(",", "\t").replace("salt\t", "salt,"),
        f"Guest form, March\n\n{TABLE},,\n\n",
    ],
    ids=["bom", "windows", "utf-16", "semicolons", "tabs", "title and empty rows"],
)
def test_a_forms_export_is_recognised_and_read_however_it_was_saved(read_file, content):
    found = [(each.mail.sender_name, each.mail.text) for each in read_file("export", content)]

    assert found == [("Zoë", 'Rye; salt,\nand "time"'), ("Bob", "Cheese")]


@pytest.mark.parametrize(("cell", "cause"), [('"Rye', "never closed"), ("Rye, salt", "put quotes around")])
def test_a_broken_row_is_refused_and_does_not_swallow_the_next(read_file, cell, cause):
    first, second = read_file(
        "form.csv", f'Email,Message\nzoe@rye.example,{cell}\nbob@rye.example,"Cheese"\n'
    )

    assert (cause in first.refusal, first.source[-2:], second.mail.text) == (True, ":2", "Cheese")


MULTIPART = "Content-Type: multipart/mixed; boundary=b"


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.eml", b"", "empty"),
        ("a.eml", b"Just some notes.", "not a mail"),
        ("a.eml", b"%PDF-1.7", "a PDF"),
        ("a.xlsx", b"PK\x03\x04", "Excel"),
        ("a.csv", b"Name,Message\nZoe,Rye\n", "headed Email"),
        ("a.eml", b"From: a@x\n" + b"Content-Type: message/rfc822\n\n" * 5000, f"{MAX_NESTING} deep"),
        ("a.eml", raw_mail("--b\n\nx\n" * (MAX_PARTS + 1), headers=MULTIPART), f"{MAX_PARTS} parts"),
        ("a.eml", raw_mail(headers="\n".join(["X: y"] * MAX_HEADERS)), "headers"),
        ("a.eml", raw_mail("\n" * MAX_LINES), "lines"),
    ],
    ids=range(9),
)
def test_a_named_file_that_cannot_be_read_is_refused_with_the_reason(read_file, name, content, reason):
    [incoming] = read_file(name, content)

    assert reason in incoming.refusal
