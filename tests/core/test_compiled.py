import numpy as np

from biotempo.core.compiled import kernel


def test_a_kernel_runs_even_when_it_cannot_be_cached():
    # A function with no source file has nowhere to keep a cache, as in a read-only install.
    homeless = eval("lambda values: values[0] + values[1]")
    assert kernel(homeless)(np.array([1.0, 2.0])) == 3
