"""Every scheme, by name."""

from tellmark.schemes.base import Scheme
from tellmark.schemes.citation import Citation
from tellmark.schemes.in_context.acrostic import Acrostic
from tellmark.schemes.in_context.initials import Initials
from tellmark.schemes.in_context.lexical import Lexical
from tellmark.schemes.in_context.zero_width import ZeroWidth
from tellmark.schemes.phrases import Phrases
from tellmark.schemes.start import Start
from tellmark.schemes.term import Term

SCHEMES: dict[str, type[Scheme]] = {
    scheme.name: scheme
    for scheme in (Citation, Start, Term, Phrases, ZeroWidth, Initials, Lexical, Acrostic)
}
