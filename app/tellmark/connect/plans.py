"""What a sync would change on the server, and what came of it."""

from dataclasses import dataclass, field

from tellmark.model.syncing import SyncedFile
from tellmark.text import counted


@dataclass(frozen=True)
class Change:
    file: SyncedFile
    manuscript: str
    round: int
    title: str
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Plan:
    """Nothing on the server has changed yet."""

    changes: list[Change]
    notices: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Outcome:
    done: list[Change]
    failures: list[str]
    interrupted: bool = False
    restored: bool = False

    @property
    def sentence(self) -> str:
        if not self.done:
            return "" if self.failures else "No file on the server was changed."
        if self.restored:
            return f"{counted(len(self.done), 'original')} put back."
        return (
            f"{counted(len(self.done), 'copy', 'copies')} uploaded, downloaded again and audited."
        )


def about(submission: str, sentence: object) -> str:
    return f"Submission {submission}: {sentence}"
