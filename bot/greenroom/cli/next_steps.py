"""What a host at the terminal can do next with a case."""

from greenroom.cases.dossier import Dossier
from greenroom.domain.approval import Verdict
from greenroom.domain.lifecycle import DECIDABLE, State

_RESCUE = {"retry {}": "give it a card"}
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
    State.INVITED: {"schedule {} TIME": "set the recording", "cancel {}": "call it off"},
    State.BOOKED: {"schedule {} TIME": "move the recording", "cancel {}": "call it off"},
}


def next_steps(dossier: Dossier) -> list[tuple[str, str]]:
    """Each command, with what it is for."""
    case, steps = dossier.case, dict(_BESIDES_VERDICTS.get(dossier.case.state, {}))
    if case.state in DECIDABLE:
        for verdict, choice in dossier.choices.items():
            steps[f"decide {{}} {verdict}{' --text TEXT' if verdict is Verdict.ASK else ''}"] = choice.doing
    return [(f"greenroom {command.format(case.id)}", purpose) for command, purpose in steps.items()]
