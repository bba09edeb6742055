"""`python -m biotempo` is the `biotempo` command."""

import sys

from biotempo.cli import main

if __name__ == "__main__":
    sys.exit(main())
