"""The plugin, run in WordPress against the service."""

import pytest

MARKS = [pytest.mark.only_on("mariadb"), pytest.mark.xdist_group("wordpress")]
