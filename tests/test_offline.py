"""Nothing leaves the computer. strace sees native code's attempts too, and a network namespace stops them."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub.constants import HF_HUB_CACHE

from lusr_core.locations import ASSETS

ROOT = Path(__file__).parents[1]
PORT = 7860
LUSR = f"{shlex.quote(sys.executable)} -m lusr_core"
# Without /run, no name can be looked up through a daemon outside the namespace.
ISOLATE = ["unshare", "--map-root-user", "--net", "--mount", "bash", "-ec"]
SET_UP = 'ip link set lo up; mount -t tmpfs none /run; exec "$@"'
TRACE = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=connect,sendto,sendmsg,sendmmsg", "-o"]

VISIT = f"""
import json, signal, subprocess, sys, urllib.request
text = open(sys.argv[1]).read()
def ask(path, **body):
    data, kind = json.dumps(body).encode() if body else None, {{"Content-Type": "application/json"}}
    return urllib.request.urlopen(urllib.request.Request("http://127.0.0.1:{PORT}" + path, data, kind)).read().decode()
command = [sys.executable, "-m", "lusr_core", "serve", "--port", "{PORT}"]
with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as app:
    try:
        assert "The models are ready.\\n" in app.stderr
        assert "LUSR" in ask("/") and "LUSR" in ask("/v1/docs") and "verdict" in ask("/v1/examine", texts=[text])
        event = json.loads(ask("/gradio_api/call/score", data=[text, None, None]))["event_id"]
        assert "verdict" in ask("/gradio_api/call/score/" + event)
    finally:
        app.send_signal(signal.SIGTERM)
"""


@pytest.fixture
def traced(tmp_path):
    """Runs a shell script as a new user who has the models. Gives the addresses tried and the files left."""
    home, log = tmp_path / "home", tmp_path / "trace"
    (home / "tmp").mkdir(parents=True)
    # None of this process's variables, which may switch telemetry off or name a proxy.
    environment = {"PATH": f"{os.environ['PATH']}:/usr/sbin:/sbin", "HOME": home, "TMPDIR": home / "tmp"}
    environment |= {"HF_HUB_CACHE": HF_HUB_CACHE, "PYTHONPATH": ROOT, "OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"}

    def run(script):
        command = [*ISOLATE, SET_UP, "-", *TRACE, log, "bash", "-ec", script]
        subprocess.run(command, env=environment, cwd=home, check=True, timeout=1200)
        addresses = set(re.findall(r"\{sa_family=AF_INET6?, [^}]*", log.read_text()))
        own = f'htons({PORT}), sin_addr=inet_addr("127.0.0.1")'
        files = [path.relative_to(home).as_posix() for path in home.rglob("*") if path.is_file()]
        return [address for address in addresses if own not in address], files

    try:
        run("true")
    except (OSError, subprocess.CalledProcessError) as error:
        pytest.skip(f"needs Linux, with strace, ip, and leave to make a network namespace: {error}")
    return run


def test_a_native_attempt_and_a_stray_file_are_seen(traced):
    [address], files = traced("echo id > device; (echo event > /dev/tcp/127.0.0.1/9) || true")
    assert "htons(9)" in address and files == ["device"]


def test_the_commands_and_the_app_contact_no_one_and_leave_only_compiled_models(traced):
    essay = shlex.quote(str(ASSETS / "examples/essay.txt"))
    visit = shlex.join([sys.executable, "-c", VISIT])
    addresses, files = traced(f"{LUSR} score {essay}; {LUSR} examine {essay}; {visit} {essay}")
    assert addresses == []
    assert {file.partition("/compiled")[0] for file in files} == {".cache/huggingface/assets/lusr"}
