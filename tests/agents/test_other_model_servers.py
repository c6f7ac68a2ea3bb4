from concurrent.futures import ThreadPoolExecutor

import pytest

from greenroom_agents.errors import BadAnswer, Outage
from greenroom_agents.remote import ModelServer
from greenroom_agents.remote.answers import Ready
from greenroom_agents.remote.dialect import Dialect
from greenroom_agents.remote.prices import priced, provider_at
from tests.support.other_model_servers import FakeGateway, FakeOllama, tokens_in


def connect(fake):
    return ModelServer(fake.api_key, fake.url, fake.model)


def ask(server, tokens=2):
    used = []
    assert server.ask("Say so.", "bee " * tokens, Ready, used.append).ready
    return used


def refusal(status, message, code=None):
    return status, {"error": {"code": code or status, "message": message}}


@pytest.mark.parametrize("tokens", [5000, 12000])
def test_ollama_reads_the_whole_of_a_long_prompt_without_thinking_and_for_nothing(tokens):
    with FakeOllama() as ollama:
        used = ask(connect(ollama), tokens)
    assert used[-1].input_tokens > tokens
    assert {each.cost_usd for each in used} == {0}
    assert ollama.requests[-1].body["think"] is False


def test_a_prompt_that_the_model_cannot_hold_goes_to_a_person():
    with FakeOllama() as ollama, pytest.raises(BadAnswer, match="too long"):
        ollama.longest_context = 4096
        ask(connect(ollama), 5000)


@pytest.mark.parametrize("cut_to", [2050, 4096])
def test_behind_a_proxy_the_answer_to_a_cut_prompt_is_not_used(cut_to):
    with FakeOllama() as ollama:
        ollama.own_api, ollama.cut_to = False, cut_to
        server = connect(ollama)
        ask(server)
        with pytest.raises(BadAnswer, match="OLLAMA_CONTEXT_LENGTH"):
            ask(server, 4200)
    assert ollama.requests[-1].body["reasoning_effort"] == "none"


def test_a_prompt_that_only_happens_to_have_a_round_count_is_answered():
    with FakeOllama() as ollama:
        server = connect(ollama)
        ask(server, 0)
        assert ask(server, 2048 - tokens_in(ollama.requests[-1].body))[0].input_tokens == 2048


def test_a_burst_reaches_ollama_one_call_at_a_time():
    with FakeOllama() as ollama, ThreadPoolExecutor(8) as pool:
        server = connect(ollama)
        list(pool.map(lambda _: ask(server), range(8)))
    assert ollama.most_at_once == 1


def test_llama_cpps_shared_context_filling_up_is_no_outage():
    full = refusal(500, "Context size has been exceeded.")
    with FakeGateway("gpt-oss-20b", timings={"prompt_n": 1}) as llama:
        server, llama.next_replies = connect(llama), [full]
        assert ask(server)[0].cost_usd == 0
        llama.next_replies = [full]
        with pytest.raises(BadAnswer, match="too long"):
            ask(server)


def test_the_price_is_what_the_server_reports_or_that_of_the_model_behind_the_name():
    with FakeGateway("acme/model-x", in_usage={"cost": 0.25}) as openrouter:
        assert ask(connect(openrouter))[0].cost_usd == 0.25
    with FakeGateway("triage-prod", model="gpt-6-luna") as azure:
        (usage,) = ask(connect(azure))
    assert usage.cost_usd == priced("gpt-6-luna", usage.input_tokens, usage.output_tokens).cost_usd > 0


@pytest.mark.parametrize(
    ("url", "model", "is_known"),
    [
        ("https://openrouter.ai/api/v1", "meta-llama/llama-3.3-70b-instruct", True),
        ("https://api.deepseek.com/v1", "deepseek-chat", True),
        ("http://gateway.example/v1", "openai/gpt-6-luna", True),
        ("http://gpu.example/v1", "deepseek-r1:8b", False),
        ("http://gpu.example/v1", "gpt-oss-120b", False),
    ],
)
def test_a_list_price_holds_only_where_that_seller_runs_the_model(url, model, is_known):
    assert (priced(model, 1000, 100, provider=provider_at(url)).cost_usd is not None) is is_known


def test_cached_input_costs_less():
    assert priced("gpt-6-luna", 1000, 0, cached_tokens=900).cost_usd < priced("gpt-6-luna", 1000, 0).cost_usd


def test_a_model_without_a_price_or_a_count_is_still_metered_and_the_check_names_its_cap():
    with FakeGateway("home-made", usage=None) as gateway:
        assert ask(connect(gateway), 1000)[0].input_tokens >= 1000
        assert "allows 500,000 tokens" in connect(gateway).check()


@pytest.mark.parametrize(
    "reply",
    [
        refusal(403, "The model requires moderation. Your input was flagged."),
        refusal(400, "Filtered.", "content_filter"),
    ],
)
def test_a_flagged_mail_goes_to_a_person_and_the_key_is_not_blamed(reply):
    with FakeGateway("acme/model-x") as gateway, pytest.raises(BadAnswer, match="content filter"):
        gateway.next_replies = [reply]
        ask(connect(gateway))


@pytest.mark.parametrize("in_the_choice", [False, True])
def test_an_error_that_comes_with_http_200_is_an_outage(in_the_choice):
    _, body = refusal(502, "Provider returned error")
    with FakeGateway("acme/model-x") as gateway, pytest.raises(Outage, match="HTTP 502"):
        gateway.next_replies = [(200, {"choices": [body]} if in_the_choice else body)]
        ask(connect(gateway))


def test_a_server_that_may_ignore_the_schema_gets_it_in_the_prompt():
    with FakeGateway("acme/model-x") as gateway:
        ask(connect(gateway))
    assert '"required": ["ready"]' in gateway.requests[0].instructions


def test_room_to_reason_is_given_up_for_a_mail_that_fits_without_it():
    with FakeGateway("qwen") as vllm:
        server = connect(vllm)
        vllm.next_replies = [refusal(400, "This model's maximum context length is 4096 tokens.")]
        ask(server)
        ask(server)
    assert [each.body["max_tokens"] for each in vllm.requests] == [1650, 150, 1650]


def test_openai_is_told_not_to_keep_the_mail():
    assert Dialect.likely_for("gpt-6-luna", "openai").options(Ready)["store"] is False
