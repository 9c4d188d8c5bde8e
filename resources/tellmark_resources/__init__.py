"""Word lists, the sample and icons. SOURCES.md gives the source and licence of each."""
