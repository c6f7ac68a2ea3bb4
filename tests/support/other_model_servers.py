"""Stand-ins for the servers that call themselves compatible, each with the ways in which it is not."""

import json
import time
from contextlib import contextmanager

from tests.support.fake_openai import FakeOpenAI, Request

_OLLAMA_TOO_LONG = "the prompt is longer than the context length currently available to the model"


def tokens_in(body):
    return sum(len(each["content"]) for each in body["messages"]) // 4


class _Lenient(FakeOpenAI):
    def __init__(self, model):
        super().__init__()
        self.models, self.unsupported = {model: None}, set()
        self.model = model


class FakeOllama(_Lenient):
    """Its compatible API cuts a prompt that does not fit to half the context, and answers 200 all the same."""

    def __init__(self, model="deepseek-r1:8b"):
        super().__init__(model)
        self.context, self.longest_context = 4096, 131072
        self.own_api = True
        self.cut_to = 2050
        """Older versions cut to the whole context."""
        self.most_at_once, self._running = 0, 0

    def reply(self, path, authorization, body):
        if path == "/api/chat" and self.own_api:
            with self._counted():
                return self._own_chat(body)
        status, said = super().reply(path, authorization, body)
        if status == 200 and "choices" in said:
            read = tokens_in(body)
            said["usage"]["prompt_tokens"] = read if read < self.context else self.cut_to
            said["system_fingerprint"] = "fp_ollama"
            if read >= self.context:
                said["choices"][0]["message"]["content"] = json.dumps({"ready": False})
        return status, said

    def _own_chat(self, body):
        assert body["stream"] is False, "it streams unless it is told not to"
        context = min(body["options"].get("num_ctx", self.context), self.longest_context)
        if tokens_in(body) >= context:
            assert body.get("truncate") is False, "it cuts unless it is told not to"
            return 400, {"error": _OLLAMA_TOO_LONG}
        _, said = super().reply("/v1/chat/completions", f"Bearer {self.api_key}", body)
        counts = {"prompt_eval_count": tokens_in(body), "eval_count": said["usage"]["completion_tokens"]}
        return 200, {"message": said["choices"][0]["message"], "done": True, "done_reason": "stop", **counts}

    @contextmanager
    def _counted(self):
        with self._lock:
            self._running += 1
            self.most_at_once = max(self.most_at_once, self._running)
        time.sleep(0.01)  # Long enough for calls that are made together to meet.
        yield
        with self._lock:
            self._running -= 1


class FakeGateway(_Lenient):
    """`changes` go into every answer, as OpenRouter's cost or Azure's name for a model do."""

    def __init__(self, model, /, in_usage=None, **changes):
        super().__init__(model)
        self._usage, self._changes = in_usage or {}, changes
        self.next_replies = []

    def _chat(self, request: Request):
        if self.next_replies:
            return self.next_replies.pop(0)
        status, said = super()._chat(request)
        return status, said | {"usage": said["usage"] | self._usage} | self._changes
