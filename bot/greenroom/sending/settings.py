"""How long replies wait, and how many may leave."""

from greenroom.domain.policy import Caps
from greenroom.settings.group import Count, Seconds, SettingsGroup, setting


class SendingSettings(SettingsGroup):
    undo_seconds: Seconds = setting(60, "How long a verdict waits.")
    decline_hold_seconds: Seconds = setting(14400, "How long an auto-decline waits, in waking hours.")
    replies_per_hour: Count = setting(Caps.per_hour, "The cap on replies of all kinds.")
    replies_per_sender: Count = setting(Caps.per_sender_per_day, "Automatic ones to a sender in 24 hours.")
    replies_per_domain: Count = setting(Caps.per_domain_per_day, "Automatic ones to a domain in 24 hours.")
