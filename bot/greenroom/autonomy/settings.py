"""How much evidence auto mode needs, and how many mistakes end it."""

from greenroom.settings.group import SettingsGroup, Share, setting


class AutonomySettings(SettingsGroup):
    max_wrong_rate: float = setting(0.05, "The limit on wrong ones among auto-declines.", ge=0.001, lt=1)
    max_lost_rate: float = setting(0.1, "The limit on auto-declined ones among good guests.", ge=0.001, lt=1)
    min_agreement: Share = setting(0.9, "The advice must match more than this share of your verdicts.")
    min_shadow_days: float = setting(7, "Days in shadow, counted from the first pitch.", ge=0, le=366)
    min_good_guests: int = setting(10, "How many good guests must have been seen.", ge=0)
