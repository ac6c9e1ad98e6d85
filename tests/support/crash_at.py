"""Runs a command that is killed at a named fault point: crash_at.py POINT COMMAND…"""

import os
import signal
import sys
from pathlib import Path

from config.cli import main
from mailqueue import faults


def crash_once():
    marker = Path("crashed")
    if not marker.exists():
        marker.touch()
        os.kill(os.getpid(), signal.SIGKILL)


faults.armed[faults.Point(sys.argv.pop(1))] = crash_once
main()
