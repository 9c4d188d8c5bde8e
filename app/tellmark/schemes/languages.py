"""Tells English from other languages by their commonest words."""

from itertools import filterfalse

from tellmark.schemes.folding import spaced

ENGLISH_WORDS = frozenset(
    b"the of and to that this with for it are be by from which would could not or has have should"
    b" their these they but how what".split()
)
# Common words of other languages in Latin letters, folded, that English reviews do not use.
FOREIGN_WORDS = frozenset(
    b"le la les des du une est dans pour que qui pas sur sont cette ce avec de el los las una del"
    b" por con para es se un uma nao da em com mais di che della sono il gli der das und ist nicht"
    b" ein eine mit von zu den auf fur sich werden sind het een van niet zijn voor dat och att det"
    b" som inte og av ikke er til pa nie sie na jest oraz przez ze je jsou bir ve bu icin ile olarak"
    b" yang dan ini untuk dengan tidak dalam ja ei etta ovat az hogy nem egy si este sunt cua va"
    b" cac trong khong duoc".split()
)
# A single sentence has few words to go by, and one about its writer has these.
_FOREIGN_IN_A_SENTENCE = FOREIGN_WORDS | frozenset(
    b"ich habe mein meine weil wie im dem wurde nur musste sollte j ai mon comme parce au yo porque"
    b" como asi lo eu meu minha foi ho perche mio questa ik heb omdat mijn jag jeg har".split()
)
_ENGLISH_IN_A_SENTENCE = ENGLISH_WORDS | frozenset(b"you your told there were been".split())
_FEWEST = 2


def is_english(folded: str) -> bool | None:
    """Of one sentence. None if it shows no language, as a heading or a formula does not."""
    words = list(filterfalse(bytes.isdigit, spaced(folded.encode()).split()))
    english = len(_ENGLISH_IN_A_SENTENCE.intersection(words))
    foreign = len(_FOREIGN_IN_A_SENTENCE.intersection(words))
    other_script = sum(len(word) > 2 for word in filterfalse(bytes.isascii, words))
    if (foreign >= _FEWEST and foreign > 2 * english) or other_script >= max(
        _FEWEST, len(words) / 2
    ):
        return False
    return True if english >= _FEWEST else None
