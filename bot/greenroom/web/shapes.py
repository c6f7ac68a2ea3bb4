"""What the API takes and returns."""

from typing import Any, Self

from pydantic import BaseModel, model_validator

from greenroom.domain.routing import Route
from greenroom_agents.contracts import Extraction, PitchInput, Recommendation, Scores


class Pitch(PitchInput):
    """Only `pitch_text` is required."""

    guest_email: str = ""
    sender_domain: str = ""


class Progress(BaseModel):
    """The results so far, nested or merged into one flat object. Steps that are missing are run."""

    pitch: Pitch | None = None
    extraction: Extraction | None = None
    scores: Scores | None = None

    @model_validator(mode="before")
    @classmethod
    def _nest(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        telltales = {"pitch": "pitch_text", "extraction": "topics_pitched", "scores": "topic_overlap_score"}
        return {part: given for part, field in telltales.items() if field in given} | given

    @model_validator(mode="after")
    def _has_a_start(self) -> Self:
        if self.pitch is None and self.extraction is None:
            raise ValueError("give pitch_text, or the result of /extract")
        return self

    @property
    def text(self) -> Pitch:
        if self.pitch:
            return self.pitch
        found = self.extraction
        assert found is not None
        return Pitch(
            pitch_text="\n".join([found.guest_name or "", *found.claimed_expertise, *found.topics_pitched])
        )


class Judgement(BaseModel):
    reasoning: str
    recommendation: Recommendation
    confidence: float
    draft_reply: str
    route: Route
    rules: tuple[str, ...]


class Received(BaseModel):
    id: int
    duplicate: bool


class Health(BaseModel):
    status: str
