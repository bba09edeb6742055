import pytest


@pytest.fixture(scope="session", autouse=True)
def figures_as_svg_only():
    """The other formats would triple the time of every report. `test_exports` covers them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("biotempo.report.charts.FORMATS", ("svg",))
        yield
