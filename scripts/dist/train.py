"""Gives an instrumented binary everyday work, so that the compiler learns which code is hot: train.py BINARY."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from applications import application, cluster
from documents import Json, yaml_stream

PLIMSOLL: str = sys.argv[1]
EXAMPLES: Path = Path(__file__).resolve().parents[2] / "examples"
# How often each review is sent over each protocol.
REPEATS = 20


def field_set(value: object) -> Json:
    return {f"f:{key}": field_set(member) for key, member in value.items()} if isinstance(value, dict) else {}


def review(item: Json, is_update: bool) -> Json:
    group, _, version = item["apiVersion"].rpartition("/")
    kind = {"group": group, "version": version, "kind": item["kind"]}
    resource = {"group": group, "version": version, "resource": item["kind"].lower() + "s"}
    managed = {"manager": "helm", "operation": "Update", "fieldsType": "FieldsV1", "fieldsV1": field_set(item)}
    metadata = item["metadata"] | {"uid": "3f0c7d52-81aa-4e6b-b0c4-5d2f9e7a1c08", "managedFields": [managed]}
    request = {"uid": metadata["uid"], "kind": kind, "resource": resource, "requestKind": kind, "requestResource": resource}
    request |= {"name": metadata["name"], "namespace": metadata["namespace"], "operation": "UPDATE" if is_update else "CREATE"}
    request |= {"userInfo": {"username": "deployer", "groups": ["system:authenticated"]}, "object": item | {"metadata": metadata}}
    request |= {"oldObject": item if is_update else None, "dryRun": False}
    return {"kind": "AdmissionReview", "apiVersion": "admission.k8s.io/v1", "request": request}


def serve(folder: Path, route: str, reviews: list[Path], *flags: str) -> None:
    command = [PLIMSOLL, "serve", "--listen=127.0.0.1:0", f"--cert-dir={folder}/certs", f"--state={folder}/state.json", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        printed = ""
        try:
            while not (address := re.search(r"https://127\.0\.0\.1:\d+", printed)):
                printed += (line := server.stdout.readline())
                assert line, f"the server ended:\n{printed}"
            for protocol in ["--http1.1", "--http2"]:
                # curl sends a request for each number in the brackets, and leaves the fragment out.
                url = f"{address[0]}{route}?timeout=10s#[1-{REPEATS}]"
                options = [protocol, "--fail", "--noproxy", "*", "--cacert", f"{folder}/certs/ca.crt", "--header", "content-type: application/json"]
                transfers = [word for body in reviews for word in ["--next", *options, "--data-binary", f"@{body}", url]][1:]
                curl = ["curl", "--disable", "--no-progress-meter", "--fail-early", "--parallel", "--parallel-max", "8", *transfers]
                replies = subprocess.run(curl, check=True, stdout=subprocess.PIPE, text=True, timeout=3600).stdout
                allowed, sent = replies.count('"allowed":true'), len(reviews) * REPEATS
                assert allowed > 0.9 * sent, f"only {allowed} of {sent} reviews were allowed, which is not everyday work"
        finally:
            # The counts are written at a normal exit.
            server.terminate()
            printed += server.communicate()[0]
    assert server.returncode == 0, f"the server ended with status {server.returncode}:\n{printed[-2000:]}"


def unquoted_if_safe(value: object) -> str:
    """People quote few texts, and the parser takes another path for those."""
    is_plain = isinstance(value, str) and len(value) > 5 and re.fullmatch(r"[A-Za-z/][\w./-]*", value)
    return value if is_plain else json.dumps(value)


def check(*arguments: object) -> None:
    result = subprocess.run([PLIMSOLL, "check", "--complete", *map(str, arguments)], capture_output=True, text=True)
    assert result.returncode in (0, 1), result.stderr


def train(folder: Path) -> None:
    random = Random(1)
    applications = [application(random, number) for number in range(600)]
    stored = cluster() + [item for items in applications for item in items[:-1]]
    (folder / "state.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": stored}))
    (folder / "state.yaml").write_text(yaml_stream(stored, unquoted_if_safe))

    def reviews(name: str, items: list[Json], share_of_updates: float) -> list[Path]:
        paths = [folder / f"{name}-{number}.json" for number in range(len(items))]
        for path, item in zip(paths, items):
            path.write_text(json.dumps(review(item, random.random() < share_of_updates), separators=(",", ":")))
        return paths

    pods = reviews("pod", [items[-1] for items in applications[:200]], 0)
    workloads = reviews("workload", [items[-2] for items in applications[:60]], 0.5)
    others = reviews("other", [item for items in applications[:15] for item in items[1:-2]], 0.5)
    serve(folder, "/validate", pods + workloads + others)
    serve(folder, "/validate", workloads, "--set=all=off", f"--policy={EXAMPLES}/policies", "--dry-run")
    serve(folder, "/mutate", pods[:100], "--set=all=off", f"--policy={EXAMPLES}/mutations")
    check(folder / "state.yaml")
    check(folder / "state.json", "--output=json")
    check(EXAMPLES / "faults")


with tempfile.TemporaryDirectory() as temporary:
    train(Path(temporary))
