"""The `dossim` command, and `python -m dossim`."""

from dossim.cli.main import main

if __name__ == "__main__":
    main()
