"""Failures that several features raise or catch."""


class UserError(Exception):
    """Its message is one sentence that names the file or setting, the place and the fix."""


class Refused(Exception):
    """The mail server definitely did not take the mail."""

    def __init__(self, message: str, *, permanent: bool) -> None:
        super().__init__(message)
        self.permanent = permanent


class FieldError(UserError):
    """A form can show it beside that field."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field
