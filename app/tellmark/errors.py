"""The errors that users see."""


class TellmarkError(Exception):
    """Its message is one sentence for the user: what is wrong, with which file, and the cure."""


class Cancelled(TellmarkError):
    """Raised by a progress callback to stop the work that called it."""

    def __init__(self, message: str = "Cancelled; what was already finished is kept.") -> None:
        super().__init__(message)
