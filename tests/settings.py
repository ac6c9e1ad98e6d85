"""The real settings, on a throw-away data folder and whatever the environment says."""

import atexit
import os
import shutil
import tempfile
from importlib.util import find_spec

_folder = tempfile.mkdtemp(prefix="mailqueue-test-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

from config import environment  # noqa: E402

# A developer's own .env or variables must never point the tests at a real shop.
for _name in environment.NAMES:
    os.environ.pop(_name, None)
environment.read_file, _read_file = lambda path: {}, environment.read_file
os.environ["MAILQUEUE_DATA_DIR"] = _folder
if os.environ.get("TEST_DATABASE", "sqlite") != "sqlite" and find_spec("MySQLdb"):
    # conftest.py starts the server, and fills in its port.
    os.environ["DATABASE_URL"] = "mysql://root@127.0.0.1:1/mailqueue"

from config.settings import *  # noqa: E402, F403

environment.read_file = _read_file
os.environ.pop("DATABASE_URL", None)
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):  # noqa: F405
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}  # noqa: F405
ALLOWED_HOSTS = [*ALLOWED_HOSTS, "testserver"]  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
