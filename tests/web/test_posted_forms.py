import pytest
from fastapi import HTTPException

from greenroom.web.bodies import encoded_form, json_object, multipart_form

MULTIPART = "multipart/form-data; boundary=b"


def multipart(disposition):
    return f"--b\r\nContent-Disposition: form-data; {disposition}\r\n\r\nZoë\r\n--b--\r\n".encode()


def test_a_multipart_form_gives_its_fields():
    assert multipart_form(multipart('name="rawRequest"'), MULTIPART) == {"rawRequest": "Zoë"}


@pytest.mark.parametrize(
    ("read", "status"),
    [
        (lambda: multipart_form(multipart('name="bio"; filename="bio.pdf"'), MULTIPART), 415),
        (lambda: json_object(b'{"x":[%b{}]}' % (b"{}," * 1_000_000)), 413),
        (lambda: encoded_form(b"a=1&" * 1000), 413),
    ],
)
def test_a_body_that_cannot_be_kept_whole_is_refused(read, status):
    with pytest.raises(HTTPException) as refused:
        read()

    assert refused.value.status_code == status
