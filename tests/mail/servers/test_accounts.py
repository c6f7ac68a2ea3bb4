import traceback

import pytest

from greenroom.base.errors import UserError
from greenroom.mail.accounts import parse_account
from greenroom.mail.oauth import OAuth

SECRET = "hunter2"


@pytest.mark.parametrize("login", ["ada@show.example:p@ss:w%2F", "ada%40show.example:p%40ss%3Aw%2F"])
def test_an_at_sign_may_be_plain_or_percent_encoded(login):
    account = parse_account("SMTP_URL", f"smtps://{login}@Mail.Show.example")
    assert (account.user, account.password) == ("ada@show.example", "p@ss:w/")
    assert account.host == "mail.show.example"


@pytest.mark.parametrize(
    ("scheme", "port", "implicit_tls"),
    [("smtp", 587, False), ("smtps", 465, True), ("imap", 143, False), ("imaps", 993, True)],
)
def test_the_scheme_sets_the_port_and_the_kind_of_tls(scheme, port, implicit_tls):
    account = parse_account(f"{scheme[:4].upper()}_URL", f"{scheme}://ada:pw@mail.example")
    assert (account.port, account.implicit_tls) == (port, implicit_tls)


@pytest.mark.parametrize(
    ("host", "required"),
    [("127.0.0.1", False), ("[::1]", False), ("localhost", False), ("127.0.0.1.mail.example", True)],
)
def test_only_loopback_may_go_without_tls(host, required):
    assert parse_account("SMTP_URL", f"smtp://{host}:25").tls_required is required


@pytest.mark.parametrize(("path", "folder"), [("", "INBOX"), ("/inbox/", "INBOX"), ("/A/B%20C", "A/B C")])
def test_the_path_names_the_folder_to_watch(path, folder):
    assert parse_account("IMAP_URL", f"imaps://ada:pw@mail.example{path}").folder == folder


def test_oauth_is_used_only_where_the_url_has_no_password():
    oauth = OAuth("google", "client", None, "refresh")
    assert parse_account("IMAP_URL", "imaps://ada@show.example@mail.example", oauth).oauth is oauth
    assert parse_account("SMTP_URL", "smtps://ada:pw@relay.example", oauth).oauth is None


@pytest.mark.parametrize(
    "template",
    [
        "ada:{}@mail.example",
        "smtps://ada:{}@mail.example",
        "imaps://ada@show.example:{}",
        "imaps://ada:{}@",
        "imaps://ada:{}@mail.example:99999",
        "imaps://ada:{}@mail..example",
        "imaps://ada:{}@[mail.example",
        "imaps://ada@show.example:12/{}@mail.example",
        "imaps://ada:{}#1@mail.example",
        "imaps://ada:{}%ff@mail.example",
        "imaps://ada:{}%0d%0a@mail.example",
        "imaps://:{}@mail.example",
        "imaps://{}@mail.example",
        "imaps://mail.example",
    ],
)
def test_a_bad_url_names_the_setting_and_never_the_password(template):
    with pytest.raises(UserError, match=r"^IMAP_URL ") as caught:
        parse_account("IMAP_URL", template.format(SECRET))
    assert SECRET not in "".join(traceback.format_exception(caught.value))


def test_printing_an_account_shows_no_password():
    assert SECRET not in repr(parse_account("IMAP_URL", f"imaps://ada:{SECRET}@mail.example"))
