"""The reference says what the code offers. A failure gives the rows to add."""

from collections import Counter

import pytest
from typer.main import get_command

from greenroom.cli.commands import app
from greenroom.slack.listeners.dispatch import LISTENERS
from greenroom_agents.remote.server import DEFAULT_MODEL
from tests.docs.pages import DOCS, rows_under
from tests.frozen.interface import choices_in
from tests.support.settings import all_settings

# A longer list of choices would swamp the row, so the page gives it in a sentence.
_CHOICES_IN_A_ROW = 3


def commands(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


def choices_of(parameter):
    return [str(each) for each in choices_in(parameter.type_descriptor.annotation)]


def usage_of(parameter):
    choices = choices_of(parameter)
    spelled = "|".join(choices) if len(choices) <= _CHOICES_IN_A_ROW else ""
    words = (parameter.metavar or spelled or parameter.name.upper()) + "..." * (parameter.nargs == -1)
    if getattr(parameter, "is_flag", False):
        # A flag that is on by default is shown by the way to turn it off.
        words = "|".join(([] if parameter.default else parameter.opts) + parameter.secondary_opts)
    else:
        if parameter.param_type_name == "option":
            words = f"{'|'.join(parameter.opts)} {words}"
        if parameter.default is not None:
            words += f"={parameter.default}"
    return (words if parameter.required else f"[{words}]") + ("..." if parameter.multiple else "")


def check(page, documented, rows):
    """`rows` has a row to paste for each entry that the code offers."""
    counts = Counter(documented)
    steps = [
        *(f"add:    {row}" for entry, row in rows.items() if entry not in counts),
        *(f"remove: {entry}" for entry, count in counts.items() if entry not in rows or count > 1),
    ]
    if steps:
        pytest.fail("\n".join([f"In docs/{page}:", *steps]), pytrace=False)


def test_every_command_is_listed_with_its_arguments_flags_and_defaults():
    rows = {}
    for name, command in commands(get_command(app)):
        usage = " ".join([name, *map(usage_of, command.params)])
        escaped = usage.replace("|", "\\|")
        rows[usage] = f"| `{escaped}` | {command.help.splitlines()[0]} |"

    documented = [usage for first, _ in rows_under(DOCS / "commands.md", "Command") for usage in first]

    check("commands.md", documented, rows)


def test_every_choice_that_a_row_leaves_out_is_named_on_the_page():
    page = (DOCS / "commands.md").read_text(encoding="utf-8")

    missing = [
        f"`{choice}` of {name}"
        for name, command in commands(get_command(app))
        for choices in map(choices_of, command.params)
        for choice in choices
        if len(choices) > _CHOICES_IN_A_ROW and f"`{choice}`" not in page
    ]

    assert not missing, f"Name in docs/commands.md: {', '.join(missing)}"


def test_every_slack_subcommand_is_listed():
    table = rows_under(DOCS / "slack.md", "Subcommand")

    documented = {usage.split()[0] for first, _ in table for usage in first}

    check("slack.md", documented, {name: f"| `{name}` | what it does |" for name in LISTENERS.subcommands})


def test_every_setting_is_listed_with_its_default():
    rows = {}
    for setting in all_settings():
        # The agents hold this default, since their import is too slow for every command.
        default = DEFAULT_MODEL if setting.name == "GREENROOM_MODEL" else setting.default
        rows[f"{setting.name}={default}"] = (
            f"| `{setting.name}` | {default and f'`{default}`'} | {setting.description} |"
        )

    documented = [
        f"{name}={defaults[at] if at < len(defaults) else ''}"
        for names, defaults, _ in rows_under(DOCS / "settings.md", "Setting")
        for at, name in enumerate(names)
    ]

    check("settings.md", documented, rows)
