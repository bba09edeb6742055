"""The papers that a methods paragraph may cite."""

TITLES = {
    "Benjamini and Hochberg (1995)": (
        "Controlling the false discovery rate: a practical and powerful approach to multiple "
        "testing."
    ),
    "Bhattacharya et al. (2008)": (
        "A general modeling and visualization tool for comparing different members of a group: "
        "application to studying tau-mediated regulation of microtubule dynamics."
    ),
    "Falin and Tyler (2011)": (
        "Using interpolation to estimate system uncertainty in gene expression experiments. "
        "PLoS ONE. doi:10.1371/journal.pone.0022071"
    ),
    "Omranian et al. (2013)": "Network-based segmentation of biological multivariate time series.",
    "Petrov et al. (2007)": (
        "Studying molecular motor-based cargo transport: what is real and what is noise?"
    ),
    "Smyth (2004)": (
        "Linear models and empirical Bayes methods for assessing differential expression in "
        "microarray experiments."
    ),
}


def references(methods: str) -> list[str]:
    """Each paper that a paragraph cites, with its title.

    Examples
    --------
    >>> references("After Omranian et al. (2013), phases were found.")
    ['Omranian et al. (2013). Network-based segmentation of biological multivariate time series.']
    """
    return [f"{cited}. {title}" for cited, title in TITLES.items() if cited in methods]
