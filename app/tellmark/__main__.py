"""The `tellmark` command."""

_ENGINE_OF = {
    "mark": "tellmark.documents.pdf.marking",
    "screen": "tellmark.documents.pdf.screening.screen",
    "audit": "tellmark.documents.pdf.identifying",
}
"""The commands that always need a worker, and what it takes longest to import."""


def main() -> None:
    import atexit
    import gc
    import multiprocessing
    import os
    import sys
    from contextlib import ExitStack

    # Nothing here multiplies large matrices, and OpenBLAS's idle threads slow every worker's start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Rows hold no cycles, and by default they are searched for them often, and again at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    multiprocessing.freeze_support()  # in an installed app, workers start through this same program
    with ExitStack() as stack:
        if engine := _ENGINE_OF.get("".join(sys.argv[1:2])):
            from tellmark.workers import head_start

            stack.enter_context(head_start(1, engine))
        from tellmark.cli.app import run

        run()


if __name__ == "__main__":
    main()
