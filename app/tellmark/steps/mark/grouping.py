"""Sorts files into submissions, and gives each file its role, by names and folders alone.

A file of which neither says what it is never goes to reviewers beside a main text.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import NamedTuple

from tellmark.inputs.file_names import manuscript_in
from tellmark.inputs.manuscripts import is_document
from tellmark.long_paths import plain_path
from tellmark.model.submissions import Enclosure, Role, split_revision
from tellmark.sources import Source
from tellmark.steps.mark.roles import PICTURES, is_an_id, is_anonymous, naming, says_nothing
from tellmark.text import clean_id, id_key

_ROUND_FOLDER = re.compile(
    r"(?i:round)[ _-]?(?P<round>[1-9]\d?)|(?:R|(?i:rev(?:ision)?[ _-]?))(\d\d?)"
)
_OTHER_FILES = PICTURES | {".csv", ".tsv", ".xls", ".xlsx", ".txt", ".pptx", ".mp4", ".tex", ".bib"}
_SHORTEST_LONE_ID = 3
_WORD_START = re.compile(r"(?<![^\s_(\[,])(?=[^\W_])")
_WORD_END = re.compile(r"(?<=[^\W_])(?=$|[\s)\],]|_(?!\d)|-[^\W\d_]{2})")
_CHOOSE_ROLE = "say which role each file has, in the list or with --role"

NamedRound = tuple[str, int | None]


class Doubt(NamedTuple):
    """About which file is the main text."""

    cause: str
    cure: str = _CHOOSE_ROLE

    @property
    def sentence(self) -> str:
        return f"{self.cause}; {self.cure}."


@dataclass
class Group:
    main: Source
    ids: list[NamedRound]
    """Those that it may go by, the likeliest first."""
    round: int | None = None
    """As a folder gives it."""
    others: list[Enclosure] = field(default_factory=list)
    doubt: Doubt | None = None
    vouched: bool = False
    """The user chose its main text."""


@dataclass(frozen=True)
class _Entry:
    file: Source
    paper: str
    role: Role | None
    home: tuple[str, ...]
    """Its folder, without those such as "Figures" and "Round 2"."""
    round: int | None
    below: bool
    """Its home lies below what the user chose."""
    given: bool
    """Its role is the user's."""
    certain: bool

    @property
    def stem(self) -> str:
        return clean_id(self.file.file.stem)

    @property
    def may_be_main(self) -> bool:
        return self.role in (None, Role.MAIN) and may_be_marked(self.file)

    @property
    def has_own_id(self) -> bool:
        return bool(manuscript_in(self.stem)) or is_an_id(self.paper)

    @property
    def enclosure(self) -> Enclosure:
        if self.role not in (None, Role.MAIN):
            return Enclosure(self.file, self.role)
        is_picture = self.file.file.suffix.lower() in PICTURES
        return Enclosure(self.file, Role.FIGURE if is_picture else Role.NOT_FOR_REVIEWERS)


def may_be_marked(file: Source) -> bool:
    """A file that the user named is tried whatever its ending, which may be wrong."""
    return is_document(file) or (file.chosen and file.file.suffix.lower() not in _OTHER_FILES)


def is_called(file: Source, name: str) -> bool:
    """By its name, or by the end of its path."""
    whole = "/".join(["", str(file.path.absolute()), *filter(None, [file.member])])
    ending = "/" + name.replace("\\", "/").removeprefix("./")
    return name == file.file.name or whole.replace("\\", "/").endswith(ending)


def ids_of(file: Source) -> list[NamedRound]:
    """The ids that a file's name gives, each with its round: the stem, then a system's id in it."""
    stem = clean_id(file.file.stem)
    found = manuscript_in(stem)
    return [split_revision(stem), *([(found.id, found.round)] if found else [])]


def group_files(
    files: list[Source], is_listed: Callable[[str], bool], roles: Mapping[str, Role]
) -> tuple[list[Group], list[Source]]:
    """The submissions, and the files that belong to none.

    `is_listed` tells the ids that the office uses; `roles` are the user's, by file name or path.
    """
    homes: dict[object, list[_Entry]] = defaultdict(list)
    entries = _with_subfolders([_entry(file, roles) for file in files], is_listed)
    for entry in entries:
        homes[entry.home, entry.round].append(entry)
    stems = Counter(
        id_key(stem) for stem, _ in {(e.stem, e.home) for e in entries if e.may_be_main}
    )
    groups: list[Group] = []
    strays: list[Source] = []
    for together in homes.values():
        for main, others, alone in _sort_out(together, is_listed, strays):
            in_folder = alone and _goes_by_folder(main, others, is_listed, stems)
            groups.append(_group(main, others, in_folder))
    _add_listed_ids(groups, is_listed)
    return groups, strays


def _with_subfolders(entries: list[_Entry], is_listed: Callable[[str], bool]) -> list[_Entry]:
    """What lies in "0007/Old" is no paper of its own, and is not known to be for reviewers.

    Above it must lie what is surely that paper: a batch's folder may look like an id too.
    """
    texts = {
        entry.home: entry
        for entry in sorted(entries, key=lambda each: each.role is Role.MAIN)
        if entry.may_be_main and (entry.below or entry.role is Role.MAIN)
    }

    def placed(entry: _Entry) -> _Entry:
        home = entry.home
        while len(home) > 1 and not (is_an_id(home[-1]) or is_listed(home[-1])):
            home = home[:-1]
        if home == entry.home or len(home) == 1 or home not in texts:
            return entry
        if texts[home].has_own_id or entry.has_own_id or is_listed(entry.stem):
            return entry
        if entry.role is Role.MAIN and texts[home].role is not Role.MAIN:
            return entry
        role = entry.role if entry.given else Role.NOT_FOR_REVIEWERS
        return replace(entry, home=home, round=texts[home].round, role=role, paper="", certain=True)

    return (
        [placed(e) if e.below else e for e in entries]
        if len({e.home for e in entries}) > 1
        else entries
    )


def _add_listed_ids(groups: list[Group], is_listed: Callable[[str], bool]) -> None:
    """An id that two files have among other words is neither's: one may be no manuscript."""
    found = [
        (group, each)
        for group in groups
        if not group.doubt and not any(is_listed(name) for name, _ in group.ids)
        for each in _listed_in(clean_id(group.main.file.stem), is_listed)
    ]
    claims = [*found, *((group, each) for group in groups for each in group.ids)]
    rivals = Counter((id_key(name), round_ or group.round or 1) for group, (name, round_) in claims)
    for group, (name, round_) in found:
        if rivals[id_key(name), round_ or group.round or 1] == 1:
            group.ids.append((name, round_))


def _listed_in(stem: str, is_listed: Callable[[str], bool]) -> list[NamedRound]:
    """The office's id that stands as whole words in a name, if the name has no other id.

    A bare number counts only at the start, and a short one never: "Smith (1)" is not paper 1.
    """
    ends = [end.start() for end in _WORD_END.finditer(stem)]
    for start in (each.start() for each in _WORD_START.finditer(stem)):
        for end in reversed([end for end in ends if end > start]):
            words = stem[start:end]
            name = split_revision(words)[0]
            if name.isdecimal():
                may_be_an_id = start == 0 and len(name) >= _SHORTEST_LONE_ID and is_an_id(name)
            else:
                may_be_an_id = any(map(str.isdecimal, name))
            if may_be_an_id and is_listed(words):
                rest = re.findall(r"[^\s_(),\[\]]+", f"{stem[:start]} {stem[end:]}")
                has_another = any(is_an_id(word) and re.search(r"\D.*\d\d", word) for word in rest)
                return [] if has_another else [split_revision(words)]
    return []


def as_one(files: list[Source], roles: Mapping[str, Role]) -> Group:
    entries = [_entry(file, roles) for file in files]
    main = _main_of(entries)
    return _group(main, [entry for entry in entries if entry is not main], False)


def _entry(file: Source, roles: Mapping[str, Role]) -> _Entry:
    paper, role, certain = naming(file.file.stem)
    path = plain_path(file.path).absolute()
    home = list(path.parent.parts)
    if file.member:
        home += [path.stem, *PurePosixPath(file.member.replace("\\", "/")).parts[:-1]]
    depth, round_ = len(file.folders), None
    home[len(home) - depth :] = file.folders
    while len(home) > 1:
        folder, numbered = naming(home[-1]), _ROUND_FOLDER.fullmatch(home[-1])
        if numbered and (numbered["round"] or is_an_id(home[-2])):
            round_ = round_ or int(numbered["round"] or int(numbered[2]) + 1)
        elif depth > 0 and folder.role and not folder.paper:
            if folder.role is not Role.MAIN and role is not Role.NOT_FOR_REVIEWERS:
                # Wherever it lies, a "Manuscript.pdf" may be the whole text, unmarked.
                is_text = role is Role.MAIN and not paper and is_document(file)
                role, certain = Role.NOT_FOR_REVIEWERS if is_text else folder.role, True
        elif not (depth > 0 and says_nothing(home[-1]) and is_an_id(home[-2])):
            break
        home.pop()
        depth -= 1
    given = next((its for name, its in roles.items() if is_called(file, name)), None)
    return _Entry(
        file,
        paper,
        given or role,
        tuple(home),
        round_,
        depth > 0,
        given is not None,
        certain or bool(given),
    )


def _sort_out(
    entries: list[_Entry], is_listed: Callable[[str], bool], strays: list[Source]
) -> Iterator[tuple[_Entry, list[_Entry], bool]]:
    """Each main text of one folder, what comes with it, and whether it has the folder to itself."""
    if not any(entry.may_be_main for entry in entries):
        entries = [each if each.certain else replace(each, role=None) for each in entries]
    texts = [entry for entry in entries if entry.may_be_main]
    if _is_one_submission(entries, texts, is_listed):
        texts = [_main_of(entries)]
    texts = _without_attachments(texts)
    by_paper: dict[str, list[_Entry]] = defaultdict(list)
    for text in texts:
        for key in _paper_keys(text):
            by_paper[key].append(text)
    others: dict[_Entry, list[_Entry]] = {text: [] for text in texts}
    orphans = []
    for entry in entries:
        if entry in others:
            continue
        named = next(filter(None, map(by_paper.get, _paper_keys(entry))), [])
        in_its_folder = is_an_id(entry.home[-1]) or is_listed(entry.home[-1])
        owners = named or (
            texts if len(texts) == 1 and _may_belong(entry, texts[0], in_its_folder) else []
        )
        if len(owners) == 1:
            others[owners[0]].append(entry)
        elif may_be_marked(entry.file) and not entry.certain:
            orphans.append(replace(entry, role=None))
        elif may_be_marked(entry.file) and (entry.file.chosen or entry.enclosure.role.enclosed):
            orphans.append(entry)
        else:
            strays.append(entry.file)
    yield from ((text, its, len(texts) == 1) for text, its in others.items())
    yield from ((orphan, [], False) for orphan in orphans)


def _may_belong(entry: _Entry, text: _Entry, in_its_folder: bool) -> bool:
    """To the only main text of its folder, unless its name is another paper's."""
    if entry.has_own_id and text.has_own_id:
        return False
    if in_its_folder or not (entry.role and entry.paper and text.paper):
        return True
    return id_key(text.paper).startswith(id_key(entry.paper))


def _paper_keys(entry: _Entry) -> list[str]:
    found = manuscript_in(entry.stem)
    names = (entry.paper, entry.stem, found.written if found else "")
    return [key for key in dict.fromkeys(map(id_key, names)) if key]


def _without_attachments(texts: list[_Entry]) -> list[_Entry]:
    """Beside conf-paper1.pdf, conf-paper1-ethics.pdf is no paper of its own."""
    stems = {text.stem for text in texts}
    return [
        text
        for text in texts
        if not (found := manuscript_in(text.stem))
        or found.written not in stems
        or not re.fullmatch(r"[-_][^\W\d_][\w-]*", text.stem[len(found.written) :])
        or split_revision(text.stem)[1]
    ]


def _is_one_submission(
    entries: list[_Entry], texts: list[_Entry], is_listed: Callable[[str], bool]
) -> bool:
    folder = entries[0].home[-1]
    if len(texts) < 2 or any(
        is_listed(text.stem) or (text.has_own_id and id_key(text.paper) != id_key(folder))
        for text in texts
    ):
        return False
    if is_listed(folder) or (is_an_id(folder) and not all(text.file.chosen for text in texts)):
        return True
    mains = [text for text in texts if text.role is Role.MAIN]
    one_paper = len({id_key(text.paper) for text in mains}) == 1
    return one_paper and any(e.role not in (None, Role.MAIN) and not e.paper for e in entries)


def _main_of(entries: list[_Entry]) -> _Entry:
    def rank(entry: _Entry) -> tuple[bool, ...]:
        named = entry.role is Role.MAIN
        is_pdf = entry.file.file.suffix.lower() == ".pdf"
        return (
            entry.may_be_main,
            named and entry.given,
            named,
            named and is_anonymous(entry.stem),
            is_pdf,
        )

    return max(entries, key=rank)


def _goes_by_folder(
    main: _Entry, others: list[_Entry], is_listed: Callable[[str], bool], stems: Counter[str]
) -> bool:
    folder = main.home[-1]
    if main.has_own_id:
        return False
    if main.paper:
        by_name = is_listed(folder) or (is_an_id(folder) and not main.file.chosen)
        return by_name and not (is_listed(main.stem) and stems[id_key(main.stem)] == 1)
    if is_listed(folder) or stems[id_key(main.stem)] > 1:
        return True
    if is_an_id(folder) and (not main.file.chosen or len(folder) >= _SHORTEST_LONE_ID):
        return True
    has_parts = any(each.role and not each.paper for each in others)
    return (main.below or has_parts) and not is_listed(main.stem)


def _group(main: _Entry, others: list[_Entry], in_folder: bool) -> Group:
    ids = ids_of(main.file)
    if in_folder:
        found = manuscript_in(main.home[-1])
        ids = [
            split_revision(clean_id(main.home[-1])),
            *([(found.id, found.round)] if found else []),
        ]
    elif main.paper and main.paper != main.stem and is_an_id(main.paper):
        shared = any(each.paper == main.paper for each in others)
        ids.insert(0 if shared else len(ids), split_revision(main.paper))
    group = Group(
        main.file, ids, main.round, [each.enclosure for each in others], vouched=main.given
    )
    name = main.file.name
    if not main.may_be_main:
        what = "not for reviewers" if not (role := main.enclosure.role).enclosed else f"a {role}"
        group.doubt = Doubt(
            f"{name} seems by its name to be {what}, and no main text came with it",
            f"add that, or {_CHOOSE_ROLE}",
        )
    elif rival := next((each for each in others if _are_rivals(main, each)), None):
        group.doubt = Doubt(f"{name} and {rival.file.name} could each be the main text")
    return group


def _are_rivals(main: _Entry, other: _Entry) -> bool:
    """The same text in two formats needs no question, and neither does an attachment."""
    if not other.may_be_main or other.role != main.role or other.stem == main.stem:
        return False
    if main.given:
        return other.given
    if main.role is Role.MAIN:
        return is_anonymous(main.stem) == is_anonymous(other.stem)
    return not (main.has_own_id and other.stem.startswith(main.stem))
