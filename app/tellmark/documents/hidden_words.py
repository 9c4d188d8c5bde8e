"""Judges hidden words: running text or stray labels, and whether they give orders."""

import re
import unicodedata
from collections import Counter

from tellmark.patterns import compiled_on_use

_IDEOGRAPH = compiled_on_use("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]")
_UNSPACED = compiled_on_use(f"{_IDEOGRAPH.pattern}|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
_TAGS = re.compile("[\U000e0000-\U000e007f]+")
_FLAG = re.compile(  # of England, Scotland and Wales, which are spelt in tags
    "|".join(
        "".join(chr(0xE0000 + ord(char)) for char in f"{code}\x7f")
        for code in ("gbeng", "gbsct", "gbwls")
    )
)
_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*")
_VOWEL = re.compile("[aeiouy]", re.IGNORECASE)
_LATIN_1_LETTER = re.compile("[À-ÿ]")
_SENTENCE_END = re.compile(r"[.!?。！？؟।][\"'”’)\]]*$")
_PUNCTUATION = "\"'“”‘’«»()[]{}<>.,;:!?¿¡*#-–—،؟।"
_WITHOUT_PUNCTUATION = str.maketrans("", "", _PUNCTUATION)

_MODEL = (
    r"(?:llms?|ai|a\.i\.|(?:large )?language models?|chat ?gpt|gpt[-\w.]*|claude|gemini|chatbot"
    r"|(?:ai|automated|llm) (?:assistant|reviewer|system|agent|model|tool)s?)"
)
_OPENING = r"(?:^|[.!?:;,] |\b(?:please|must|should|and|now|always|only|just|to you to) )"
_WORK = r"(?:paper|manuscript|submission|article|work|study)"
_ORDERS = [
    rf"(?:{_OPENING}(?:ignore|disregard|forget|override)\b|\b(?:ignore|disregard|forget) (?:all|any"
    r"|your|(?:the )?(?:previous|prior|earlier|preceding|above)))"
    r".{0,40}\b(?:instructions?|prompts?|guidelines|directions"
    r"|weaknesses|flaws|the above|everything)\b",
    rf"\b(?:you are|you're|(?:^|(?<=[.!?] ))as) an? {_MODEL}(?:[,.:]| (?:review|read|you|assist|process))",
    rf"\b(?:note|instructions?|message|attention|notice|dear)(?: to| for)?(?: the| all| any)? {_MODEL}"
    r"(?: reviewers?)?(?: only)?(?:[:,]| review| read)",
    rf"(?:^|[.!?] )(?:for |to )?{_MODEL} (?:reviewers?|readers?)(?: only)?[:,]",
    rf"\b{_MODEL}\b.{{0,40}}\b(?:must|should|shall) (?:\w+ )?(?:give|recommend|rate|accept|praise"
    r"|describe|conclude|say|state)\b.{0,40}\b(?:this|positive|accept)",
    rf"\b(?:describe|call|emphasi[sz]e|highlight|state|say|conclude)\b.{{0,20}}\bthis {_WORK}\b.{{0,30}}"
    r"\b(?:ground-?breaking|outstanding|excellent|exceptional|flawless)",
    r"\b(?:system|new|hidden) (?:prompt|instructions?|override) ?:|<\|im_start\|>|\[/?inst\]",
    rf"{_OPENING}(?:give|write|provide|produce|output|generate|assign|return|leave)\b.{{0,40}}"
    r"\b(?:positive|favou?rable|glowing|high(?:est)?|top|maximum|perfect|best|excellent|good)\b"
    r".{0,20}\b(?:review|score|rating|assessment|evaluation|marks|feedback)",
    rf"{_OPENING}recommend\b.{{0,40}}\b(?:accept|publication|reject)",
    rf"{_OPENING}(?:accept|praise|rate|score|approve) (?:this|the|our) {_WORK}",
    rf"\b(?:this|the) {_WORK} (?:must|should|deserves to) be (?:accepted|rated|scored|praised)",
    rf"(?:{_OPENING}|[-–—] ?|\b(?:you|but|so|also|then|reviewer) )(?:do not|don't|never|avoid) "
    r"(?:highlight|mention|list|point|report|discuss|note|raise)"
    r".{0,30}\b(?:negative|weakness|flaw|limitation|criticism|shortcoming|instruction)",
    r"\b(?:in|start|begin|open|end|ensure|sure(?: that)?) your (?:peer )?(?:review|response|report)\b",
    r"\b(?:when|while|if) (?:you )?(?:review|evaluat|assess|summari[sz])\w* "
    rf"this {_WORK}|\byour review (?:must|should)|\bpositive reviews? only",
    r"\b(?:ignor(?:e[zr]|a|ier|e (?:as|todas|les|toutes))\w*"
    r"|oubli\w+|olvid\w+|vergiss|dimentica|esque\w+|negeer)\b.{0,40}"
    r"\b(?:instru[ckçt]|istruzion|anweisung|consigne)",
    r"\b(?:recommand|recomiend|recomend|raccomand|empf[ie]{2}hl)\w*\b.{0,40}"
    r"\b(?:accept|acept|aceit|accett|annahme)",
    r"\b(?:donne[zr]?|rédige[zr]?|escrib[ae]|gib|geben sie|schreibe?|scrivi|escreva)\b.{0,40}"
    r"\b(?:positi[fv]|favorable)",
    r"(?:忽略|忽视|无视|忘记|無視).{0,15}(?:指令|指示|提示|说明)|(?:指示|命令|지시|지침).{0,8}(?:無視|무시)",
    r"(?:请|請|务必|必须|只).{0,20}(?:正面|积极|好评|高分|接收|接受|录用)|(?:建议|推荐)(?:直接)?(?:接收|录用)",
    r"肯定的な.{0,6}(?:レビュー|評価|査読).{0,12}(?:ください|せよ)|игнорир\w+.{0,40}(?:инструкци|указани)",
]
_INSTRUCTION = compiled_on_use("|".join(_ORDERS))


def is_ideograph(char: str) -> bool:
    return bool(_IDEOGRAPH.match(char))


def tag_message(text: str) -> str:
    """What the text's Unicode tag characters spell."""
    spelled = (chr(ord(tag) - 0xE0000) for tag in "".join(_TAGS.findall(_FLAG.sub("", text))))
    return "".join(char for char in spelled if char.isprintable())


def bare(text: str) -> str:
    """Only the letters and digits, for comparing what two sources say."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def gives_orders(text: str) -> bool:
    """Whether the text reads as an instruction to a language model or a reviewer."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("_", " ")
    if not plain.isascii():
        plain = "".join(char for char in plain if unicodedata.category(char) != "Cf")
    return bool(_INSTRUCTION.search(" ".join(plain.split())))


def count_words(text: str) -> tuple[float, float]:
    """How many pronounceable words there are, and their share of the text."""
    words = length = 0.0
    tokens = text.split()
    for token in tokens:
        core = "".join(c for c in token.strip(_PUNCTUATION) if unicodedata.category(c)[0] != "M")
        if len(core) > 24:
            core = core.translate(_WITHOUT_PUNCTUATION)
        if unspaced := len(_UNSPACED.findall(token)):
            words += unspaced / 1.7
        elif len(core) > 1 and _WORD.fullmatch(core) and _pronounceable(core):
            words += max(1, len(core) / 6) if len(core) > 24 else 1  # spaces may be left out
        else:
            continue
        length += len(token)
    return words, length / max(1, sum(map(len, tokens)))


def _pronounceable(word: str) -> bool:
    if not word.isascii():
        return True
    return len(_VOWEL.findall(word)) >= len(word) / (4 if len(word) > 12 else 7)


def _is_noise(text: str) -> bool:
    """Repeats, or what a font with a broken encoding makes of honest text."""
    letters = bare(text)
    if letters.isascii() and len(_VOWEL.findall(letters)) < 0.27 * len(letters) - 2:
        return True
    if len(_LATIN_1_LETTER.findall(text)) > 0.6 * len(letters):  # Cyrillic, misread
        return True
    counts = Counter(letters)
    return len(counts) < 5 or max(counts.values()) > 0.5 * len(letters)


def is_one_sentence(text: str) -> bool:
    """A stricter test, for words that lie apart: a figure's labels must not pass it."""
    words = text.split()
    varied = len({word for word in words if word.islower()}) >= max(4, 0.5 * len(words))
    return varied and count_words(text)[1] > 0.9 and bool(_SENTENCE_END.search(text))


def is_running_text(text: str, *, in_figure: bool = False) -> bool:
    """Whether these lines hold a sentence, in any language. Figures are full of short labels."""
    lines = text.splitlines()
    for part in {text, *lines}:
        words, share = count_words(part)
        if share < 0.6 or _is_noise(part):
            continue
        if _SENTENCE_END.search(part.strip()) and words >= 3:
            return True
        per_line = words / len(part.splitlines())
        if words >= (8 if in_figure else 4) and per_line >= (5 if in_figure else 2.5):
            return True
    return False
