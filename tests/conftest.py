import signal

import pytest
from hypothesis import HealthCheck, settings

from sightwalk import _core

# The backend fixture only sets a switch, so examples can share it.
settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=100_000)
settings.load_profile("quick")

# A run started in the background ignores Ctrl-C, and the tests of it would hang.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(params=_core.available_backends())
def backend(request):
    """Run the test once on each SIMD back end that this CPU has."""
    previous = _core.choose_backend(request.param)
    yield request.param
    _core.choose_backend(previous)
