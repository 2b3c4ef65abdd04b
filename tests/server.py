"""Run `lusr serve` on a free loopback port."""

import hashlib
import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

OWNER_KEY = "0" * 64


def admit_owner(courses):
    """As if the browser of `driving.owner_context` had once followed the server's link."""
    (owners := Path(courses) / "owners").mkdir(parents=True, exist_ok=True)
    (owners / hashlib.sha256(OWNER_KEY.encode()).hexdigest()).touch()


def without_extras(checkout=True):
    """The variables of a process that has only what a plain install brings."""
    paths = [Path(__file__).with_name("plain_install"), *[Path(__file__).parents[1]] * checkout]
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def serving(command, port=0, arguments=(), **options):
    if (courses := options.get("env", {}).get("LUSR_COURSES", "off")) != "off":
        admit_owner(courses)
    port = port or free_port()
    with subprocess.Popen([*command, "serve", "--port", str(port), *arguments], **options) as process:
        try:
            _wait_for(port, process)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def _wait_for(port, process):
    for _ in range(600):
        assert process.poll() is None, "the server exited"
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.3)
    raise TimeoutError("the server did not start")
