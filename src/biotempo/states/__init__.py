"""What cargo and microtubules share, with one rule for each thing."""
