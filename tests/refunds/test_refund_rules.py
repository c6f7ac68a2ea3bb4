from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greenroom.domain.mail import Mail, SenderSource
from greenroom.domain.payments.accounts import Accounts, Charge, Customer, EarlierRefund, Subscription
from greenroom.domain.payments.money import read_limits
from greenroom.domain.payments.refunds import Refund, RefundPolicy, Request, Validation, validate
from greenroom.domain.payments.wishes import Wishes
from greenroom.refunds.letters import policy_message, refund_message

NOW = datetime(2026, 3, 20, 12, tzinfo=UTC)
ANA = "ana@example.com"
MAIL = Mail(author=ANA, sender=ANA, text="Please refund my $5,000.")
POLICY = RefundPolicy()
WISHES = Wishes.in_texts(["Please refund me."])
PENDING = EarlierRefund(id="re_1", charge_id="ch_3", amount=12000, currency="usd", at=NOW, pending=True)
DOUBTFUL = [
    MAIL.model_copy(update=change)
    for change in (
        {"dmarc_failed": True},
        {"author": "eve@example.com"},
        {"author": "eve@example.com", "sender": "eve@example.com"},
        *({"sender_source": source} for source in SenderSource if source is not SenderSource.FROM),
    )
]


def charge(amount=12000, days=3, currency="usd", **fields):
    return Charge(id=f"ch_{days}", amount=amount, currency=currency, at=NOW - timedelta(days=days), **fields)


def account(*charges, **fields):
    customer = Customer(id="cus_1", email="Ana@Example.com", charges=charges, **fields)
    return Accounts(connected=True, customers=(customer,))


def judge(accounts, mail=MAIL, policy=POLICY):
    return validate(accounts, mail, policy, Request(NOW), WISHES)


@pytest.mark.parametrize(
    ("accounts", "outcome", "reason", "reply"),
    [
        (account(charge()), "eligible", "within the policy", "decided not to refund"),
        (account(charge(20000, days=30)), "eligible", "$200.00", "within those terms"),
        (account(charge(), charge(days=33)), "eligible", "17 March", "17 March"),
        (account(charge(), charge(days=1, paid=False)), "eligible", "17 March", "17 March"),
        (account(charge(days=30.001)), "ineligible", "more than 30 days old", "older than that"),
        (account(charge(20001)), "ineligible", "limit of $200.00", "over that limit"),
        (account(charge(1200, currency="jpy")), "needs-a-person", "no limit in JPY", "another currency"),
        (account(charge(190_000, currency="kwd")), "needs-a-person", "no limit in KWD", "up to $200.00"),
        (account(charge(days=-2)), "needs-a-person", "before the charge", "after you first wrote"),
        (account(charge(days=-2), charge(days=40)), "needs-a-person", "before the charge", "which one"),
        (account(charge(days=-2), charge(days=28)), "eligible", "charged again since", "20 February"),
        (
            account(charge(amount_refunded=12000), refunds=(PENDING,)),
            "already-refunded",
            "pending",
            "not complete",
        ),
        (account(charge(), charge(days=90, amount_refunded=1)), "ineligible", "1 earlier refund", "before"),
        (account(charge(amount_refunded=12000)), "already-refunded", "in full", "already been refunded"),
        (account(charge(days=90, amount_refunded=12000)), "already-refunded", "in full", "already been"),
        (Accounts(connected=False), "needs-a-person", "STRIPE_API_KEY", "send me its date"),
        (Accounts(connected=True), "needs-a-person", "No customer", "address that you paid with"),
        (
            Accounts(connected=True, customers=account(charge()).customers * 2),
            "needs-a-person",
            "2 cus",
            "30",
        ),
        (account(), "needs-a-person", "no payment", "receipt"),
        (account(charge(captured=False)), "needs-a-person", "no payment", "receipt"),
        (account(charge(pending=True), charge(days=33)), "needs-a-person", "not arrived", "receipt"),
        (account(charge(), charge(days=4)), "needs-a-person", "2 charges", "which one"),
        (account(charge(), charge(days=4, amount_refunded=12000)), "needs-a-person", "2 charges", "which"),
        (account(charge(), charge(days=400, disputed=True)), "needs-a-person", "disputed", "disputed"),
    ],
)
def test_each_account_gets_its_outcome_with_a_reason_and_a_true_reply(accounts, outcome, reason, reply):
    validation = judge(accounts)
    assert validation.outcome == outcome
    assert reason in validation.reason
    assert reply in policy_message(validation, POLICY)
    assert (refund_message(validation) is not None) == (outcome == "eligible")


def test_the_amount_is_what_stripe_has_left_and_not_what_the_mail_asks():
    validation = judge(account(charge(amount_refunded=2000)), policy=RefundPolicy(earlier_refunds=1))
    assert validation.refund == Refund(charge_id="ch_3", amount=10000, currency="usd")
    assert "refunded $100.00 from your payment of $120.00 on 17 March 2026" in refund_message(validation)


@pytest.mark.parametrize(
    ("amount", "currency", "outcome"),
    [
        (800, "jpy", "eligible"),
        (30001, "jpy", "ineligible"),
        (60_000, "kwd", "eligible"),
        (190_000, "kwd", "ineligible"),
        (100, "usd", "needs-a-person"),
    ],
)
def test_each_currency_has_a_limit_of_its_own(amount, currency, outcome):
    policy = RefundPolicy(limits=read_limits("30000 JPY, kwd 60"))
    assert judge(account(charge(amount, currency=currency)), policy=policy).outcome == outcome


def test_a_limit_without_a_currency_is_in_dollars():
    assert read_limits("49.50") == {"usd": Decimal("49.50")}


@pytest.mark.parametrize("text", ["1,000", "1,000 EUR", "-5", "200 euros", "EUR 200 USD", "nan"])
def test_a_limit_that_could_be_misread_is_refused(text):
    with pytest.raises(ValueError, match="200 EUR"):
        read_limits(text)


@pytest.mark.parametrize(("days_old", "rule"), [(3, "charged-since"), (401, "unsure-day"), (500, "too-old")])
def test_the_senders_own_date_can_rule_a_charge_out_but_wins_no_refund(days_old, rule):
    request = Request(NOW, dated=NOW - timedelta(days=399))
    validation = validate(account(charge(days=days_old)), MAIL, POLICY, request, WISHES)
    assert (validation.rule, validation.refund) == (rule, None)


def test_two_refunds_of_one_charge_count_as_two():
    earlier = EarlierRefund(id="re_1", charge_id="ch_90", amount=100, currency="usd", at=NOW)
    accounts = account(charge(), charge(days=90, amount_refunded=200), refunds=(earlier, earlier))
    validation = judge(accounts, policy=RefundPolicy(earlier_refunds=1))
    assert validation.outcome == "ineligible"
    assert "Earlier refund: $1.00 on 20 March 2026" in validation.facts


@pytest.mark.parametrize("ending", [False, True])
def test_the_host_hears_of_a_subscription_and_the_customer_only_if_it_renews(ending):
    validation = judge(account(charge(), subscriptions=(Subscription(id="sub_1", ending=ending),)))
    assert validation.facts[-1].startswith("Subscription: active")
    assert ("does not cancel" in refund_message(validation)) is not ending


def test_the_facts_stay_short_and_still_show_an_old_dispute():
    charges = [charge(days=days, description="a\nb" * 200, disputed=days == 99) for days in range(100)]
    facts = judge(account(*charges)).facts
    assert "Charges: 97 more in Stripe" in facts
    assert "Dispute: the charge of $120.00 on 11 December 2025" in facts
    assert all(len(fact) < 130 and "\n" not in fact for fact in facts)


def test_only_an_eligible_validation_can_hold_a_refund():
    with pytest.raises(ValueError, match="eligible"):
        Validation(outcome="ineligible", reason="", refund=Refund(charge_id="ch_1", amount=1, currency="usd"))


charges = st.builds(
    charge,
    amount=st.integers(100, 30000),
    days=st.integers(0, 60),
    amount_refunded=st.sampled_from([0, 0, 0, 50, 30000]),
    disputed=st.sampled_from([False] * 9 + [True]),
    paid=st.sampled_from([True] * 9 + [False]),
)
histories = st.lists(charges, max_size=3, unique_by=lambda each: each.id)
limits = st.integers(100, 300).map(lambda amount: {"usd": Decimal(amount)})
policies = st.builds(RefundPolicy, st.integers(10, 60), limits, st.integers(0, 2))


@settings(max_examples=300)
@given(histories, policies)
def test_a_refund_never_breaks_the_policy(history, policy):
    if refund := judge(account(*history), policy=policy).refund:
        (meant,) = [each for each in history if each.paid and (NOW - each.at).days <= policy.days]
        assert (refund.charge_id, refund.amount) == (meant.id, meant.amount - meant.amount_refunded)
        assert refund.amount <= policy.limits["usd"] * 100
        assert not any(each.disputed for each in history)
        assert sum(each.paid and each.amount_refunded > 0 for each in history) <= policy.earlier_refunds


@given(histories, policies, st.sampled_from(DOUBTFUL))
def test_a_doubtful_sender_reads_the_same_reply_as_a_stranger(history, policy, mail):
    validation = judge(account(*history), mail, policy)
    assert validation.outcome == "needs-a-person"
    assert "cus_1" in validation.facts[0]
    assert policy_message(validation, policy) == policy_message(judge(Accounts(connected=True)), policy)


@given(histories, st.text())
def test_neither_the_mails_words_nor_the_order_of_charges_nor_storage_changes_the_result(history, text):
    stored = Accounts.model_validate_json(account(*reversed(history)).model_dump_json())
    validation = judge(stored, MAIL.model_copy(update={"text": text, "subject": text}))
    assert Validation.model_validate_json(validation.model_dump_json()) == judge(account(*history))
