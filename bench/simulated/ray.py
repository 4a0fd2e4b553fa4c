"""Stands in for a Ray cluster of any size: each task runs at once, on a thread of the driver."""

from collections.abc import Callable
from concurrent import futures
from types import SimpleNamespace
from typing import Any

POOL = futures.ThreadPoolExecutor(max_workers=10_000)


def init(**_: object) -> None:
    pass


def nodes() -> list[dict[str, object]]:
    return [{"NodeID": "here", "Alive": True, "Resources": {"CPU": 10_000}}]


def get_runtime_context() -> SimpleNamespace:
    return SimpleNamespace(get_node_id=lambda: "here")


def remote(**_: object) -> Callable[[Callable[..., object]], SimpleNamespace]:
    def task(function: Callable[..., object]) -> SimpleNamespace:
        launcher = SimpleNamespace(remote=lambda *arguments: POOL.submit(function, *arguments))
        return SimpleNamespace(options=lambda **_: launcher)

    return task


def wait(pending: list[futures.Future[Any]], timeout: float) -> tuple[object, object]:
    return futures.wait(pending, timeout)


def get(pending: futures.Future[Any]) -> Any:
    return pending.result()
