import os
from unittest import mock

from laptime.core.home import Home
from laptime.orchestration.run_history import instance_of


def test_dagster_still_has_the_private_module_that_captures_no_output(tmp_path):
    with mock.patch.dict(os.environ), instance_of(Home.create(tmp_path)) as instance:
        assert type(instance.compute_log_manager).__name__ == "NoOpComputeLogManager"
