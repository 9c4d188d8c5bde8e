"""What a run or a paragraph looks like, once its styles and the file's defaults are applied."""

from functools import cache

from tellmark.documents.word.package import Element, Package, local
from tellmark.documents.word.placement import twips

Settings = dict[str, dict[str, str]]
"""Each property's attributes by its name, all without namespaces."""

_DEEPEST_STYLE = 30


def attributes(element: Element) -> dict[str, str]:
    return {str(name).rpartition("}")[2]: str(value) for name, value in element.items()}


def settings_in(properties: Element | None) -> Settings:
    found: Settings = {}
    for each in () if properties is None else properties.iterchildren("{*}*"):
        found[local(each)] = attributes(each)
        if local(each) == "textFill":
            found["textFill"] = {local(e): attributes(e).get("val", "") for e in each.iter("{*}*")}
        elif local(each) == "tabs":
            stops = map(attributes, each.iterchildren("{*}tab"))
            found["tabs"] = {stop.get("pos", ""): stop.get("val", "") for stop in stops}
    return found


def merged(*layers: Settings) -> Settings:
    found: Settings = {}
    for layer in layers:
        for name, given in layer.items():
            is_partial = name in ("ind", "spacing", "framePr", "rFonts", "tabs")
            found[name] = found.get(name, {}) | given if is_partial else given
    return found


def is_on(settings: Settings, switch: str) -> bool:
    return switch in settings and settings[switch].get("val") not in ("0", "false", "off")


def value(settings: Settings, name: str, attribute: str = "val") -> str:
    return settings.get(name, {}).get(attribute, "")


class Styles:
    def __init__(self, package: Package) -> None:
        self._styles: dict[str, Element] = {}
        self._usual = ""
        self._defaults: dict[str, Settings] = {"rPr": {}, "pPr": {}}
        self.of_style = cache(self._of_style)
        for part in package.related_parts("styles"):
            for kind in self._defaults:
                self._defaults[kind] = settings_in(part.find(f"{{*}}docDefaults/*/{{*}}{kind}"))
            for style in part.iterfind("{*}style"):
                its = attributes(style)
                # Under a blank id, it would be the style of all that names none.
                if name := its.get("styleId") or value(settings_in(style), "name"):
                    self._styles[name] = style
                if its.get("type") == "paragraph" and its.get("default") in ("1", "true", "on"):
                    self._usual = name

    def lineage(self, name: str) -> list[Element]:
        """A style and those that it is based on, the most basic first."""
        found: list[Element] = []
        while name in self._styles and len(found) < _DEEPEST_STYLE:
            found.insert(0, self._styles[name])
            name = value(settings_in(self._styles[name]), "basedOn")
        return found

    def _of_style(self, name: str, kind: str) -> Settings:
        return merged(*(settings_in(style.find(f"{{*}}{kind}")) for style in self.lineage(name)))

    def of_paragraph(
        self, paragraph: Element, table_style: str = "", in_cell: Settings | None = None
    ) -> tuple[Settings, Settings]:
        """Its own settings, and those that its runs start from."""
        own = settings_in(paragraph.find("{*}pPr"))
        name = value(own, "pStyle") if value(own, "pStyle") in self._styles else self._usual
        block, runs = (
            merged(
                self._defaults[kind],
                self.of_style(table_style, kind),
                cell,
                self.of_style(name, kind),
            )
            for kind, cell in (("pPr", {}), ("rPr", in_cell or {}))
        )
        return merged(block, own), runs

    def of_run(self, run: Element, inherited: Settings) -> Settings:
        own = settings_in(run.find("{*}rPr"))
        return (
            merged(inherited, self.of_style(value(own, "rStyle"), "rPr"), own) if own else inherited
        )


def font_size(look: Settings) -> float:
    """In points. Right-to-left and other complex scripts have a size of their own."""
    is_complex = is_on(look, "rtl") or is_on(look, "cs")
    given = (is_complex and value(look, "szCs")) or value(look, "sz")
    return twips(given) / (2 if given.replace(".", "").isdecimal() else 20) if given else 10
