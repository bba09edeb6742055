import numpy as np

from biotempo.core.compiled import kernel, on_compiling


def test_a_kernel_runs_even_when_it_cannot_be_cached():
    # A function with no source file has nowhere to keep a cache, as in a read-only install.
    homeless = eval("lambda values: values[0] + values[1]")
    assert kernel(homeless)(np.array([1.0, 2.0])) == 3


def test_only_a_call_that_compiles_is_announced():
    announced, doubled = [], kernel(eval("lambda value: 2 * value"))
    with on_compiling(lambda: announced.append(True)):
        doubled(1.0)
        assert announced
        announced.clear()
        doubled(2.0)
    assert not announced
