"""What a host at the terminal can do next with a case."""

from greenroom.cases.presenting.dossier import Dossier
from greenroom.domain.cases.approval import Question, Verdict
from greenroom.domain.cases.lifecycle import DECIDABLE, IN_DOUBT, State
from greenroom_agents.contracts import Kind

_RESCUE = {"retry {}": "give it a card"}
_SCHEDULING = {"schedule {} TIME": "set the recording", "cancel {}": "call it off"}
_BESIDES_VERDICTS = {
    State.HELD: _RESCUE,
    State.WAITLISTED: _RESCUE,
    State.IGNORED: {"retry {}": "have it judged as a pitch"},
    State.PASSED_ON: {"retry {}": "have it judged as a pitch"},
    State.REFUSED: {"retry {}": "try to read it again"},
    State.QUARANTINED: {"retry {}": "try the failed step again"},
    State.UNCONFIRMED: {
        "decide {} was-sent": "say that the reply is in your Sent folder",
        "retry {}": "be asked again, if it is not",
        "decide {} takeover": "take over",
    },
    State.INVITED: _SCHEDULING,
    State.BOOKED: {"schedule {} TIME": "move the recording", "cancel {}": "call it off"},
}


def next_steps(dossier: Dossier) -> list[tuple[str, str]]:
    """Each command, with what it is for."""
    case, steps = dossier.case, dict(_BESIDES_VERDICTS.get(dossier.case.state, {}))
    for person in dossier.cast.proposed if case.state not in IN_DOUBT else ():
        steps[f"decide {{}} accept --to {person.address}"] = (
            "send replies there from now on, and give them a say"
        )
    if case.state in DECIDABLE:
        for verdict, choice in dossier.choices.items():
            steps[f"decide {{}} {verdict}{' --text TEXT' if verdict is Verdict.ASK else ''}"] = choice.doing
        if (
            case.question is Question.REFUND
            and case.validation
            and (refund := case.validation.possible_refund)
        ):
            steps["refund {}"] = f"have approve refund {refund.spelled}"
        if case.question is Question.REFUND and case.validation and case.validation.may_cancel:
            keep = {"subscription {} keep": "answer without cancelling their subscription"}
            cancel = {"subscription {} cancel": "have the answer cancel their subscription too"}
            steps |= keep if case.validation.cancels else cancel
        if dossier.may_be_about_the_time:
            steps |= _SCHEDULING | {"schedule {}": "offer other times"}
        for mail_id in dossier.asides:
            steps[f"split {{}} --mail {mail_id}"] = "give that mail a case of its own"
        if case.question is Question.REPLY and case.stage is State.DECLINED and case.kind is Kind.PITCH:
            steps["resort {} pitch"] = "have the pitch judged again"
    return [
        (f"greenroom {command.replace('{}', str(case.id), 1)}", purpose) for command, purpose in steps.items()
    ]
