"""Real mail from other projects' test suites gives the result that is filed beside it."""

import json

import pytest

from greenroom.domain.mail import Automatic, SenderSource
from greenroom.mail.files.sources import read_paths
from greenroom.mail.reading.reader import MailReader
from tests.support.shared import shared_data


def cases(name):
    folder = shared_data(name)
    rows = [json.loads(line) for line in (folder / "expected.jsonl").read_text("utf-8").splitlines()]
    assert rows
    return [(row, MailReader().read((folder / row["file"]).read_bytes(), row["file"]).mail) for row in rows]


def test_mail_from_people_gives_its_sender_and_new_text():
    for expected, mail in cases("mail/human"):
        text = " ".join(mail.text.split())
        assert (mail.sender, mail.automatic) == (expected["sender"], None), expected["file"]
        assert expected["phrase"] in text, expected["file"]
        assert text == expected.get("upstream_new_text", text), expected["file"]


def test_forwards_give_the_original_and_replies_do_not():
    for expected, mail in cases("mail/forwarded"):
        assert (mail.sender_source is SenderSource.FORWARD) == expected["forwarded"], expected["file"]
        if expected["forwarded"]:
            original = (expected["original_sender"], expected["original_name"], expected["original_subject"])
            assert (mail.sender, mail.sender_name or None, mail.subject) == original, expected["file"]
            assert mail.text.startswith(expected["phrase"]), expected["file"]
        else:
            assert mail.sender == "forwarder@example.org", expected["file"]


def test_automatic_mail_is_recognised_as_its_kind():
    kinds = {"bounce": Automatic.BOUNCE, "auto_reply": Automatic.AUTO_REPLY}
    for expected, mail in cases("mail/automatic"):
        assert mail.automatic is kinds.get(expected["kind"], Automatic.REPORT), expected["file"]


@pytest.mark.parametrize(("folder", "count"), [("mail/human", 30), ("inboxes", 354)])
def test_a_folder_gives_exactly_its_mails(folder, count):
    found = list(read_paths([shared_data(folder)], MailReader()))

    assert len(found) == count
    assert all(each.mail and each.mail.sender and not each.mail.automatic for each in found)
