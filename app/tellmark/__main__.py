"""The `tellmark` command."""


def main() -> None:
    import multiprocessing

    multiprocessing.freeze_support()  # in an installed app, workers start through this same program
    from tellmark.cli.app import run

    run()


if __name__ == "__main__":
    main()
