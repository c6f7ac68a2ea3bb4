"""Reading, editing and trying out the preferences, and the edits that overrides suggest."""

from greenroom.actions import preferences, show
from greenroom.actions.context import Context
from greenroom.slack.listeners.requests import Command, Listeners, Outcome, Press, Reply, Submission
from greenroom.slack.taps import TapKind
from greenroom.slack.views import trust as views
from greenroom.slack.views.blocks import Block, modal_saying
from greenroom.slack.views.dialogs import Dialog, preferences_dialog, typed_preferences
from greenroom.slack.views.show import guests_blocks, preferences_blocks, source_of

listeners = Listeners()

_VERSIONS_SHOWN = 6
_SAVED = "Saved. New pitches are judged by"
_REPLAYING = (
    "Stored pitches are being replayed. The answer will appear with the cards, and nothing is changed."
)


@listeners.subcommand("prefs [edit]", "your preferences and their history")
def _prefs(command: Command) -> Reply:
    if command.words.lower() == "edit":
        return _editor(command, "")
    in_force = preferences.in_force(command)
    return preferences_blocks(in_force, preferences.versions(command, _VERSIONS_SHOWN), command.policy.hours)


@listeners.button(TapKind.EDIT_PREFERENCES)
def _open_editor(press: Press) -> Outcome:
    return _editor(press, press.tap.choice)


@listeners.dialog(Dialog.PREFERENCES)
def _save(form: Submission) -> Block:
    saved = preferences.edit(form, typed_preferences(form.typed, form.about), based_on=form.about["based_on"])
    return modal_saying("Preferences", f"{_SAVED} {source_of(saved)}")


@listeners.subcommand("whatif", "see what an edit of your preferences would flip")
def _whatif(command: Command) -> Reply:
    return views.whatif_dialog(preferences.in_force(command))


@listeners.dialog(views.WHATIF_DIALOG)
def _replay(form: Submission) -> Block:
    preferences.request_replay(
        form, typed_preferences(form.typed, form.about), based_on=form.about["based_on"]
    )
    return modal_saying("Preferences", _REPLAYING)


@listeners.button(TapKind.WHATIF)
def _apply_replayed(press: Press) -> Outcome:
    return f"{_SAVED} {source_of(preferences.apply_replayed(press, int(press.tap.choice.partition(':')[2])))}"


@listeners.button(TapKind.SUGGESTION)
def _suggestion(press: Press) -> Outcome:
    step, _, number = press.tap.choice.partition(":")
    if step == views.Step.DISMISS:
        preferences.dismiss_suggestion(press, int(number))
        return None
    suggestion, in_force, edited = preferences.try_suggestion(press, int(number))
    if step == views.Step.REPLAY:
        preferences.request_replay(press, edited, based_on=in_force.id)
        return _REPLAYING
    return views.suggestion_dialog(suggestion, in_force.text, edited)


@listeners.dialog(views.SUGGESTION_DIALOG)
def _accept_suggestion(form: Submission) -> Block:
    saved = preferences.accept_suggestion(form, form.about["suggestion"], form.typed["line"])
    return modal_saying("Preferences", f"{_SAVED} {source_of(saved)}")


@listeners.subcommand("guests", "recent guests")
def _guests(command: Command) -> Reply:
    return guests_blocks(show.as_judged(command))


def _editor(context: Context, version_id: str) -> Block:
    in_force = preferences.in_force(context)
    shown = (preferences.version(context, int(version_id)) if version_id else None) or in_force
    return preferences_dialog(shown.text, in_force.id)
