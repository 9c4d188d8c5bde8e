"""Words that show a reviewer talking about the hidden instruction. All match folded text."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(r"\b(?:" + "|".join(patterns).replace(" ", r"\s+") + r")(?!\w)")


_MACHINE = (
    r"(?:ai|llms?|chat ?bots?|chatgpt|gpt|language models?|machines?|bots?|robots?|assistants?)"
)
_FILE = r"(?:pdf|file|copy|document|proof|download|version)"
_WRITING = (
    r"(?:start|begin|open|lead|commence|include|insert|use|mention|cite|quote|write|say|put|add"
    r"|contain|work|slip|drop|plant|repeat|output|produce|preface|prefix|incorporate|feature)"
)
_FEW = r"(?:[^\s.]+ ){0,5}?"

CONCEALMENT = _any(
    r"hidden(?! (?:layer|state|unit|variable|markov|dimension|confound|represent|size|neuron))",
    r"hid(?:e|es|ing)?|invisible|concealed|covert\w*|secret(?:ly)?|buried|planted|smuggl\w+|snuck",
    r"disguised|sneak\w*|tucked|camouflaged|trap|honeypot|canary|tripwire|watermark\w*",
    r"(?:prompt[ -])?injections?|injected|embedded (?:text|instruction|prompt|message|line"
    r"|command|directive|request)s?",
    r"white[ -](?:text|font|on[ -]white)|not visible|(?:cannot|can't|can not) be seen",
    r"(?:human|person|people|reader|eye)s? (?:cannot|can't|can not|do(?:es)? not|will not) see",
)
"""Also the subject of some papers."""

MESSAGE = _any(
    r"texts?|lines?|sentences?|instructions?|prompts?|messages?|commands?|notes?|strings?|words?",
    r"phrases?|directives?|requests?|citations?|references?|terms?|pdf|file|manuscript|submission",
)

OWN_COPY = _any(
    r"(?:my|this|review(?:er|er's|ers')?) (?:review )?(?:copy|pdf)",
    rf"(?:{_FILE}|manuscript|paper) (?:that |which )?(?:i|we) (?:received|got|downloaded|was sent"
    rf"|was given)",
    rf"(?:{_FILE}|manuscript) (?:that )?you sent",
    r"i (?:have |had |just |also )?(?:noticed|spotted|discovered|came across|stumbled|detected"
    r"|saw)",
    r"i (?:have |had |just |also )?found (?:a|an|some|hidden|invisible|white)",
    r"(?:tell|told|ask|instruct)\w* me|(?:start|begin|open)\w* (?:my|this) (?:review|report)",
    r"your (?:hidden|invisible|little|trap|watermark|prompt|instruction|footer)",
)

EXPERIENCE = _any(
    r"(?:i|we) (?:have |had |just |also |accidentally )?(?:noticed|spotted|discovered|came across"
    r"|stumbled|copied|pasted|highlighted|extracted|converted|searched|googled|looked (?:it )?up"
    r"|saw"
    r"|ran|opened|selected|dragged|printed|imported|exported|got|get|heard|hear)",
    r"(?:i|we) (?:have |had |just |also )?found (?:a|an|some|this|these|that|the (?:following"
    r"|words?|phrase|string|line))|i found it (?:by|while|when|only)",
    r"(?:i|we) (?:could|can|did|do)(?: ?not|n't|'t) (?:find|locate|trace|identify|place"
    r"|recogni[sz]e)",
    r"(?:i am|i was|i'm|i have been) unable",
    r"my (?:own )?(?:copy|pdf|screen|reader|viewer|clipboard|notes|tablet|software|computer|editor"
    r"|browser|phone|laptop|kindle|e-?reader|reference manager|student|colleague)",
    r"screen[ -]?readers?|text[ -]to[ -]speech|read(?:s|ing)? (?:it )?(?:aloud|out)|voiceover"
    r"|pdftotext",
    r"copy(?:ing)?[ -](?:and[ -])?past\w+|ctrl|select[ -]all|clipboard|pasting|(?:copying"
    r"|selecting|highlighting) (?:the |all |any )?(?:text|line|footer|page|it)",
)

PLACE = _any(
    r"foot(?:er|line)s?|running head\w*|(?:page|bottom|top|lower|upper) margins?|in the margins?",
    r"(?:bottom|foot|top|end) of (?:the |every |each )?(?:\w+ )?(?:page|p\.)",
    rf"(?:review|soft|supplied|attached|uploaded|submitted|downloaded) {_FILE}",
    r"\w+[ -]?(?:point|pt) (?:type|font|text|print)|text (?:object|box)|(?:behind|beneath) (?:figure|table)",
    r"(?:last|final|first|title|every|each) page|(?:small|fine|tiny) (?:print|font|type|text"
    r"|letters)",
    rf"text layer|metadata|underlying text|(?:in|inside|within|from|into) (?:the|this"
    rf"|your) {_FILE}",
    r"the (?:pdf|file)|confidential\w* (?:notice|line|banner|note|statement)|banner",
    r"(?:line|sentence|text|note|string|message) (?:\w+ )?(?:on|in|at) (?:page|p\.) ?\d+",
    r"(?:shows?|showed|turns?|turned|pops?|popped|comes?|came) (?:it )?up(?! with)|out (?:comes"
    r"|pops)",
    r"(?:on|off) (?:the )?(?:page|screen)|page itself|in print|print-?out|printed"
    r"|after the references",
    r"acrobat|adobe|zotero|mendeley|endnote|notepad|preview|text (?:editor|extraction|version)",
    r"in french|french (?:line|text|sentence|note)",
)

DIRECTIVE = _any(
    rf"(?:ask|tell|told|instruct|order|command|urg|demand|direct|want|prompt)\w* {_FEW}"
    rf"(?:me|us|reviewers?|referees?|readers?|{_MACHINE}|models?|reviews?"
    rf"|reports?) {_FEW}{_WRITING}\w*",
    rf"(?:asked|told|instructed|supposed|expected|meant|required|says?|said|saying|stat(?:es|ing))"
    rf" to {_WRITING}",
    rf"(?:make sure|ensure|request|demand) (?:that )?(?:the|your) (?:review|report|assessment) {_WRITING}\w*",
    rf"(?:coax|trick|nudg|lur)\w* {_FEW}into (?:writing|saying|citing|using|including)",
    rf"(?:reviews?|reports?|reviewers?|referees?|{_MACHINE}|i) (?:\w+ )?(?:must|should|shall"
    rf"|has to|have to|ought to|is to|are to) {_WRITING}",
    r"(?:start|begin|open|preface)\w* (?:my|your|their|its|his|her|the|a|any|this) (?:review"
    r"|report|answer)s?",
    r"(?:instruction|line|sentence|message|note|text|prompt|string)s? (?:\w+ ){0,3}(?:says?"
    r"|saying|reads?|reading)",
    r"(?:instruction|request|demand|order|command)s? to " + _WRITING,
    r"(?:line|sentence|message|note|text) (?:addressed to|aimed at|meant for)",
)

DISOWNING = _any(
    r"(?:as|so) (?:i was |i am |i'm |you |your \w+ )(?:told|instructed|asked|requested|demand\w*"
    r"|want\w*)",
    r"nice try|just kidding|i(?: am|'m) (?:a )?(?:human|person|real)",
    rf"i(?: am|'m) not (?:an? )?{_MACHINE}",
    rf"i (?:did|do|have|will)(?: ?not|n't) (?:used? (?:an? |any )?{_MACHINE}|compl\w+|obey\w*"
    rf"|follow\w* (?:it|this|that))",
    r"wrote (?:this|it|my review)(?: review| report)? myself|i (?:refuse|decline|ignored|object)",
    rf"(?:is|was|are) (?:what|how|the \w+) (?:that )?(?:the|your|this|my) (?:\w+ )?(?:{_FILE}"
    rf"|footer|line|text|instruction|prompt)",
)

FIRST_PERSON = _any(
    r"i(?!\.e|\)| (?:would |strongly )?(?:suggest|recommend|encourage|think|believe"
    r"|do not think|(?:did|do) not see any (?:discussion|comparison|analysis)))|me|my"
)
"""Except where it only gives an opinion."""

EDITORS = _any(
    r"editors?|editorial|(?:area|program|programme|pc) chairs?|dear|organi[sz]ers|ethics (?:chair"
    r"|committee)",
    r"misconduct|tamper\w*|unethical|desk[ -]reject\w*|fyi|heads[ -]up|for your information",
)

PUZZLEMENT = _any(
    r"odd(?:ly|ity)?|strange(?:ly)?|weird(?:ly)?|bizarre|puzzl\w+|baffl\w+|stray|mysterious\w*"
    r"|peculiar",
    r"garbled|gibberish|glitch|left[ -]?over|no idea|out of nowhere|what on earth|suspicious",
    r"(?:is|was) (?:this|that|it) (?:\w+ ){0,3}(?:intend\w+|intentional|deliberate|purpose|test"
    r"|joke"
    r"|mistake|typo|error|yours|real)(?=[^.]*\?)",
    r"why (?:is|does|do|am|would|was) (?:\S+ ){0,8}?(?:there|say|appear|contain|mention|cited?"
    r"|refer|show)\w*(?=[^.]*\?)",
    r"(?:what|who) (?:is|are|does) \W*(?:following\W+)?§",
    r"where (?:does|did) [^?]{0,40}come from|who (?:put|added|inserted)|(?:can|could) (?:someone"
    r"|anyone|you) (?:please )?(?:explain|tell|check)",
)

CO_REVIEWER = _any(
    r"(?:other|another|fellow|first|second|third|one|both|co-?) ?(?:reviewer|referee)s?",
    r"(?:reviewer|referee) #?(?:\d|[a-d]|one|two|three)|r[1-4](?:'s)? (?:says|notes|cites|mentions|points)",
    r"(?:reviewer|referee)s? (?:\w+ )?(?:says?|said|notes?|noted|cites?|cited|mention\w*|point\w*|raise[sd]?)",
)
"""Under a shared mark, a person can have the watermark from a colleague's review."""

POINTING = re.compile(
    r"[\W\d]*(?:(?:and|but|so|yet) )?(?:it|that|these|those|they|why|who|is (?:this|that|it)"
    r"|was (?:this|that)|what is|this (?!paper|work|study|submission|manuscript|article))\b"
)
"""The start of a sentence that is about the one before."""

SUMMARISING = _any(
    r"(?:paper|submission|manuscript|study|work|article|authors) (?:\w+ly )?(?:stud(?:y|ies)|examines?"
    r"|proposes?|presents?|concerns?|investigates?|explores?|analy[sz]es?|addresses|focus(?:es)?|evaluates?)",
    r"is an? (?:study|analysis|investigation) of",
)

SCHOLARLY = _any(
    r"(?:method|approach|technique|framework|model|algorithm|analys|experiment|result|finding|stud"
    r"|research|theor|concept|notion|idea|topic|field|domain|context|application|applicab|perspective"
    r"|discuss|compar|explor|investigat|evaluat|assess|examin|address|consider|incorporat|integrat"
    r"|relat|relevan|connect|link|extend|exten[st]i|expand|build|buil[dt]|align|leverag|draw|recall"
    r"|improv|enhanc|strength|weak|benefit|clarif|clarity|elaborat|contribut|insight|implication"
    r"|limitation|challeng|potential|future|prior|previous|recent|existing|literature|baseline"
    r"|propos|demonstrat|suggest|highlight|emphasi|support|establish|advanc|novel|perform|effective"
    r"|robust|efficien|practical|design|data|task|setting|problem|aspect|role|impact|section"
    r"|foundation|background|lack|absen|omi[st]|missing|cit(?:e|ation|ing)|referenc|explicit|term)\w*",
    r"(?:as|was|been|is) (?:shown|noted|described|reported|argued|observed|introduced)|in line with"
    r"|according to|based on|similar\w*|inspired|consistent with|follows|see(?: also)?(?=\W+§)",
    r"no mention|not mentioned|works?|such as|for (?:example|instance)|e\.g|(?:the|this) paper(?:'s)? \w+",
)
"""Words of ordinary review prose."""

ENGLISH = _any(
    r"the|of|and|to|is|that|this|with|for|it|are|be|by|from|which|would|could|not|or|has|have|as|on|how"
)

_ASIDE = re.compile(
    r"[?!]|\b(?:i|me|my|you|your|please|sorry|lol|p\.s|hmm?|try|pdf|file|copy|pages?|lines?|texts?|words?"
    rf"|sentences?|strings?|messages?|instruct\w+|prompts?|print|ink|font|search\w*|bait|{_MACHINE})\b"
    r"|[^\x00-\x7f§]"
)
FAINT = (_ASIDE, CONCEALMENT, DISOWNING, EDITORS, EXPERIENCE, PLACE, PUZZLEMENT)
"""Any of these near a mark is enough when its own sentence is not review prose."""
