from urllib.parse import urlsplit

import pytest

from greenroom.base.http import Unreachable, client_options, request
from tests.support.web_stand_ins import serving


def test_a_login_in_the_address_stays_with_its_host_and_out_of_the_log(caplog):
    caplog.set_level("INFO")
    logins = []

    def noting(*answer):
        return lambda asked: logins.append(asked.headers["Authorization"]) or answer

    with serving(noting(200, "Rye")) as other, serving(noting(302, "", {"Location": other})) as url:
        response = request("GET", url.replace("//", "//ada:pw@") + "/t0ken", silence=30)

    assert (response.body, logins, "t0ken" in caplog.text) == (b"Rye", ["Basic YWRhOnB3", None], False)


def test_a_body_follows_a_redirect_only_past_a_guard():
    def answer(asked):
        return (200, asked.body.decode()) if asked.path == "/new" else (302, "", {"Location": "/new"})

    asked_about = []
    with serving(answer) as url:
        assert request("POST", url, b"key", silence=30).status == 302
        assert request("POST", url, b"key", silence=30, guard=asked_about.append).body == b"key"
    assert [urlsplit(each).path for each in asked_about] == ["/new"]


def test_an_answer_that_breaks_off_keeps_its_start():
    with (
        serving(lambda _: (200, "Rye", {"Content-Length": "9"})) as url,
        pytest.raises(Unreachable) as caught,
    ):
        request("GET", url, silence=30)

    assert caught.value.partial == b"Rye"


def test_the_proxy_is_for_other_machines_only(monkeypatch):
    monkeypatch.setenv("https_proxy", "proxy.example:3128")
    monkeypatch.setenv("no_proxy", "near.example")

    proxies = [
        client_options(f"https://{host}/", 1)["proxy"]
        for host in ("far.example", "near.example", "localhost")
    ]

    assert proxies == ["http://proxy.example:3128", None, None]
