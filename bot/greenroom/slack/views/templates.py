"""The host's invitation and decline, and the dialog that edits one."""

import json
from collections.abc import Iterable

from greenroom.domain.replies.templates import BRACKETS, MAX_TEMPLATE, PLACEHOLDERS
from greenroom.learning.templates import ABOUT_AN_OFFER, ShownTemplate
from greenroom.slack.taps import Tap
from greenroom.slack.views.blocks import (
    Block,
    Message,
    actions,
    button,
    context,
    formatted,
    header,
    literal,
    modal,
    plain,
    section,
)
from greenroom.slack.views.dialogs import text_field

EDIT, RESET, ACCEPT = "edit-template", "reset-template", "accept-template"
DIALOG = "template"
_LEGEND = "; ".join(f"{{{name}}}: {meaning}" for name, meaning in PLACEHOLDERS.items()) + f". {BRACKETS}"


def templates_message(templates: Iterable[ShownTemplate]) -> Message:
    blocks = [header("Your invitation and decline")]
    for each in templates:
        buttons = [button(f"Edit the {each.which}", Tap(EDIT, each.which))]
        if each.is_saved:
            lost = f"The {each.which} that you saved will be lost."
            buttons.append(button("Reset", Tap(RESET, each.which), confirm=lost))
        title = section(formatted(f"*{each.which.capitalize()}*, {each.source}"))
        blocks += [title, *literal(each.text), actions(*buttons)]
        if each.offered:
            blocks += [
                section(formatted(f"*On offer as your {each.which}.* {ABOUT_AN_OFFER}")),
                *literal(each.offered),
                actions(button(f"Accept this {each.which}", Tap(ACCEPT, each.offer_code))),
            ]
    again = "`/greenroom templates` shows these again."
    return Message("Your invitation and decline", [*blocks, context(plain(_LEGEND), formatted(again))])


def template_dialog(template: ShownTemplate) -> Block:
    field = text_field("text", f"Up to {MAX_TEMPLATE} characters", template.text, multiline=True)
    return modal(
        f"Your {template.which}",
        [field, context(plain(_LEGEND))],
        callback_id=DIALOG,
        submit=plain("Save"),
        close=plain("Cancel"),
        private_metadata=json.dumps({"which": template.which, "based_on": template.version}),
    )
