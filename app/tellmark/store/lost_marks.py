"""What a restored campaign knows of the marks that were drawn after its backup."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

from tellmark.model.secret import Label
from tellmark.store.campaign import Campaign
from tellmark.store.secret import keyed_hash
from tellmark.text import now

_DAYS_OF_REDRAWING = 30
"""For so long after a loss that nothing witnessed, any mark that is drawn may be a lost one."""


def label_tokens(campaign: Campaign, after: int = 0) -> Iterator[bytes]:
    """Of the marks that are still lost, and of the stored ones with a higher id."""
    seed, db = campaign._recall("seed"), campaign._db
    yield from (token for (token,) in db.execute("SELECT token FROM lost_marks"))
    query = "SELECT label FROM marks WHERE id > ? AND label IS NOT NULL AND NOT presumed"
    yield from (keyed_hash(seed, label) for (label,) in db.execute(query, (after,)))


def add_lost_tokens(campaign: Campaign, tokens: Iterable[bytes]) -> None:
    """Those of stored marks are left out."""
    lost = set(tokens).difference(label_tokens(campaign))
    campaign._db.executemany("INSERT INTO lost_marks VALUES (?)", zip(lost))


def note_lost_marks(campaign: Campaign, *, unknown: bool) -> None:
    """`unknown`: nothing says which marks were drawn, so any label may have been."""
    if campaign._recall("restored at mark") is None:
        campaign._remember("restored at mark", campaign._last_id("marks"))
    if unknown:
        campaign._remember("unknown marks lost", now())


class LostMarks:
    """It keeps what it has looked up, so use one for one transaction."""

    def __init__(self, campaign: Campaign) -> None:
        self._seed, self._restored_at = (
            campaign._recall("seed"),
            campaign._recall("restored at mark"),
        )
        self._tokens = {token for (token,) in campaign._db.execute("SELECT token FROM lost_marks")}
        self._unknown_since = campaign._recall("unknown marks lost", "")
        self.are_unknown = bool(self._unknown_since)

    def __bool__(self) -> bool:
        return self.are_unknown or bool(self._tokens)

    def __contains__(self, label: Label) -> bool:
        return bool(self._tokens) and keyed_hash(self._seed, label.text) in self._tokens

    def since(self, label: Label) -> int | None:
        """For a mark that may be a lost one, the newest mark at the time of the restore."""
        lately = datetime.now(UTC) - timedelta(days=_DAYS_OF_REDRAWING)
        if label in self or self._unknown_since > lately.strftime("%Y-%m-%d"):
            return int(self._restored_at or 0)
        return None
