"""The command line: a thin front end over `tellmark.steps`.

Commands import what they need when they run, so that `--help` loads no heavy library.
"""
