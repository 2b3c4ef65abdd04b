"""Run `lusr serve` on a free loopback port."""

import socket
import subprocess
import time
from contextlib import contextmanager


@contextmanager
def serving(command, port=0, arguments=(), **options):
    with socket.create_server(("127.0.0.1", port)) as free:
        port = free.getsockname()[1]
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
