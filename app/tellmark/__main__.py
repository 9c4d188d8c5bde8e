"""The `tellmark` command."""


def main() -> None:
    import atexit
    import gc
    import multiprocessing
    import os

    # Nothing here multiplies large matrices, and OpenBLAS's idle threads slow every worker's start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Rows hold no cycles, and by default they are searched for them often, and again at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    multiprocessing.freeze_support()  # in an installed app, workers start through this same program
    from tellmark.cli.app import run

    run()


if __name__ == "__main__":
    main()
