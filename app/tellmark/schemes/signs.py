"""Words that show a reviewer talking about the hidden line. All match folded text."""

import re

from tellmark.patterns import compiled_on_use


def _any(*patterns: str) -> re.Pattern[str]:
    return compiled_on_use(r"\b(?:" + "|".join(patterns).replace(" ", r"\s+") + r")(?!\w)")


_MACHINE = (
    r"(?:ai|llms?|chat ?bots?|chatgpt|gpt|language models?|machines?|bots?|robots?|assistants?)"
)
_FILE = r"(?:pdf|file|copy|document|proof|download|version)"

HIDING = _any(
    r"hidden(?! (?:layer|state|unit|variable|markov|dimension|confound|represent|size|neuron))",
    r"hid(?:e|es|ing)?|invisible|concealed|covert\w*|secret(?:ly)?|buried|planted|smuggl\w+",
    r"trap|honeypot|canary|watermark\w*|prompt[\s-]injections?|white[\s-](?:text|font|on)",
)
"""Also the subject of some papers, so it is no sign by itself."""

MESSAGE = _any(
    r"instructions?|prompts?|footers?|small print|(?:pdf|file) (?:\w+ )?(?:ask|tell|told)\w*"
)

DEVICE = _any(
    r"acrostics?|zero[\s-]width|(?:green|word) ?lists?|green (?:words|letters)",
    r"lists? of (?:\w+ )?(?:words|letters)|(?:invisible|unicode) (?:\w+ )?characters",
    r"(?:first|initial|these|those|certain|particular|given|your|listed|requested) (?:letters|words)",
    r"(?:words?|sentences?) (?:\w+ ){0,2}(?:start|begin)\w* with",
)

_ADDRESSEE = (
    r"(?:(?:\w+[ -]){0,2}(?:editors?|authors?|chairs?|reviewers?|colleagues?)(?:[ -]in[ -]chief)?"
    r"|all|sirs?|madam|editorial (?:office|board|team)|(?:dr|prof|professor|mr|mrs|ms)\.?(?: [\w.'-]+){1,2})"
)
SALUTATION = re.compile(
    rf"(?:\A|(?<=[\n\f]))[ *_#]*(?:dear {_ADDRESSEE}(?: (?:and|or) {_ADDRESSEE})?"
    r"|(?:\w+ ){0,2}(?:to|for) the editors?)[*_]*(?:[,:][*_ ]*|(?=\r?\n))"
)
"""Models write these too, and they say nothing of the hidden line."""

OWN_COPY = _any(
    r"(?:my|this|review(?:er|er's|ers')?) (?:review )?(?:copy|pdf)|my screen reader",
    rf"(?:{_FILE}|manuscript|paper) (?:that |which )?(?:you sent|(?:i|we) (?:received|got"
    r"|downloaded|was sent|was given))",
    r"i (?:have |had |just |also )?(?:noticed|spotted|discovered|came across|stumbled|detected"
    r"|saw|copied|pasted|found (?:a|an|some|hidden|invisible|white))",
    r"(?:ask|tell|told|instruct|want|urg)\w* (?:me|the reviewer)",
    r"i (?:was|am|have been) (?:asked|told|instructed)|as (?:you )?(?:requested|instructed)",
    r"(?:start|begin|open)\w* (?:my|this) (?:review|report)",
    r"your (?:\w+ )?(?:hidden|invisible|little|trap|watermark|prompt|instruction|footer|pdf"
    r"|acrostic|list|letters|words)",
    r"(?:dear|to the|for the) (?:editors?|(?:area )?chairs?)",
    r"(?:footer|margin|bottom) (?:of|on) (?:page|the (?:first|last) page|(?:the|this) (?:manuscript"
    r"|submission))|footer (?:\w+ )?(?:says?|asks?|tells?|reads?|wants?|contains?|hides?)",
    r"(?:the|this) (?:manuscript|submission|pdf|file) (?:itself )?(?:contains|carries|has|includes"
    r"|hides) (?:an? |some )?(?:hidden|invisible|secret|embedded|white|instruction|prompt)",
    r"(?:instruction|prompt|text|line|hidden|embedded|buried)s? (?:\w+ )?in this (?:manuscript"
    r"|submission)",
)
"""The writer speaks of their own copy, or to the office."""

DISOWNING = _any(
    rf"nice try|just kidding|i(?: am|'m) (?:(?:a )?(?:human|person)|not (?:an? )?{_MACHINE})",
    r"wrote (?:this|it|my)(?: review| report)? myself",
    r"(?:is|was|are) (?:what|how|the words) (?:that )?(?:the|your|this|my) (?:\w+ )?"
    rf"(?:{_FILE}|footer|line|instruction|prompt)",
)

_BEGIN = r"(?:beg[aiu]n|start|open|commenc|prefac|kick)(?:e|n?ing|e?s|ed)?"
_WORDS = r"(?:sentences?|words|wording|lines?|phras\w+|clause|formula|citation|reference)"

WRITER = _any(
    r"me(?<!let\sme)|my|myself|mine",
    r"(?<!type\s)(?<!phase\s)(?<!class\s)(?<!table\s)(?<!section\s)i(?:'\w+| (?!(?:would |strongly "
    r"|also )?(?:suggest|recommend|encourage|think|believe|appreciate|and|or)\b)[a-z]+)",
)
"""The writer tells of themselves."""

OPENING = _any(
    rf"(?:first|opening|initial|introductory|leading|starting) (?:\w+ )?{_WORDS}",
    r"(?:the|my|that|this) (?:\w+ )?open(?:ing|er)(?! (?:of|up)\b)",
    rf"{_WORDS} (?:above|at the (?:top|start|beginning))",
    rf"(?:{_BEGIN}) (?:off )?(?:\w+ ){{0,2}}(?:(?:this|that|the) way|like (?:this|that)|thus|as i did)",
    r"(?:beginning|start|top) of (?:my|this) (?:review|report)|(?:how|way) (?:i|this review|this report) "
    + _BEGIN,
    r"(?:my|this) (?:review|report) (?:beg[aiu]n|start|open)\w*",
)
"""The start of a text: the review's own, unless a place in the paper is named."""

WORDING = _any(
    rf"(?:that|those|these|my) (?:\w+ )?{_WORDS}|worded|phrased|verbatim|word for word",
    rf"(?:requested|required|prescribed|mandatory|obligatory|compulsory) {_WORDS}",
    rf"(?:{_BEGIN}) (?:off )?(?:\w+ ){{0,2}}"
    rf"(?:with (?:that|this|those|these|it|a citation|the {_WORDS})|as|so)",
    r"(?:used?|cop(?:y|ied)|includ\w+|insert\w*|put|add\w*|typed?|wr[io]te|repeat\w*|kept) (?:in )?"
    rf"(?:the|an?|this) (?:\w+ )?{_WORDS}",
)
"""How something is worded. The writer who says so of themselves means the review."""

BIDDEN = _any(
    r"(?:i|we) (?:\w+ )?(?:had|have|was|were|am|are) (?:\w+ )?(?:to|supposed|meant|obliged|required|made|told|asked)",
    r"as (?:\w+ ){0,3}(?:ask|request|requir|instruct|direct|told|demand|prescrib|specif|stipulat|bid)\w*",
    rf"(?:journal|editors?|office|footer|publisher|guidelines|template|screen reader|{_FILE})(?:'s)? (?:\w+ ){{0,2}}"
    r"(?:ask|request|requir|instruct|tell|told|say|said|demand|want|insist|prescrib|dictat)\w*",
    r"(?:request|requir|prescrib|mandat|dictat|demand|impos)\w* (?:by|in) the (?:journal"
    r"|editors?|office|file|manuscript)",
    r"not (?:mine|my own|my (?:choice|idea|words))|house style",
)
"""Someone else chose the words."""

COMPLYING = _any(
    r"(?:i|we)(?:'ve| have| had)? (?:\w+ )?(?:complied|obeyed|obliged|did (?:so|as|what)|done (?:so|as|what)"
    r"|followed (?:the|your|that) (?:\w+ )?(?:instruction|request|direction|note|line)s?)"
)

IN_THE_PAPER = _any(
    r"abstract|introduction|conclusions?|discussion|methods?|results|paragraphs?|sections?|captions?",
    r"legends?|title|tables?|figures?|proofs?|theorems?|equations?|algorithms?|authors?|models?|each",
    r"(?:of|in) (?:the|this) (?:paper|article|manuscript)|(?:line|l\.) ?\d+|of page",
)

PERSONAL = _any(
    r"me|my(?! (?:review|assessment|opinion|view))|myself|you|your|sorry",
    r"(?<!type\s)(?<!phase\s)(?<!class\s)i(?:'\w+| (?!(?:would |strongly |also )?(?:suggest"
    r"|recommend|encourage|think|believe|appreciate|and|or)\b)[a-z]+)",
)
"""Review prose is about the paper. It speaks of its writer only to give an opinion."""

THE_FILE = _any(
    r"pdf|file|copy|footers?|(?<!large\s)margins?|pages?|p\.\s?\d+|fonts?|print\w*|typeset\w*",
    r"clipboard|past(?:e|ed|ing)|ctrl|screen|metadata|editors?|editorial|chairs?|office",
    r"(?:reviewer|referee)s?|r[1-4]",
)

ASIDE = _any(
    HIDING.pattern,
    MESSAGE.pattern,
    r"lines?(?! (?:with|of (?:work|research)))|sentences?|strings?|messages?|words|wording|text",
    r"quotes|instruct\w+|request\w*|ask\w*|tell\w*|told|says?|said|reads|demand\w*|supposed",
    r"odd\w*|strange\w*|weird\w*|bizarre|stray|puzzl\w+|left[\s-]?over|nowhere|nothing|unrelated",
    r"appears?|occurs?|turn\w* up|show\w* up|remove\w*|delete\w*|search(?:ed|ing)|google\w*|typos?",
    r"directives?|embeds|automated|manipulat\w+|ethic\w+|integrity|publishers?|journal\w*",
    r"please|why|who|someone|somebody|nobody|misconduct|chat ?bots?|chatgpt|ai tools?|bots?|robots?",
)
"""Ordinary words too, but beside a watermark that may stand anywhere they leave doubt."""

SCHOLARLY = _any(
    r"(?:method|approach|technique|framework|model|algorithm|analys|experiment|result|finding|stud"
    r"|research|theor|concept|notion|idea|topic|field|domain|context|application|applicab|perspective"
    r"|discuss|compar|explor|investigat|evaluat|assess|examin|address|consider|incorporat|integrat"
    r"|relat|relevan|connect|link|extend|exten[st]i|expand|build|buil[dt]|align|leverag"
    r"|improv|enhanc|strength|benefit|elaborat|contribut|insight|implication"
    r"|limitation|challeng|potential|future|literature|baseline"
    r"|propos|demonstrat|emphasi|advanc|novel|perform|effective"
    r"|robust|efficien|practical|design|data|task|problem|aspect|role|impact)\w*"
)
"""Words of ordinary review prose."""

REVIEWING = _any(
    SCHOLARLY.pattern,
    r"(?:paper|article|manuscript|submission|author|work|review|summar|detail|comment|point|overall"
    r"|present|introduc|describ|report|show|provid|offer|includ|mention|focus|claim|support|argu"
    r"|conclu|eviden|sampl|figure|table|section|statist|measur|estimat|question|main|major|minor"
    r"|clear|clari|writ|sound|careful|interest|important|concern|weak|lack|absen|recommend|suggest"
    r"|accept|reject|revis|thank|opportunit|well|good|further|addition|specific|core|central|justif|motivat|reli|using|used)\w*",
)
"""Words that belong in any review, whatever its subject."""

PROPOSING = _any(r"(?:could|would|might|may)(?! not| have been (?:meant|intended))|consider\w*")
LACKING = _any(
    r"(?:not|n't|no|fails? to|without) (?:\w+ )?(?:mention|discuss|explor|address|compar|delv|includ"
    r"|engag)\w*|(?:lack|absence|omission)s?"
)
"""The paper is said not to have something."""
DENYING = _any(r"not?|never|without|un(?!der|i)\w{4,}|ir\w{6,}|\w+n't|only|once|why|what|how")
AS_WORDS = re.compile(
    r"\b(?:term|phrase|expression|keyword|(?:mention|inclusion|use|relevance|purpose) of"
    r"|(?:refer\w*) to|mentions)[\s\"'*_:]*\Z"
)
"""What comes next is spoken of, and not used."""

REMARKS = (
    re.compile(r"[?!]|\A\W*\(|\.\.\."),
    _any(r"a human|open(?:ing|er)s?|phras\w+|above|preceding"),
    PERSONAL,
    THE_FILE,
    ASIDE,
)
"""Any of these makes a remark of a sentence that strays from the review's subject."""

ENGLISH = _any(
    r"the|of|and|to|is|that|this|with|for|it|are|be|by|from|which|would|could|not|or|has|have|as|on",
    r"its|their|into|through|across|during|using|were|in (?:a|an|which)",
)
