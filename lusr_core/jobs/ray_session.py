"""Start a Ray that only this computer can reach, or join a cluster."""

import logging
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from unittest import mock

from ..errors import InputError
from ..extras import require

_QUIET = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_BACKEND_LOG_LEVEL": os.environ.get("RAY_BACKEND_LOG_LEVEL", "fatal")}
# Despite its name, this keeps every socket on loopback on Linux too.
_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
# Ray would otherwise take a third of the memory.
_OBJECT_STORE_BYTES = 2**28


@contextmanager
def ray_session(address: str | None = None) -> Iterator[None]:
    """Within a program that has started Ray itself, this uses that one and leaves it running."""
    require("ray")
    if "ray" in sys.modules and sys.modules["ray"].is_initialized():
        yield
        return
    # With a token of its own, other users of this computer cannot join, and Ray writes none to the home folder.
    own = {} if address else _LOOPBACK | {"RAY_AUTH_TOKEN": secrets.token_hex(32)}
    with mock.patch.dict(os.environ, _QUIET | own):
        import ray

        try:
            _join(address) if address else _start()
            yield
        finally:
            ray.shutdown()


def _start() -> None:
    import ray
    from ray._private import node, ray_constants

    # Even without a dashboard or usage statistics, Ray starts a server that asks the clouds' metadata services where
    # it is. No option turns that off, and Ray Data does not need the server.
    def no_api_server(self: node.Node, **options: object) -> None:
        self._webui_url = None

    with (
        mock.patch.object(node.Node, "start_api_server", no_api_server),
        mock.patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),  # in case Ray was imported earlier
    ):
        ray.init(
            address="local",
            include_dashboard=False,
            object_store_memory=_OBJECT_STORE_BYTES,
            log_to_driver=False,
            logging_level=logging.ERROR,
        )


def _join(address: str) -> None:
    import ray

    if "://" in address:
        raise InputError("Ray Data cannot run through Ray Client. Run this on a node of the cluster, with HOST:PORT.")
    try:
        ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        raise InputError(f"Cannot join the Ray cluster at {address}: {error}") from error
