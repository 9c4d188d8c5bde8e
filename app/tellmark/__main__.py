"""The `tellmark` command."""


def main() -> None:
    import atexit
    import gc
    import multiprocessing
    import os

    from tellmark.garbage import collect_seldom

    # Nothing here multiplies large matrices, and OpenBLAS's idle threads slow every worker's start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_seldom()
    atexit.register(gc.freeze)  # and not once more at exit
    multiprocessing.freeze_support()  # in an installed app, workers start through this same program
    from tellmark.cli.app import run

    run()


if __name__ == "__main__":
    main()
