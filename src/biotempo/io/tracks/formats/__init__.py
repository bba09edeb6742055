"""Other programs' files. A module lists its `FORMATS`, and has a line in `registry`."""
