"""The Manuscripts tab, and what is dropped anywhere on the window."""
