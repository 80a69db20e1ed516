"""Holds a variant of an algorithm against the reference."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


def check_variant(
    variant: Callable[..., Any],
    reference: Callable[..., Any],
    inputs: st.SearchStrategy[Any],
    *,
    max_examples: int | None = None,
    tolerance: float = 0.0,
    **options: Any,
) -> None:
    """Assert that `variant` gives what `reference` gives, and leaves its input as it was.

    On a difference, Hypothesis shrinks the input and shows it with the AssertionError.

    Parameters
    ----------
    variant, reference : callable
        Each is called as ``function(input, **options)`` and returns an array or a tuple of them.
    inputs : strategy
        Such as `images()` or `point_sets()`.
    max_examples : int, optional
        By default, that of the current Hypothesis profile.
    tolerance : float
        The absolute difference that is allowed.
    **options
        Passed to both functions. One that is a strategy is drawn anew for each example.

    Examples
    --------
    >>> from sightwalk import reference, testing, visibility
    >>> testing.check_variant(
    ...     visibility.degree_map, reference.visibility.degree_map, testing.images(), max_examples=5
    ... )
    """
    drawn = {
        name: option if isinstance(option, st.SearchStrategy) else st.just(option)
        for name, option in options.items()
    }

    # The reference is slow by design.
    @settings(
        max_examples=max_examples or settings().max_examples,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    @given(inputs, st.fixed_dictionaries(drawn))
    def agrees(value: Any, chosen: dict[str, Any]) -> None:
        expected, before = reference(value, **chosen), np.copy(value)
        found = variant(value, **chosen)
        np.testing.assert_array_equal(value, before, "the variant changed its input")
        assert np.shape(found) == np.shape(expected), "the shapes differ"
        masks = np.ma.getmaskarray(found), np.ma.getmaskarray(expected)
        np.testing.assert_array_equal(*masks, "the masks differ")
        filled = np.ma.filled(found, 0), np.ma.filled(expected, 0)
        if tolerance:
            np.testing.assert_allclose(*filled, rtol=0, atol=tolerance)
        else:
            np.testing.assert_array_equal(*filled)

    agrees()
