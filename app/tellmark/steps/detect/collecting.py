"""Reads reviews with what the campaign knows: the columns chosen before, and which text is ours."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path

from tellmark.documents.content import Content
from tellmark.documents.returned import Ours, letters, may_be_a_manuscript
from tellmark.errors import TellmarkError
from tellmark.files import digest
from tellmark.inputs import headers
from tellmark.inputs.documents import document_review, read_document
from tellmark.inputs.mapping import Mapping
from tellmark.inputs.reading import read_reviews
from tellmark.inputs.reading_ahead import Reading
from tellmark.inputs.sheets import Remembered
from tellmark.inputs.values import Batch
from tellmark.model.marks import Copy
from tellmark.model.statuses import Gap
from tellmark.progress import Progress, silent
from tellmark.sources import Source
from tellmark.steps.detect.importing import place_row
from tellmark.steps.instructions import readable_lines
from tellmark.steps.submissions import Catalogue
from tellmark.store.campaign import Campaign
from tellmark.store.copies import read_copies
from tellmark.store.mappings import store_mapping_for, stored_mappings
from tellmark.store.marks import read_marks
from tellmark.store.submissions import read_submissions
from tellmark.text import id_key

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
    copies = read_copies(campaign)
    lines = _Lines(campaign, copies)
    of_manuscript: dict[str, list[Copy]] = {}
    for copy in copies:
        of_manuscript.setdefault(id_key(copy.mark.manuscript), []).append(copy)
    catalogue = Catalogue(campaign)
    found, suspects = {}, {}
    for index, (_, content) in batch.documents.items():
        found[index] = lines.standing_in(content)
        if found[index] or may_be_a_manuscript(content):
            named = read_submissions(campaign, place_row(catalogue, batch.reviews[index])[2])
            suspects[index] = [copy for line in found[index] for copy in lines.copies[line]]
            suspects[index] += [
                copy for each in named for copy in of_manuscript.get(id_key(each.name), [])[::-1]
            ]
    texts = _manuscript_texts((copy for each in suspects.values() for copy in each), progress)
    for index, (source, content) in batch.documents.items():
        originals = {
            f"{texts[copy.source_digest]}\n{copy.lines[0].cover if copy.lines else ''}": None
            for copy in suspects.get(index, [])
            if copy.source_digest in texts
        }
        if found[index] or originals:
            ours = Ours(found[index], tuple(originals))
            try:
                batch.reviews[index] = document_review(source, content, ours)
            except TellmarkError as error:
                batch.failures.append(str(error))
                batch.reviews[index] = batch.reviews[index]._replace(text="", gap=Gap.NO_TEXT)
    batch.documents.clear()


class _Lines:
    """Every instruction that the campaign has given out, in a copy or in its keys."""

    def __init__(self, campaign: Campaign, copies: list[Copy]) -> None:
        from ahocorasick_rs import AhoCorasick, Implementation

        self.copies: dict[str, list[Copy]] = {}
        for copy in copies:
            for line in copy.lines:
                self.copies.setdefault(letters(line.text), []).append(copy)
        copied, settings = {copy.mark.id for copy in copies}, campaign.settings
        for mark in read_marks(campaign):
            if mark.issued and mark.id not in copied:
                for line in readable_lines(campaign.schemes, settings, mark.watermarks, mark.id):
                    self.copies.setdefault(letters(line.text), [])
        patterns = [line for line in self.copies if len(line) >= _SHORTEST_LINE]
        self._finder = AhoCorasick(patterns, implementation=Implementation.NoncontiguousNFA)

    def standing_in(self, content: Content) -> tuple[str, ...]:
        text = letters("\n".join(content.fields)) + letters(content.unseen)
        return tuple(dict.fromkeys(self._finder.find_matches_as_strings(text, overlapping=True)))


def _manuscript_texts(copies: Iterable[Copy], progress: Progress) -> dict[str, str]:
    """By the manuscript's digest. One that can no longer be found or read is left out."""
    from tellmark.workers import run_each

    files: dict[str, dict[tuple[Source, str], None]] = {}
    for copy in copies:
        known = files.setdefault(copy.source_digest, {(copy.source, copy.source_digest): None})
        known[Source(copy.file), copy.digest] = None
    if not files:
        return {}
    read: Iterator[tuple[tuple[tuple[Source, str], ...], str | TellmarkError]] = run_each(
        _text_of_first,
        map(tuple, files.values()),
        len(files),
        name=lambda job: job[0][0].name,
        label="Comparing with the manuscripts",
        progress=progress,
    )
    return {job[0][1]: text for job, text in read if isinstance(text, str) and text.strip()}


def _text_of_first(files: tuple[tuple[Source, str], ...]) -> str:
    """The manuscript itself or, if it is gone, a copy that is still as it was made."""
    intact = (source for source, wanted in files if source.read_if(wanted) is not None)
    source = next(intact, None)
    return "\n".join(read_document(source).fields) if source else ""
