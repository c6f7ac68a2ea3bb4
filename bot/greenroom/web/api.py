"""The routes behind GREENROOM_API_TOKEN. None of them approves or sends anything."""

import hmac
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer

from greenroom.actions import inbox, judging
from greenroom.actions.context import Context
from greenroom.domain.mail import MAX_MAIL_BYTES, Incoming
from greenroom.judging.budget import Judges
from greenroom.web.bodies import SMALL_BODY_BYTES, encoded_form, json_object, multipart_form, read_body
from greenroom.web.shapes import Judgement, Pitch, Progress, Received
from greenroom_agents.contracts import Extraction, Scores

_FORM = "application/x-www-form-urlencoded"
_FIELDS = {
    "schema": {"type": "object", "example": {"from": "Jo <jo@example.com>", "subject": "Hi", "body": "…"}}
}
_INBOUND_BODY = {
    "content": {"message/rfc822": {"schema": {"type": "string"}}, "application/json": _FIELDS, _FORM: _FIELDS}
}


@dataclass(frozen=True)
class Api:
    token: str
    context: Context
    judges: Callable[[], Judges]

    def router(self) -> APIRouter:
        router = APIRouter(
            route_class=guarded(self.token), dependencies=[Depends(HTTPBearer(auto_error=False))]
        )
        router.post("/inbound", status_code=202, openapi_extra={"requestBody": _INBOUND_BODY})(self.inbound)
        router.post("/extract")(self.extract)
        router.post("/score")(self.score)
        router.post("/decide")(self.decide)
        return router

    async def inbound(self, request: Request) -> Received:
        """Stores a mail for triage: raw, or as the fields of a form. It is on disk before this answers."""
        content_type = request.headers.get("content-type", "")
        return await run_in_threadpool(self._store, await request.body(), content_type)

    def extract(self, pitch: Pitch) -> Extraction:
        """Who the guest is, and what they would talk about."""
        return judging.extract(self.context, self.judges(), pitch)

    def score(self, progress: Progress) -> Scores:
        """How the pitch compares with the show's preferences and recent guests."""
        return judging.score(self.context, self.judges(), progress.text, progress.extraction)

    def decide(self, progress: Progress) -> Judgement:
        """The advice, a draft, and the route that Greenroom would take. No case is stored, and nothing is sent."""
        assessment, draft = judging.advise(
            self.context, self.judges(), progress.text, progress.extraction, progress.scores
        )
        return Judgement(
            reasoning=assessment.decision.reasoning,
            recommendation=assessment.advice.recommendation,
            confidence=assessment.advice.confidence,
            draft_reply=draft,
            route=assessment.routing.route,
            rules=assessment.routing.rules,
        )

    def _store(self, body: bytes, content_type: str) -> Received:
        incoming = self._read(body, content_type)
        stored = inbox.store(self.context, incoming)
        if incoming.refusal:
            raise HTTPException(422, f"Kept as case {stored.case_id}, but refused: {incoming.refusal}")
        return Received(id=stored.case_id, duplicate=not stored.is_new)

    def _read(self, body: bytes, declared: str) -> Incoming:
        reader, content_type = self.context.ports.reader, declared.partition(";")[0].strip().lower()
        if not body.strip():
            raise HTTPException(422, "The body is empty.")
        if content_type == "multipart/form-data":
            return reader.read_fields(multipart_form(body, declared), "HTTP")
        # curl calls everything a form unless told otherwise, so the content has the last word.
        if content_type.endswith("json") or body.lstrip()[:1] in b"{[":
            return reader.read_fields(json_object(body), "HTTP")
        if content_type == _FORM and b"\n" not in body.strip():
            return reader.read_fields(encoded_form(body), "HTTP")
        return reader.read(body, "HTTP")


def guarded(token: str) -> type[APIRoute]:
    class Guarded(APIRoute):
        """FastAPI reads the whole body before it runs dependencies, so token and size are checked here."""

        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            handle = super().get_route_handler()
            limit = MAX_MAIL_BYTES if self.path == "/inbound" else SMALL_BODY_BYTES

            async def guard(request: Request) -> Response:
                scheme, _, given = request.headers.get("authorization", "").partition(" ")
                if scheme.lower() != "bearer" or not hmac.compare_digest(
                    given.strip().encode(), token.encode()
                ):
                    problem = "Send GREENROOM_API_TOKEN in the header Authorization: Bearer …"
                    raise HTTPException(401, problem, {"WWW-Authenticate": "Bearer"})
                body = await read_body(request, limit)

                async def replay() -> dict[str, Any]:
                    return {"type": "http.request", "body": body}

                try:
                    return await handle(Request(request.scope, replay))
                except RequestValidationError as invalid:
                    problems = [
                        f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in invalid.errors()
                    ]
                    raise HTTPException(422, "; ".join(problems[:5])) from invalid

            return guard

    return Guarded
