"""How a call to a submission system can fail."""

from tellmark.errors import TellmarkError


class Refused(TellmarkError):
    """The server will not do this one thing. The sync goes on with the next."""


class Interrupted(TellmarkError):
    """Nothing more can be done for now. The next sync resumes."""


class FileChanged(Refused):
    def __init__(self) -> None:
        super().__init__("It has changed on the server, so it was left alone; sync again.")
