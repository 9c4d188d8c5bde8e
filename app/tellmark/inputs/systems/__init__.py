"""The exports of submission systems, one module each. `table.py` lists them."""
