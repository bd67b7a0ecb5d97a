"""Processes on loopback, and what they cost."""

import http.client
import json
import os
import socket
import ssl
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from documents import Json

PLIMSOLL: str = os.environ["PLIMSOLL"]
HERE: Path = Path(__file__).parent


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(what: str, holds: Callable[[], object], seconds: float = 600) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if holds():
                return
        except OSError:
            pass
        time.sleep(0.1)
    raise TimeoutError(what)


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


class Client:
    """One keep-alive HTTPS connection."""

    def __init__(self, port: int, ca: Path, token: str = "") -> None:
        context = ssl.create_default_context(cafile=ca)
        self.connection = http.client.HTTPSConnection("127.0.0.1", port, context=context, timeout=60)
        self.headers = {"content-type": "application/json"} | ({"authorization": f"Bearer {token}"} if token else {})

    def send(self, method: str, path: str, body: Json | bytes | None = None) -> tuple[int, bytes]:
        self.connection.request(method, path, json.dumps(body).encode() if isinstance(body, dict) else body, self.headers)
        reply = self.connection.getresponse()
        return reply.status, reply.read()

    def call(self, method: str, path: str, body: Json | bytes | None = None) -> Json:
        status, reply = self.send(method, path, body)
        assert status < 300, (status, reply[:500])
        return json.loads(reply)


@dataclass
class Load:
    cpu_microseconds: float
    p99_milliseconds: float


class Server:
    """An HTTPS server that ends with the stack."""

    def __init__(self, stack: ExitStack, command: list[str], port: int, ca: Path, ready: str, env: dict[str, str] | None = None) -> None:
        self.port, self.ca, self.log = port, ca, ca.parent.parent / f"{port}.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | (env or {}))
        stack.callback(self.process.wait)
        stack.callback(self.process.kill)

        def is_ready() -> bool:
            assert self.process.poll() is None, self.log.read_text()
            return self.client().send("GET", ready)[0] == 200

        wait_for(f"{command[0]} to be ready", is_ready)

    def client(self) -> Client:
        return Client(self.port, self.ca)

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def mebibytes(self, field: str = "VmHWM") -> float:
        """The peak resident size, or with VmRSS the present one."""
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024

    def load(self, path: str, body: Path | None, requests: int, http2: bool = False) -> Load:
        """16 requests at a time: on as many connections, or as streams of one. With no body they are GETs."""
        timings = self.log.with_suffix(".timings")
        timings.unlink(missing_ok=True)
        shape = ["-c1", "-m16"] if http2 else ["--h1", "-c16"]
        post = ["-d", str(body), "-H", "content-type: application/json"] if body else []
        command = ["h2load", *shape, f"-n{requests}", *post, f"--log-file={timings}"]
        before = self.cpu_seconds()
        report = subprocess.run([*command, f"https://127.0.0.1:{self.port}{path}"], capture_output=True, text=True, timeout=600).stdout
        spent = self.cpu_seconds() - before
        assert f"{requests} 2xx" in report, report
        microseconds = [int(line.split()[2]) for line in timings.read_text().splitlines()]
        return Load(spent / requests * 1e6, percentile(microseconds, 0.99) / 1000)


def serve(stack: ExitStack, folder: Path, *arguments: str) -> Server:
    port, certs = free_port(), folder / "certs"
    command = [PLIMSOLL, "serve", "--listen", f"127.0.0.1:{port}", "--cert-dir", str(certs), *arguments]
    return Server(stack, command, port, certs / "ca.crt", "/readyz")


class ControlPlane:
    """A real API server and etcd."""

    def __init__(self, stack: ExitStack, folder: Path) -> None:
        self.folder, script = folder / "plane", str(HERE.parent / "tests/control-plane")
        self.kubeconfig = str(self.folder / "kubeconfig")
        stack.callback(subprocess.run, [script, "down", str(self.folder)])
        subprocess.run([script, "up", str(self.folder)], env=os.environ | {"API_ONLY": "1"}, check=True, stdout=subprocess.DEVNULL)

    def client(self) -> Client:
        token = (self.folder / "tokens.csv").read_text().split(",")[0]
        return Client(int((self.folder / "port").read_text()), self.folder / "pki/apiserver.crt", token)

    def kubectl(self, *arguments: str, stdin: str = "") -> None:
        command = ["kubectl", "--kubeconfig", self.kubeconfig, "--cache-dir", str(self.folder / "cache"), *arguments]
        subprocess.run(command, input=stdin, text=True, check=True, stdout=subprocess.DEVNULL)


@dataclass
class Cost:
    cpu_seconds: float
    wall_seconds: float
    mebibytes: float


def measure(command: list[str], output: Path, exit_codes: tuple[int, ...] = (0, 1)) -> Cost:
    """Runs a command to its end."""
    with output.open("w") as sink:
        started = time.monotonic()
        process = subprocess.Popen(command, stdout=sink, stderr=subprocess.DEVNULL)
    # The kernel's own peak for a child starts at this interpreter's size, so the process is sampled.
    peak = 0
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
        peak = max([peak, *(int(line.split()[1]) for line in lines if line.startswith("VmHWM"))])
        time.sleep(0.002)
    process.returncode = os.waitstatus_to_exitcode(ended[1])
    assert process.returncode in exit_codes, command
    return Cost(ended[2].ru_utime + ended[2].ru_stime, time.monotonic() - started, peak / 1024)
