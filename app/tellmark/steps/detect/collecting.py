"""Reads reviews with what the campaign knows: the columns chosen before, and which text is ours."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path

from ahocorasick_rs import AhoCorasick

from tellmark.documents.returned import NOTHING, Original, Ours, letters, may_be_a_manuscript
from tellmark.errors import TellmarkError
from tellmark.files import digest
from tellmark.inputs import headers
from tellmark.inputs.documents import document_review, read_document
from tellmark.inputs.mapping import Mapping
from tellmark.inputs.reading import read_reviews
from tellmark.inputs.reading_ahead import Reading
from tellmark.inputs.sheets import Remembered
from tellmark.inputs.values import Batch
from tellmark.model.marks import Copy, Mark
from tellmark.model.statuses import Gap
from tellmark.progress import Progress, silent
from tellmark.sources import Source
from tellmark.steps.detect.importing import place_row
from tellmark.steps.detect.returned_copies import as_review_of_copy
from tellmark.steps.instructions import openings, readable_lines
from tellmark.steps.kept_originals import places_of_original
from tellmark.steps.submissions import Catalogue
from tellmark.store.campaign import Campaign
from tellmark.store.copies import (
    copies_of_submission,
    line_openings,
    lines_opening_with,
    marks_issued_without_copies,
    read_copies,
)
from tellmark.store.mappings import store_mapping_for, stored_mappings
from tellmark.store.people import erased_tokens

_SHORTEST_LINE = 20


def collect_reviews(
    campaign: Campaign,
    files: list[Path] | Reading,
    mapping: Mapping | None = None,
    progress: Progress = silent,
) -> Batch:
    """`files` may be a reading that is already under way."""
    remembered = remembered_mappings(campaign)
    batch = (
        files(remembered) if callable(files) else read_reviews(files, mapping, progress, remembered)
    )
    if batch.documents:
        _take_out_ours(campaign, batch, progress)
    return batch


def remember_mapping(campaign: Campaign, header: tuple[str, ...], mapping: Mapping) -> None:
    store_mapping_for(campaign, _header_key(header), asdict(mapping))


def remembered_mappings(campaign: Campaign) -> Remembered:
    known = {
        key: replace(Mapping(**fields), texts=tuple(fields["texts"]))
        for key, fields in stored_mappings(campaign).items()
    }
    return lambda header: known.get(_header_key(header))


def _header_key(header: tuple[str, ...]) -> str:
    """A hash, since a sheet without headers has a review there."""
    return digest("\n".join(sorted(map(headers.key, header))).encode())


def _take_out_ours(campaign: Campaign, batch: Batch, progress: Progress) -> None:
    contents = {
        (index, number): content
        for index, document in batch.documents.items()
        for number, content in enumerate(document.contents)
    }
    plain = {
        at: letters("\n".join(content.fields)) + letters(content.unseen)
        for at, content in contents.items()
    }
    lines, catalogue = _Lines(campaign, plain.values()), Catalogue(campaign)
    found, suspects = {}, {}
    marks: dict[int, dict[int, Mark]] = defaultdict(dict)
    for at, content in contents.items():
        found[at] = lines.standing_in(plain[at])
        if found[at] or may_be_a_manuscript(content):
            suspects[at] = [
                copy for line in found[at] for copy in read_copies(campaign, lines.copies[line])
            ]
            if may_be_a_manuscript(content):
                marks[at[0]] |= {copy.mark.id: copy.mark for copy in suspects[at]}
            for submission in sorted(place_row(catalogue, batch.reviews[at[0]])[2]):
                suspects[at] += copies_of_submission(campaign, submission)[::-1]
    texts = _manuscript_texts(campaign, (c for each in suspects.values() for c in each), progress)

    def ours_in(at: tuple[int, int]) -> Ours:
        originals = {
            texts[copy.source_digest].with_cover(copy.lines[0].cover if copy.lines else ""): None
            for copy in suspects.get(at, [])
            if copy.source_digest in texts
        }
        return Ours(found[at], tuple(originals))

    for index, document in batch.documents.items():
        ours = [ours_in((index, number)) for number in range(len(document.contents))]
        if any(each != NOTHING for each in ours):
            try:
                batch.reviews[index] = document_review(document, ours)
            except TellmarkError as error:
                batch.failures.append(str(error))
                batch.reviews[index] = batch.reviews[index]._replace(text="", gap=Gap.NO_TEXT)
        if len(marks[index]) == 1:
            batch.reviews[index], notice = as_review_of_copy(
                campaign, catalogue, batch.reviews[index], document.source, *marks[index].values()
            )
            batch.notices.extend(filter(None, [notice]))
    unknown = {at[0]: plain[at] for at in contents if contents[at].is_our_copy and not found[at]}
    if unknown and erased_tokens(campaign):
        _leave_out_erased_copies(campaign, batch, unknown)
    batch.documents.clear()


def _leave_out_erased_copies(campaign: Campaign, batch: Batch, texts: dict[int, str]) -> None:
    """The record of a copy is erased with its reviewer, and its file's name may not name them."""
    starts = openings(campaign.schemes, campaign.settings)
    for index in sorted(texts, reverse=True):
        if _occurring(starts, [texts[index]]):
            del batch.reviews[index]
            batch.failures.append(
                f"{batch.documents[index].source.name} is a marked copy that is not on record, "
                "so its reviewer may have been erased; if they were not, paste their review."
            )


class _Lines:
    """The instructions, given out in a copy or in the keys, that may stand in some texts.

    A campaign's instructions begin in few ways, so only those whose opening occurs are read.
    """

    def __init__(self, campaign: Campaign, texts: Collection[str]) -> None:
        self.copies: dict[str, list[int]] = {}
        if occurring := _occurring(line_openings(campaign), texts):
            for copy, text in lines_opening_with(campaign, occurring):
                self.copies.setdefault(letters(text), []).append(copy)
        schemes, settings = campaign.schemes, campaign.settings
        if _occurring(openings(schemes, settings), texts):
            for mark in marks_issued_without_copies(campaign):
                for line in readable_lines(schemes, settings, mark.watermarks, mark.turn):
                    self.copies.setdefault(letters(line.text), [])
        self._lengths: dict[str, set[int]] = {}
        for known in self.copies:
            if len(known) >= _SHORTEST_LINE:
                self._lengths.setdefault(known[:_SHORTEST_LINE], set()).add(len(known))
        self._finder = AhoCorasick(list(self._lengths))

    def standing_in(self, text: str) -> tuple[str, ...]:
        """For one of the texts, in the order in which they end."""
        spans = sorted(
            (start + length, start)
            for _, start, end in self._finder.find_matches_as_indexes(text, overlapping=True)
            for length in self._lengths[text[start:end]]
            if start + length <= len(text) and text[start : start + length] in self.copies
        )
        return tuple(dict.fromkeys(text[start:end] for end, start in spans))


def _occurring(phrases: Iterable[str], texts: Collection[str]) -> list[str]:
    """The phrases whose letters stand in any of the texts."""
    plain = {phrase: letters(phrase) for phrase in phrases}
    finder = AhoCorasick(list(filter(None, plain.values())))
    found = {each for text in texts for each in finder.find_matches_as_strings(text, True)}
    return [phrase for phrase, its in plain.items() if not its or its in found]


def _manuscript_texts(
    campaign: Campaign, copies: Iterable[Copy], progress: Progress
) -> dict[str, Original]:
    """By the manuscript's digest. One that can no longer be found or read is left out."""
    from tellmark.workers import run_each

    files: dict[str, dict[tuple[Source, str], None]] = {}
    for copy in copies:
        if (its := copy.source_digest) not in files:
            files[its] = {
                (each, its): None for each in places_of_original(campaign, copy.source, its)
            }
        files[its][Source(copy.file), copy.digest] = None
    read: Iterator[tuple[tuple[tuple[Source, str], ...], Original | TellmarkError]] = run_each(
        _text_of_first,
        map(tuple, files.values()),
        len(files),
        name=lambda job: job[0][0].name,
        label="Comparing with the manuscripts",
        progress=progress,
    )
    return {job[0][1]: one for job, one in read if isinstance(one, Original) and one.text.strip()}


def _text_of_first(files: tuple[tuple[Source, str], ...]) -> Original:
    """The manuscript itself or, if it is gone, a copy that is still as it was made."""
    intact = (source for source, wanted in files if source.read_if(wanted) is not None)
    source = next(intact, None)
    return Original.of(read_document(source)) if source else Original("")
