"""Start training runs, and read what they leave."""

import json
import os
import socket
import subprocess
import sys

from safetensors.torch import load_file


def tensors(run):
    return {name: value for file in (run / "weights").rglob("*.safetensors") for name, value in load_file(file).items()}


def log(run):
    return [json.loads(line) for line in (run / "log.jsonl").read_text().splitlines()]


def in_two_processes(*command):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launcher = ["torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}"]
    loopback = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo", "OMP_NUM_THREADS": "1"}
    subprocess.run(
        [sys.executable, "-m", *launcher, "-m", "lusr_core", *command, "--device", "cpu"],
        env=os.environ | loopback,
        check=True,
        timeout=300,
    )
