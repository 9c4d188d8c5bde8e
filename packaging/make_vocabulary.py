"""Rebuilds the lexical scheme's vocabulary from vocabulary_choice.txt.

WordNet confirms each word's part of speech, and LemmInflect supplies the verbs' inflections.

apt-get install wordnet-base
uv run --no-project --with lemminflect==0.2.3 packaging/make_vocabulary.py /usr/share/wordnet
"""

import re
import sys
from collections import Counter
from pathlib import Path

from lemminflect import getAllInflections

HERE = Path(__file__).parent
VOCABULARY = HERE.parent / "resources" / "tellmark_resources" / "vocabulary.txt"
OTHER_SPELLINGS = {
    "catalogue": "catalog cataloged cataloging catalogs",
    "centre": "center centered centering centers",
    "distil": "distill distills",
    "endeavour": "endeavor endeavored endeavoring endeavors",
    "afterwards": "afterward",
    "onward": "onwards",
}


def chosen() -> list[tuple[str, str]]:
    text = (HERE / "vocabulary_choice.txt").read_text("utf-8")
    sections = re.findall(r"^\[(\w+)\]\n([^\[]+)", text, re.MULTILINE)
    return [(word, part) for part, words in sections for word in words.split()]


def in_wordnet(folder: Path, part: str) -> set[str]:
    lines = (folder / f"index.{part}").read_text("utf-8").splitlines()
    return {line.split(" ")[0] for line in lines}


def forms_of(word: str, part: str) -> set[str]:
    """Empty for a verb whose inflections are not known."""
    forms = {word}
    if part == "verb":
        forms = {form for tag in getAllInflections(word, "VERB").values() for form in tag}
    if re.search(r"\w{3}iz(e|ational)$", word):
        forms |= {re.sub(r"iz(?=e|ing|ation)", "is", form) for form in forms}
    return set(filter(str.isalpha, forms)) | set(OTHER_SPELLINGS.get(word, "").split())


def main(wordnet: Path) -> None:
    known = {part: in_wordnet(wordnet, part) for part in ("verb", "adj", "adv")}
    entries = {word: forms_of(word, part) for word, part in chosen() if word in known[part]}
    # A form belongs to one entry: "underlying" is not listed beside "underlie".
    inflected = {form for word, forms in entries.items() for form in forms - {word}}
    entries = {word: forms for word, forms in entries.items() if forms and word not in inflected}
    uses = Counter(form for forms in entries.values() for form in forms)
    lines = [
        " ".join([word, *sorted(form for form in forms - {word} if uses[form] == 1)])
        for word, forms in sorted(entries.items())
    ]
    VOCABULARY.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")
    print(
        f"{len(lines):,} words; left out:", *sorted({word for word, _ in chosen()} - set(entries))
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
