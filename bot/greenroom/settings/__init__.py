"""Settings, from the environment and from .env in the show's folder."""

from greenroom.settings.core import Settings
from greenroom.settings.loading import NAMES, check_setting, home_folder, load_settings

__all__ = ["NAMES", "Settings", "check_setting", "home_folder", "load_settings"]
