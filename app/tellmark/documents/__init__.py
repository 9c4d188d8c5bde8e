"""Manuscripts and review copies. `table.py` lists the types of document."""
