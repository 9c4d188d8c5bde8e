"""Which pages carry the instruction."""

from tellmark.errors import TellmarkError


def check_pages(choice: str) -> None:
    wanted_pages(choice, 1)


def wanted_pages(choice: str, page_count: int) -> list[int]:
    """The page indices meant by "all" or by a list such as "first,3,last"."""
    return sorted({index for each in named_pages(choice, page_count).values() for index in each})


def named_pages(choice: str, page_count: int) -> dict[str, list[int]]:
    """The page indices meant by each word of the choice."""
    known = {"first": [0], "last": [page_count - 1], "all": list(range(page_count))}
    pages = {}
    for word in choice.lower().replace(",", " ").split() or [""]:
        if word in known:
            pages[word] = known[word]
        elif word.isdecimal() and int(word) > 0:
            pages[word] = [min(int(word), page_count) - 1]
        else:
            raise TellmarkError(
                f"“{choice}” is not a choice of pages; give all, or a list such as first,3,last."
            )
    return pages
