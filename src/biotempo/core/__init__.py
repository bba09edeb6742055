"""What every other package leans on: errors, units, compilation and batching."""
