"""The method of Omranian et al. (2013): phases whose co-expression networks differ most."""
