"""The output folder: an offline page, tables and figures. It renders results, and computes none."""
