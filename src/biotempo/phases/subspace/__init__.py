"""The default method, which works on the Gram matrix of the times."""
