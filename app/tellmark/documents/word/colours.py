"""The colours of a Word file's text, and of what lies behind it."""

import re

from tellmark.documents.word.package import Element, Package, local
from tellmark.documents.word.styles import Settings, attributes, value

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)

_LEAST_CONTRAST = 28  # of 255
_BRIGHTNESS = 0.3, 0.59, 0.11  # how much the eye makes of red, green and blue
_NAMED = {
    **{"black": "000000", "white": "FFFFFF", "red": "FF0000", "green": "00FF00", "blue": "0000FF"},
    **{"yellow": "FFFF00", "cyan": "00FFFF", "magenta": "FF00FF", "lightgray": "C0C0C0"},
    **{"darkgray": "808080", "darkblue": "000080", "darkcyan": "008080", "darkgreen": "008000"},
    **{"darkmagenta": "800080", "darkred": "800000", "darkyellow": "808000", "window": "FFFFFF"},
}
_THEME_NAMES = {
    **dict.fromkeys(("background1", "light1", "bg1"), "lt1"),
    **dict.fromkeys(("background2", "light2", "bg2"), "lt2"),
    **dict.fromkeys(("text1", "dark1", "tx1"), "dk1"),
    **dict.fromkeys(("text2", "dark2", "tx2"), "dk2"),
}


def parse_colour(given: str) -> Colour | None:
    word = given.strip().partition(" ")[0].removeprefix("#").lower()
    digits = _NAMED.get(word, "".join(2 * char for char in word) if len(word) == 3 else word)
    if not re.fullmatch("[0-9a-fA-F]{6}", digits):
        return None
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue


def alike(one: Colour | None, other: Colour | None) -> bool:
    if not (one and other):
        return False
    channels = zip(one, other, _BRIGHTNESS, strict=True)
    return sum(abs(a - b) * weight for a, b, weight in channels) < _LEAST_CONTRAST


def page_colour(package: Package) -> Colour:
    background = package.root.find("{*}background")
    if background is None:
        return WHITE
    settings = package.related_parts("settings")
    shown = any(each.find("{*}displayBackgroundShape") is not None for each in settings)
    return parse_colour(attributes(background).get("color", "") if shown else "") or WHITE


class Palette:
    """None stands for a colour that is not known, or that Word chooses so as to be seen."""

    def __init__(self, package: Package) -> None:
        self._theme: dict[str, Colour | None] = {"lt1": WHITE}
        for part in package.related_parts("theme"):
            for each in part.iterfind(".//{*}clrScheme/*/*"):
                slot = each.getparent()
                assert slot is not None
                self._theme[local(slot)] = parse_colour(each.get("val", "")) or parse_colour(
                    each.get("lastClr", "")
                )

    def _themed(self, name: str) -> Colour | None:
        return self._theme.get(_THEME_NAMES.get(name, name))

    def ink(self, look: Settings) -> Colour | None:
        fill, colour = look.get("textFill", {}), look.get("color", {})
        if "solidFill" in fill and "lumMod" not in fill:
            return parse_colour(fill.get("srgbClr", "")) or self._themed(fill.get("schemeClr", ""))
        is_plain = "themeTint" not in colour and "themeShade" not in colour
        themed = self._themed(colour.get("themeColor", "")) if is_plain else None
        return themed or parse_colour(colour.get("val", ""))

    def behind(self, look: Settings, ground: Colour | None) -> Colour | None:
        return parse_colour(value(look, "highlight")) or self.shading(look.get("shd", {}), ground)

    def shading(self, shade: dict[str, str], ground: Colour | None) -> Colour | None:
        pattern = shade.get("val", "clear")
        if pattern == "solid":
            return parse_colour(shade.get("color", "")) or (0, 0, 0)
        if pattern == "clear":
            return parse_colour(shade.get("fill", "")) or ground
        return ground if pattern == "nil" else None

    def drawn(self, fill: Element) -> Colour | None:
        """Of a shape's solid fill."""
        colour = next(fill.iterchildren("{*}*"), None)
        if colour is None or len(colour):
            return None
        given = colour.get("lastClr") or colour.get("val", "")
        return parse_colour(given) or self._themed(given)
