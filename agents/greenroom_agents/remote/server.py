"""One question to a language model, and one validated answer. The caller does the retrying."""

import re
import threading
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import openai
from openai.types.chat import ChatCompletion
from pydantic import ValidationError

from greenroom_agents.contracts import Usage
from greenroom_agents.costs import UNPRICED_TOKENS_PER_USD
from greenroom_agents.errors import BadAnswer, Outage
from greenroom_agents.ports import Meter
from greenroom_agents.remote import cutting, trouble
from greenroom_agents.remote.answers import ModelAnswer, Ready
from greenroom_agents.remote.dialect import Dialect
from greenroom_agents.remote.ollama import NotReachable, Ollama
from greenroom_agents.remote.prices import priced, provider_at
from greenroom_agents.remote.replies import Reply, Software

DEFAULT_MODEL = "gpt-6-luna"
TIMEOUT_SECONDS = 90.0

_WEB_ADDRESS = re.compile(r"https?://([^@/\s]+@)?([\w.-]+|\[[\da-fA-F:]+\])(:\d+)?(/\S*)?")

AnswerT = TypeVar("AnswerT", bound=ModelAnswer)


class ModelServer:
    def __init__(
        self, api_key: str, base_url: str | None, model: str | None, *, timeout: float = TIMEOUT_SECONDS
    ) -> None:
        self.model = model or DEFAULT_MODEL
        # The SDK insists on a key, though a server on your own machine may want none.
        self._api_key = api_key.strip() or "none"
        self._base_url = base_url or None
        self._timeout = timeout
        self.provider = provider_at(self._base_url) if self._base_url else "openai"
        self._dialect = Dialect.likely_for(self.model, self.provider)
        # These are learnt from the server's replies.
        self._software: Software | None = None
        self._ollama: Ollama | None = None
        self._takes_turns = False
        self._turn, self._learning = threading.Lock(), threading.Lock()

    @cached_property
    def client(self) -> openai.OpenAI:
        if not (self._api_key.isascii() and self._api_key.isprintable()):
            raise Outage("model", "OPENAI_API_KEY holds characters that no key has: paste it again.")
        if self._base_url and not _WEB_ADDRESS.fullmatch(self._base_url):
            raise Outage("model", "OPENAI_BASE_URL is not a web address: write it like https://host/v1.")
        timeout = openai.Timeout(self._timeout, connect=min(10, self._timeout))
        return openai.OpenAI(api_key=self._api_key, base_url=self._base_url, max_retries=0, timeout=timeout)

    @property
    def host(self) -> str:
        return self.client.base_url.host

    def check(self) -> str:
        """Asks a tiny real question, since a list of models says nothing of quota or structured output."""
        used: list[Usage] = []
        try:
            self.ask('Answer with the JSON object {"ready": true}.', "Ready?", Ready, used.append)
        except BadAnswer as error:
            raise Outage(
                "model", f"{error} Set GREENROOM_MODEL to a model that can answer in JSON."
            ) from error
        line = f"{self.model} answers at {self.host}"
        if shutdown := self._shutdown_date():
            line += f", but shuts down on {shutdown}: set GREENROOM_MODEL to a newer model before then"
        if used[-1].cost_usd is None:
            allowed = f"{UNPRICED_TOKENS_PER_USD:,} tokens"
            line += f". Its price is unknown, so each dollar of GREENROOM_DAILY_BUDGET_USD allows {allowed}"
        return f"{line}."

    def ask(self, instructions: str, material: str, answer: type[AnswerT], meter: Meter) -> AnswerT:
        material = material.encode(errors="replace").decode()
        reply = self._reply(instructions, material, answer, meter)
        if self.provider is None and cutting.may_be_cut(instructions + material, reply):
            padded = self._reply(instructions + cutting.PADDING, material, answer, meter)
            if cutting.was_cut(reply, padded):
                raise BadAnswer(
                    f"{self.host} read only {reply.input_tokens:,} tokens of the prompt: give {self.model} a "
                    "context of 16,384 tokens (for Ollama, with OLLAMA_CONTEXT_LENGTH)."
                )
        return self._parse(reply, answer)

    def _reply(self, instructions: str, material: str, answer: type[ModelAnswer], meter: Meter) -> Reply:
        ollama, in_turn = self._ollama, self._takes_turns
        try:
            with self._turn if in_turn else nullcontext():
                reply = self._complete(ollama, instructions, material, answer)
        except NotReachable:
            self._ollama, self._dialect = None, replace(self._dialect, reasoning_off=True)
            return self._reply(instructions, material, answer, meter)
        except (openai.OpenAIError, ValueError) as error:
            # llama.cpp's slots share one context, and all fail when it is full.
            if (
                isinstance(error, openai.APIStatusError)
                and error.status_code == 500
                and trouble.too_long(error)
            ):
                self._takes_turns = True
            if self._takes_turns and not in_turn:
                return self._reply(instructions, material, answer, meter)
            raise self._failure(error) from None
        self._learn_from(reply)
        meter(self._usage_of(reply, instructions + material))
        if self._ollama and not ollama:
            # This reply came through the API that cuts prompts.
            return self._reply(instructions, material, answer, meter)
        return reply

    def _learn_from(self, reply: Reply) -> None:
        with self._learning:
            if self._software is None and reply.software and self.provider is None:
                if reply.software is Software.OLLAMA:
                    self._ollama = Ollama(self.client, self.model)
                self._software = reply.software
                # One machine answers one call at a time, and those in its queue would run out of time.
                self._takes_turns = self._runs_on_own_machine

    @property
    def _runs_on_own_machine(self) -> bool:
        return self._software is not None and self.host != "ollama.com" and not self.model.endswith("cloud")

    def _usage_of(self, reply: Reply, prompt: str) -> Usage:
        """Tokens that the server did not count are estimated, so that the daily cap still holds."""
        read = reply.input_tokens or len(prompt) // 4
        written = reply.output_tokens or len(reply.text or "") // 4
        usage = priced(
            self.model,
            read,
            written,
            provider=self.provider,
            answered_as=reply.model,
            cached_tokens=reply.cached_tokens,
        )
        known = 0.0 if self._runs_on_own_machine else reply.cost_usd
        return usage if known is None else usage.model_copy(update={"cost_usd": known})

    def _complete(
        self, ollama: Ollama | None, instructions: str, material: str, answer: type[ModelAnswer]
    ) -> Reply:
        if ollama:
            return ollama.complete(instructions + self._dialect.hint(answer), material, answer)
        first = dialect = self._dialect
        refused = set()
        while True:
            try:
                reply = self._complete_in(dialect, instructions, material, answer)
            except openai.APIStatusError as error:
                if not trouble.blames_the_request(error) or trouble.flagged(error):
                    raise
                refused.add(dialect)
                if trouble.too_long(error):
                    # vLLM counts the longest answer that we allow against the context.
                    simpler = None if dialect.reasoning_off else replace(dialect, room_to_reason=0)
                else:
                    simpler = dialect.without(trouble.complaint(error))
                if simpler is None or simpler in refused:
                    raise
                dialect = simpler
            else:
                if dialect != first:
                    self._dialect = replace(dialect, room_to_reason=first.room_to_reason)
                return reply

    def _complete_in(
        self, dialect: Dialect, instructions: str, material: str, answer: type[ModelAnswer]
    ) -> Reply:
        response = self.client.chat.completions.with_raw_response.create(
            model=self.model,
            messages=[
                {"role": "system", "content": instructions + dialect.hint(answer)},
                {"role": "user", "content": material},
            ],
            **dialect.options(answer),
        )
        completion = response.parse()
        if isinstance(completion, ChatCompletion):
            if error := trouble.inside_an_answer(completion, response.http_response):
                raise error
            if isinstance(completion.choices, list):
                return Reply.of(completion)
        raise trouble.not_an_api("model", self.host)

    def _failure(self, error: Exception) -> Exception:
        if isinstance(error, openai.APIStatusError):
            is_the_request = trouble.blames_the_request(error)
            if trouble.flagged(error):
                return BadAnswer(f"The content filter of {self.host} refused this mail.")
            if trouble.too_long(error) and (is_the_request or error.status_code == 500):
                return BadAnswer(f"The mail and the preferences are too long for {self.model}.")
            if is_the_request:
                return BadAnswer(f"{self.host} rejected the request (HTTP {error.status_code}).")
        return trouble.outage("model", error, host=self.host, model=self.model)

    def _parse(self, reply: Reply, answer: type[AnswerT]) -> AnswerT:
        if reply.text is None:
            raise BadAnswer(f"{self.model} gave no answer.")
        if reply.finish_reason == "length":
            raise BadAnswer(f"The answer of {self.model} was cut off.")
        if reply.finish_reason == "content_filter" or reply.refused:
            raise BadAnswer(f"{self.model} refused to answer.")
        # Without a schema to hold them, models think aloud or wrap the object in a code fence.
        text = reply.text.rpartition("</think>")[2]
        try:
            return answer.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
        except ValidationError as error:
            self._dialect = replace(self._dialect, trusts_schemas=False)
            field = ".".join(map(str, error.errors()[0]["loc"])) or "not a JSON object"
            raise BadAnswer(f"The answer of {self.model} is invalid ({field}).") from None

    def _shutdown_date(self) -> str | None:
        try:
            date = getattr(self.client.models.retrieve(self.model), "shutdown_date", None)
        except (openai.OpenAIError, ValueError):
            return None  # Many servers lack this endpoint, and a restricted key may not read it.
        return str(date) if date else None
