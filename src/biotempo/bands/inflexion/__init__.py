"""The method of Falin and Tyler (2011): all paths with no inflexion beyond the measured ones."""
