"""Making and writing Kubernetes objects, for the training and for the benchmarks."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

Json = dict[str, Any]


def named(api_version: str, kind: str, name: str, namespace: str = "", labels: Json | None = None, **rest: object) -> Json:
    metadata: Json = {"name": name} | ({"namespace": namespace} if namespace else {}) | ({"labels": labels} if labels else {})
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **rest}


def yaml_stream(items: Iterable[Json], write_scalar: Callable[[object], str] = json.dumps) -> str:
    """Block style, as people write manifests."""
    return "".join("---\n" + "\n".join(yaml_lines(item, write_scalar)) + "\n" for item in items)


def yaml_lines(value: Json | list[object], write_scalar: Callable[[object], str]) -> Iterator[str]:
    members = [(f"{key}:", item) for key, item in value.items()] if isinstance(value, dict) else [("-", item) for item in value]
    for lead, item in members:
        if not (item and isinstance(item, (dict, list))):
            yield f"{lead} {write_scalar(item)}"
            continue
        first, *rest = yaml_lines(item, write_scalar)
        yield from [f"- {first}"] if lead == "-" else [lead, f"  {first}"]
        yield from (f"  {line}" for line in rest)
