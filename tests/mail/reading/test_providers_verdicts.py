import pytest

from greenroom.mail.reading.reader import MailReader

ICLOUD = ['bimi.icloud.com; bimi=skipped reason="insufficient dmarc"', "dmarc.icloud.com; dmarc={}"]
MICROSOFT = ["spf=pass; dmarc={} action=none"]


@pytest.mark.parametrize("verdict", ["fail", "pass"])
@pytest.mark.parametrize(
    ("results", "configured"),
    [(ICLOUD, None), (ICLOUD, "icloud.com"), (ICLOUD, "bimi.icloud.com"), (MICROSOFT, "outlook.com")],
)
def test_the_verdict_is_found_however_the_provider_names_itself(results, configured, verdict):
    headers = "".join(f"Authentication-Results: {each.format(verdict)}\n" for each in results)
    raw = f"{headers}From: pat@agency.example\n\nHello".encode()

    assert MailReader((), configured).read(raw, "test").mail.dmarc_failed is (verdict == "fail")
