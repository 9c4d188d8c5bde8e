"""The office's own things, as typed values. It imports no file format and no database."""
