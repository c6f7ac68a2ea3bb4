"""Which reactions mean something."""

from greenroom.domain.cases.approval import Verdict

SEEDED = {Verdict.APPROVE: "white_check_mark", Verdict.DECLINE: "x", Verdict.TAKEOVER: "thinking_face"}
_VERDICTS = {
    **dict.fromkeys(("white_check_mark", "heavy_check_mark", "ballot_box_with_check"), Verdict.APPROVE),
    **dict.fromkeys(("x", "heavy_multiplication_x", "negative_squared_cross_mark"), Verdict.DECLINE),
    "thinking_face": Verdict.TAKEOVER,
}
# A thumb could mean "good guest" or "good advice", and those can be opposites.
_THUMBS = ("+1", "thumbsup", "-1", "thumbsdown")


def verdict_of(emoji: str) -> Verdict | None:
    return _VERDICTS.get(emoji.partition("::")[0])


def is_a_thumb(emoji: str) -> bool:
    return emoji.partition("::")[0] in _THUMBS
