"""The matrix X, the tests and the error budget. No files, no PDFs.

Choosing is blind: no method in `methods.METHODS` is given the marks. Only
`consulting.consult` and `holm.holm` see them.
"""
