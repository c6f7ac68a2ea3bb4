"""Where the web server listens."""

from pydantic import SecretStr

from greenroom.settings.group import SettingsGroup, setting


class WebSettings(SettingsGroup):
    port: int | None = setting(None, "Without it, no server runs.", "PORT", ge=1, le=65535)
    bind: str = setting("0.0.0.0", "The address to listen on.")
    api_token: SecretStr | None = setting(None, "The bearer token. Without it, the API and metrics are off.")
