"""The databases that the first release made; released/record.py says how."""

import subprocess
from pathlib import Path

RELEASED = Path(__file__).parent / "released"


def load(dump, server, database):
    client = ["mariadb", "--no-defaults", "--host=127.0.0.1", f"--port={server.port}", "-uroot"]
    subprocess.run([*client, database], input=(RELEASED / dump).read_bytes(), check=True)
