"""The default method: a bank of Gaussian processes that all features share."""
