"""Carriers, placement, verification and screening. Knows nothing of campaigns."""

# For workers to import ahead of their first job, while the parent stays free of the engines.
MARKING_MODULE = f"{__name__}.marking"
SCREENING_MODULE = f"{__name__}.screening.screen"
IDENTIFYING_MODULE = f"{__name__}.identifying"
