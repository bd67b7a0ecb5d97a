"""`check .` on a repository, against rendering the same roots on all cores."""

import json
import os
from contextlib import ExitStack
from pathlib import Path

import objects
from documents import yaml_stream
from files import compare
from harness import PLIMSOLL

APPLICATIONS = 20
OBJECT_SETS = 6
ENVIRONMENTS = ["dev", "staging", "prod"]


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def manifests(name: str) -> str:
    items = [item for number in range(OBJECT_SETS) for item in objects.application(f"{name}-{number}", "default")]
    return yaml_stream(items)


def run(_: ExitStack, folder: Path) -> None:
    top, commands = folder / "repository", []
    for number in range(APPLICATIONS):
        name = f"app-{number}"
        write(top / name / "base/all.yaml", manifests(name))
        write(top / name / "base/kustomization.yaml", "resources: [all.yaml]\n")
        for environment in ENVIRONMENTS:
            write(top / name / environment / "kustomization.yaml", f"namespace: {environment}\nresources: [../base]\n")
            commands.append(f"kubectl kustomize {top / name / environment}")
        chart = top / "charts" / name
        write(chart / "Chart.yaml", f"apiVersion: v2\nname: {name}\nversion: 1.0.0\n")
        write(chart / "templates/all.yaml", manifests(name).replace('"default"', "{{ .Release.Namespace }}"))
        commands.append(f"helm template {chart}")
    write(folder / "commands", "\n".join(commands) + "\n")

    render = ["xargs", "-a", str(folder / "commands"), "-P", str(len(os.sched_getaffinity(0))), "-L", "1", "env"]
    costs = compare({"rendering alone": render, "check": [PLIMSOLL, "check", "--output", "json", str(top)]}, folder)
    report = json.loads((folder / "check.out").read_text())
    assert not report["leftOut"], report["leftOut"]
    assert report["summary"]["objects"] == (folder / "rendering alone.out").read_text().count("\nkind: ")
    ratio = costs["check"].wall_seconds / costs["rendering alone"].wall_seconds
    print(f"{len(commands)} roots, {report['summary']['objects']} objects: check takes {ratio:.2f}x the time of rendering")
