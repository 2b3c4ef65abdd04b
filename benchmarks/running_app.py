"""A server of the benchmark's own, on loopback."""

import os
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil


@contextmanager
def running_app(*options: str) -> Iterator[tuple[str, psutil.Process]]:
    """Its address and process, once the first page is served. It keeps no courses."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", "lusr_core", "serve", "--port", str(port), *options]
    with subprocess.Popen(command, env=os.environ | {"LUSR_COURSES": "off"}, stdout=subprocess.DEVNULL) as server:
        try:
            _wait_for_page(url, server)
            yield url, psutil.Process(server.pid)
        finally:
            server.kill()


def _wait_for_page(url: str, server: subprocess.Popen[bytes]) -> None:
    while server.poll() is None:
        with suppress(OSError), urllib.request.urlopen(url, timeout=60):
            return
        time.sleep(0.05)
    sys.exit("The server did not start.")
