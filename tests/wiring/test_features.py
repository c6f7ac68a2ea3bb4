"""What the features declare is registered, and is used."""

import re
from collections import Counter

from greenroom.autonomy.settings import AutonomySettings
from greenroom.settings.group import SettingsGroup
from greenroom.wiring.features import FEATURES, Settings
from greenroom.wiring.settings import build_policy
from tests.support.settings import all_settings
from tests.support.shared import ROOT


def declared(base):
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "bot/greenroom").rglob("*.py"))
    return set(re.findall(rf"^class (\w+)\({base}\)", source, re.MULTILINE))


def test_every_kind_of_task_is_registered_under_a_name_of_its_own():
    assert {type(kind).__name__ for kind in FEATURES.task_kinds} == declared("TaskKind")
    assert max(Counter(FEATURES.task_kinds).values()) == 1


def test_every_group_of_settings_is_registered_and_no_two_share_a_name():
    assert {group.__name__ for group in Settings.__bases__} == declared(SettingsGroup.__name__)
    assert len({each.name for each in all_settings()}) == len(all_settings()) == len(Settings.model_fields)


def test_every_setting_is_described_and_its_listed_default_can_be_typed():
    assert all(each.description for each in all_settings())
    assert Settings(**{each.name: each.default for each in all_settings() if each.default}) == Settings()


def test_a_feature_reads_its_own_settings_and_no_others():
    policy = build_policy(Settings(GREENROOM_MIN_GOOD_GUESTS="4", GREENROOM_API_TOKEN="secret"))

    assert policy.of(AutonomySettings) == AutonomySettings(min_good_guests=4)
