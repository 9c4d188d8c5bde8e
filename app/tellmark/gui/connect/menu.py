"""Its entries of the Campaign menu. Each loads its dialog when chosen, which keeps start-up short."""

from tellmark.gui.menu_entry import MenuEntry

ENTRIES: list[MenuEntry] = []
