"""One module for each program whose files need more than a set of column names."""
