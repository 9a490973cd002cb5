"""A real, empty Gitea on loopback."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from tests.ports import free_port

GITEA = shutil.which("gitea")
ADMIN, PASSWORD = "boss", "only-for-tests-1"
NOBODY = 65534
SETTINGS = """
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[oauth2]
JWT_SIGNING_ALGORITHM = ES256
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
"""

needs_gitea = pytest.mark.skipif(not GITEA, reason="needs `gitea` on PATH: conda-forge has it")


@contextmanager
def running_gitea():
    """Gives a client for its API, as its administrator."""
    with tempfile.TemporaryDirectory() as home:
        port, settings = free_port(), Path(home, "app.ini")
        settings.write_text(SETTINGS.format(port=port))
        options = {"env": {"HOME": home, "USER": "nobody", "PATH": os.environ["PATH"]}, "cwd": home}
        if os.geteuid() == 0:  # Gitea wants an ordinary user
            for path in (home, settings):
                os.chown(path, NOBODY, NOBODY)
            options |= {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        command = [GITEA, "--work-path", home, "--config", settings]
        admin = f"--admin --username {ADMIN} --password {PASSWORD} --email boss@example.com"
        for step in ("migrate", f"admin user create {admin} --must-change-password=false"):
            subprocess.run([*command, *step.split()], check=True, **options)
        with (
            subprocess.Popen([*command, "web"], **options) as process,
            httpx.Client(
                base_url=f"http://127.0.0.1:{port}/api/v1", auth=(ADMIN, PASSWORD), timeout=60, trust_env=False
            ) as api,
        ):
            try:
                while process.poll() is None:
                    with suppress(httpx.ConnectError):
                        api.get("/version")
                        break
                    time.sleep(0.1)
                yield api
            finally:
                process.kill()
