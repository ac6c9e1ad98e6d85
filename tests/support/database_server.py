"""A private MariaDB, or MySQL, on loopback."""

import getpass
import os
import shutil
import subprocess
import tempfile
import uuid
from importlib.util import find_spec
from pathlib import Path

from tests.support.waiting import free_port, wait_for

# The folder of a MySQL 8 installation, to run the MariaDB suites on that instead.
MYSQL_DIR = os.environ.get("MYSQL_DIR")
SEARCH_PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])


def server_program():
    if not find_spec("MySQLdb"):
        return None
    return f"{MYSQL_DIR}/bin/mysqld" if MYSQL_DIR else shutil.which("mariadbd", path=SEARCH_PATH)


class DatabaseServer:
    """The user is root, with no password."""

    def __init__(self, *options):
        self.folder = Path(tempfile.mkdtemp(prefix="mailqueue-db-"))
        self.port = free_port()
        self.common = ["--no-defaults", f"--datadir={self.folder}/data", f"--tmpdir={self.folder}"]
        self.options = list(options)
        self.process = None

    def __enter__(self):
        if MYSQL_DIR:
            install = [server_program(), *self.common, "--initialize-insecure"]
            self.options.append("--mysqlx=0")
        else:
            install = [
                shutil.which("mariadb-install-db", path=SEARCH_PATH),
                *self.common,
                "--auth-root-authentication-method=normal",
                "--skip-test-db",
            ]
        subprocess.run(install, check=True, capture_output=True)
        self.start()
        return self

    def __exit__(self, *details):
        self.kill()
        shutil.rmtree(self.folder)

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                [
                    server_program(),
                    *self.common,
                    f"--user={getpass.getuser()}",
                    f"--socket={self.folder}/socket",
                    f"--port={self.port}",
                    "--bind-address=127.0.0.1",
                    *self.options,
                ],
                stdout=log,
                stderr=log,
            )
        wait_for(self.answers, 60, "the database to start")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def answers(self):
        import MySQLdb

        assert self.process.poll() is None, (self.folder / "log").read_text()
        try:
            return self.sql("SELECT 1")
        except MySQLdb.OperationalError:
            return False

    def connect(self, database=""):
        import MySQLdb

        return MySQLdb.connect(
            host="127.0.0.1",
            port=self.port,
            user="root",
            database=database,
            charset="utf8mb4",
            autocommit=True,
        )

    def sql(self, statement, values=None, database=""):
        with self.connect(database) as connection, connection.cursor() as cursor:
            cursor.execute(statement, values)
            return list(cursor.fetchall())

    def create_database(self, options=""):
        name = f"shop_{uuid.uuid4().hex[:8]}"
        self.sql(f"CREATE DATABASE {name} {options}")
        return name

    def url(self, database):
        return f"mysql://root@127.0.0.1:{self.port}/{database}"
