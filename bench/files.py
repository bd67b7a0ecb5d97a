"""`check` against conftest, and `check` and `audit` at ten times the size."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import objects
from documents import yaml_stream
from harness import HERE, PLIMSOLL, ControlPlane, Cost, Json, measure

ROUNDS = 3


def namespace(number: int) -> list[Json]:
    """100 objects, in an order that can be applied. One Deployment has a fault."""
    name = f"team-{number}"
    items = objects.namespace_with_basics(name) + [item for app in range(24) for item in objects.application(f"app-{app}", name)]
    items[-2]["spec"]["template"]["spec"]["hostNetwork"] = True
    return items


def compare(commands: dict[str, list[str]], folder: Path) -> dict[str, Cost]:
    """The medians of interleaved rounds."""
    rounds = [{name: measure(command, folder / f"{name}.out") for name, command in commands.items()} for _ in range(ROUNDS)]
    costs = {name: Cost(*(median(vars(own[name])[field] for own in rounds) for field in vars(rounds[0][name]))) for name in commands}
    for name, cost in costs.items():
        print(f"{name:28} {cost.cpu_seconds:6.2f} s CPU  {cost.wall_seconds:6.2f} s  {cost.mebibytes:5.0f} MiB")
    return costs


def judged(folder: Path, name: str) -> int:
    return json.loads((folder / f"{name}.out").read_text())["summary"]["objects"]


def print_growth(small: Cost, large: Cost) -> None:
    time, cpu = large.wall_seconds / small.wall_seconds, large.cpu_seconds / small.cpu_seconds
    print(f"ten times the size: {time:.1f}x the time, {cpu:.1f}x the CPU, {large.mebibytes / small.mebibytes:.1f}x the memory")


def run_check(_: ExitStack, folder: Path) -> None:
    text = yaml_stream(namespace(0))
    for name, files in [("small", 100), ("large", 1000)]:
        (folder / name).mkdir()
        for number in range(files):
            (folder / name / f"{number}.yaml").write_text(text.replace("team-0", f"team-{number}"))
    (folder / "one.yaml").write_text("".join(file.read_text() for file in (folder / "small").iterdir()))
    check = [PLIMSOLL, "check", "--complete", "--output", "json"]
    commands = {
        "conftest, 10,000": ["conftest", "test", "--output", "json", "--policy", str(HERE / "conftest.rego"), str(folder / "small")],
        "check, 10,000": [*check, str(folder / "small")],
        "check, 10,000 in one file": [*check, str(folder / "one.yaml")],
        "check, 100,000": [*check, str(folder / "large")],
    }
    costs = compare(commands, folder)
    assert [judged(folder, name) for name in list(commands)[1:]] == [10_000, 10_000, 100_000]
    assert (folder / "conftest, 10,000.out").read_text().count("hostNetwork") == 100
    print(f"conftest uses {costs['conftest, 10,000'].cpu_seconds / costs['check, 10,000'].cpu_seconds:.1f}x the CPU")
    print_growth(costs["check, 10,000"], costs["check, 100,000"])


def run_audit(stack: ExitStack, folder: Path) -> None:
    def fill(plane: ControlPlane, number: int) -> None:
        api = plane.client()
        for item in namespace(number):
            api.call("POST", objects.path_of(item), item)

    commands: dict[str, list[str]] = {}
    for namespaces in (21, 210):
        plane = ControlPlane(stack, folder / str(namespaces))
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(fill, [plane] * namespaces, range(namespaces)))
        commands[f"audit, {namespaces * 100:,}"] = [PLIMSOLL, "audit", "--output", "json", "--kubeconfig", plane.kubeconfig]
    costs = compare(commands, folder)
    print("objects judged:", [judged(folder, name) for name in commands])
    print_growth(*costs.values())
