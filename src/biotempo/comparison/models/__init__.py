"""Models of a condition: a few numbers, averaged over its tracks, and a distance between two."""
