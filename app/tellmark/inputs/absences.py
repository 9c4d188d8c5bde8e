"""What a sheet says of a request that did not end in a review."""

import re
from collections.abc import Callable
from functools import lru_cache

from tellmark.inputs.formats.cells import Row, cell_text, is_yes
from tellmark.model.statuses import Gap

Absence = Callable[[Row], Gap | None]
"""Why a row holds no finished review, if it does not."""
NOT_ASSIGNED = (Gap.DECLINED, Gap.CANCELLED)

_LONGEST_STATUS = 150
_STATUS_HEADER = re.compile(
    r"(current)?(review|reviewer|referee)?(assignment|invitation|invite|request)?(status|state)"
    r"|(reviewer|referee|(reviewer|referee)?(invitation|invite))(response|reply|answer)"
)
_TAKEN_ON = re.compile(r"\W*(agreed|accepted|complete|submitted|received|not (declin|cancel))")
_WORDS = {
    Gap.DECLINED: r"declin|unavailable|not available|unable|refus|recus|abgelehnt|rechaz"
    r"|turned down|invit\w+ rejected|rejected invit",
    Gap.CANCELLED: r"cancel|un-?invit|un-?assign|terminat|withdrawn|revoked|removed|replaced",
    Gap.UNFINISHED: r"\bdraft|incomplete|unfinished|not submitted",
}
_DATE = re.compile(r"\d[-/. ]\w+[-/. ]\d|\d\w{0,2}, \d{4}|[A-Za-z]{3}\.? +\d\d? \d{4}")
_TICK_HEADER = re.compile(
    r"(date|reviewer|is)*(?P<word>declined|cancell?ed|uninvited|unassigned|terminated|unavailable"
    r"|draft|incomplete|unfinished)(toreview|date|on|at)?"
)


@lru_cache(1024)
def gap_in_status(status: str) -> Gap | None:
    """For "Auto-Declined", "Declined - too busy" and the like."""
    status = status[:_LONGEST_STATUS].casefold().replace("_", " ")
    if _TAKEN_ON.match(status) and not re.search(r"then|later|but|>|→", status):
        return None
    return next((gap for gap, words in _WORDS.items() if re.search(words, status)), None)


def tells_of_absence(key: str) -> bool:
    return bool(_STATUS_HEADER.fullmatch(key) or _TICK_HEADER.fullmatch(key))


def absence_in(keys: tuple[str, ...], status: int | None = None) -> Absence | None:
    """By one reviewer's own `status` column, or else by those of the whole row."""
    statuses = [index for index, key in enumerate(keys) if _STATUS_HEADER.fullmatch(key)]
    # Beside the reviewer's status, a bare "Status" is the manuscript's.
    statuses = [index for index in statuses if keys[index] != "status"] or statuses
    ticks = [
        (index, gap_in_status(match["word"]))
        for index, key in enumerate(keys)
        if (match := _TICK_HEADER.fullmatch(key))
    ]
    if status is not None:
        statuses, ticks = [status], []

    def absence(row: Row) -> Gap | None:
        for index, reason in ticks:
            cell = cell_text(row[index])
            if cell and (is_yes(cell) or gap_in_status(cell) or _DATE.search(cell)):
                return reason
        return next(filter(None, (gap_in_status(cell_text(row[at])) for at in statuses)), None)

    return absence if ticks or statuses else None
