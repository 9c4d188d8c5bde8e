"""Submissions, their rounds and files, and what screening found in each file."""

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict

from tellmark.model.findings import Finding
from tellmark.model.submissions import Role, Round, Submission, SubmissionFile
from tellmark.sources import Source
from tellmark.store.campaign import AMONG, Campaign, among_or_any, as_list
from tellmark.store.stored_paths import find_path, store_path
from tellmark.text import clean_id, id_key


def submissions_named(campaign: Campaign, keys: Collection[str]) -> dict[str, int]:
    """The submission whose own id is each of these keys, where there is one."""
    query = f"SELECT key, id FROM submissions WHERE key {AMONG}"
    return dict(campaign._db.execute(query, (as_list(keys),)))


def submissions_aliased(campaign: Campaign, keys: Collection[str]) -> dict[str, list[int]]:
    found = defaultdict(list)
    query = f"SELECT key, submission_id FROM aliases WHERE key {AMONG}"
    for key, submission in campaign._db.execute(query, (as_list(keys),)):
        found[key].append(submission)
    return found


def known_ids(campaign: Campaign) -> list[str]:
    """Of an alias, only the key is kept."""
    query = "SELECT name FROM submissions UNION ALL SELECT key FROM aliases"
    return [name for (name,) in campaign._db.execute(query)]


def round_offsets(campaign: Campaign) -> dict[str, int]:
    """For the id of each resubmission that became a later round: how many rounds came before it."""
    return dict(campaign._db.execute("SELECT key, rounds_later FROM aliases WHERE rounds_later"))


def read_submissions(campaign: Campaign, ids: Collection[int] | None = None) -> list[Submission]:
    """These, or all, in the order in which they were added."""
    db = campaign._db
    wanted, values = among_or_any(ids)
    files, rounds, aliases = defaultdict(list), defaultdict(list), defaultdict(list)
    for round_id, path, member, digest, role in db.execute(
        "SELECT round_id, path, member, digest, role FROM files JOIN rounds ON rounds.id = round_id"
        f" WHERE submission_id {wanted} ORDER BY files.id",
        values,
    ):
        source = Source(find_path(path, campaign.path), member)
        files[round_id].append(SubmissionFile(source, digest, Role(role)))
    for submission, round_id, number in db.execute(
        f"SELECT submission_id, id, number FROM rounds WHERE submission_id {wanted} ORDER BY number",
        values,
    ):
        rounds[submission].append(Round(round_id, number, tuple(files[round_id])))
    for key, submission in db.execute(
        f"SELECT key, submission_id FROM aliases WHERE submission_id {wanted}", values
    ):
        aliases[submission].append(key)
    return [
        Submission(number, name, tuple(aliases[number]), title, tuple(rounds[number]))
        for number, name, title in db.execute(
            f"SELECT id, name, title FROM submissions WHERE id {wanted} ORDER BY id", values
        )
    ]


def round_names(campaign: Campaign) -> dict[int, tuple[str, int]]:
    """Each round's manuscript and number, by its id, oldest first."""
    rows = campaign._db.execute(
        "SELECT rounds.id, name, number FROM rounds"
        " JOIN submissions ON submissions.id = submission_id ORDER BY rounds.id"
    )
    return {round_id: (name, number) for round_id, name, number in rows}


def latest_rounds(campaign: Campaign) -> dict[str, int]:
    """The number of each submission's latest round, by its key."""
    query = "SELECT key, max(number) FROM submissions JOIN rounds ON submission_id = submissions.id"
    return dict(campaign._db.execute(f"{query} GROUP BY key"))


def recent_manuscripts(campaign: Campaign, part_of_key: str, most: int) -> list[str]:
    """The ids of the latest marked submissions whose key holds this text."""
    rows = campaign._db.execute(
        "SELECT name FROM submissions WHERE instr(key, ?) AND id IN (SELECT submission_id FROM rounds"
        " JOIN marks ON round_id = rounds.id WHERE issued) ORDER BY id DESC LIMIT ?",
        (part_of_key, most),
    )
    return [name for (name,) in rows]


def add_submission(campaign: Campaign, name: str) -> int:
    query = "INSERT INTO submissions (name, key) VALUES (?, ?) RETURNING id"
    return int(campaign._db.execute(query, (clean_id(name), id_key(name))).fetchone()[0])


def add_alias(campaign: Campaign, submission: int, alias: str) -> None:
    campaign._db.execute(
        "INSERT OR IGNORE INTO aliases SELECT ?1, id, 0 FROM submissions WHERE id = ?2 AND key != ?1",
        (id_key(alias), submission),
    )


def set_title(campaign: Campaign, submission: int, title: str) -> None:
    query = "UPDATE submissions SET title = ?1 WHERE id = ?2 AND title != ?1"
    campaign._db.execute(query, (title, submission))


def ensure_round(campaign: Campaign, submission: int, number: int | None) -> int:
    """The id of this round, which is added if it is new. Without a number, the latest round."""
    db = campaign._db
    row = (
        db.execute(
            "SELECT id FROM rounds WHERE submission_id = ? AND number = coalesce(?, number)"
            " ORDER BY number DESC",
            (submission, number),
        ).fetchone()
        or db.execute(
            "INSERT INTO rounds VALUES (NULL, ?, ?) RETURNING id", (submission, number or 1)
        ).fetchone()
    )
    return int(row[0])


def record_file(campaign: Campaign, round_id: int, file: SubmissionFile) -> None:
    path = store_path(file.source.path, campaign.path)
    campaign._db.execute(
        "INSERT INTO files VALUES (NULL, ?1, ?2, ?3, ?4, ?5, NULL) ON CONFLICT DO UPDATE"
        " SET role = ?3, path = ?4, member = ?5 WHERE (role, path, member) IS NOT (?3, ?4, ?5)",
        (round_id, file.digest, file.role, path, file.source.member),
    )


def files_of_round(campaign: Campaign, round_id: int) -> list[SubmissionFile]:
    """Oldest first."""
    rows = campaign._db.execute(
        "SELECT path, member, digest, role FROM files WHERE round_id = ? ORDER BY id", (round_id,)
    )
    return [
        SubmissionFile(Source(find_path(path, campaign.path), member), digest, Role(role))
        for path, member, digest, role in rows
    ]


def retire_other_texts(campaign: Campaign, round_id: int, current: Collection[str]) -> None:
    """Of the round's main texts and what was made of them, only those with these digests stay in use."""
    campaign._db.execute(
        f"UPDATE files SET role = ? WHERE round_id = ? AND role IN (?, ?, ?) AND NOT digest {AMONG}",
        (Role.REPLACED, round_id, Role.MAIN, Role.JOINED, Role.CLEANED, as_list(current)),
    )


def offer_title(campaign: Campaign, round_id: int, title: str) -> None:
    """A file's own title, which counts only where no sheet or system has given one."""
    campaign._db.execute(
        "UPDATE submissions SET title = ?1 WHERE title = '' AND ?1 != ''"
        " AND id = (SELECT submission_id FROM rounds WHERE id = ?2)",
        (title, round_id),
    )


def record_findings(
    campaign: Campaign, round_id: int, digest: str, findings: list[Finding]
) -> None:
    campaign._db.execute(
        "UPDATE files SET findings = ? WHERE round_id = ? AND digest = ?",
        (json.dumps([asdict(finding) for finding in findings]), round_id, digest),
    )


def read_findings(campaign: Campaign, round_id: int, digest: str) -> list[Finding] | None:
    """None when this file has not been screened."""
    row = campaign._db.execute(
        "SELECT findings FROM files WHERE round_id = ? AND digest = ? AND findings IS NOT NULL",
        (round_id, digest),
    ).fetchone()
    if row is None:
        return None
    return [
        Finding(**found | {"box": found["box"] and tuple(found["box"])})
        for found in json.loads(row[0])
    ]
