"""Hypothesis is seeded, and quick unless GABBRO_TEST_EXAMPLES asks for more."""

import os

from hypothesis import HealthCheck, settings

settings.register_profile(
    "gabbro",
    max_examples=int(os.environ.get("GABBRO_TEST_EXAMPLES", "60")),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("gabbro")
