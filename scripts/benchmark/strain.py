"""A node under strain: a veto behind a burst, the cost of the store, and a large file in pieces."""

import base64
import hashlib
import json
import os
import socket
import statistics
import time
import uuid
from collections.abc import Callable
from pathlib import Path

from pages import PAGES
from timing import figure
from tools import INBOX, AgentNode, Json, memory_mib, mosquitto

BURST = 10_000
MIB = 1 << 20


def packet(kind: int, body: bytes) -> bytes:
    """An MQTT packet of less than 16 KiB."""
    length = [len(body)] if len(body) < 128 else [len(body) % 128 + 128, len(body) // 128]
    return bytes([kind, *length]) + body


def burst(port: int, requests: list[Json]) -> None:
    """Returns once the broker has acked them all. They are encoded first, since a client in Python is too slow to strain a node."""
    topic = len(INBOX).to_bytes(2) + INBOX.encode()
    publishes = [packet(0x32, topic + (at + 1).to_bytes(2) + json.dumps(request).encode()) for at, request in enumerate(requests)]
    with socket.create_connection(("127.0.0.1", port)) as line:
        line.sendall(packet(0x10, b"\0\4MQTT\4\2\0\0\0\5burst"))
        line.recv(4, socket.MSG_WAITALL)
        line.sendall(b"".join(publishes))
        line.recv(4 * len(publishes), socket.MSG_WAITALL)


def audited(nodes: list[AgentNode]) -> int:
    logs = [file for node in nodes for file in Path(node.folder.name, "audit").glob("audit.jsonl*")]
    return sum(file.read_bytes().count(b"\n") for file in logs)


def veto_time(nodes: list[AgentNode], strain: Callable[[], int]) -> tuple[float, int]:
    """Milliseconds from a veto to its reply, and how many requests of the strain were left then."""
    node = nodes[0]
    node.open(PAGES.at("/form"))
    gate = node.act("human.request")
    time.sleep(0.5)
    before = audited(nodes)
    sent = strain()
    began = time.perf_counter()
    assert node.call("human.resume", confirmId=gate["confirmId"], action="cancelled")["frozen"]
    took = (time.perf_counter() - began) * 1000
    # The veto writes two lines itself.
    left = lambda: sent - (audited(nodes) - before - 2)
    left_then = left()
    while left() > 0:
        assert time.perf_counter() - began < 120, f"{left()} requests were lost"
        time.sleep(0.5)
    return took, left_then


def compare_vetoes(name: str, nodes: list[AgentNode]) -> None:
    node = nodes[0]
    node.open(PAGES.at("/text?lines=5000"))
    busy = node.session
    for _ in range(1000):
        node.bus.client.publish(INBOX, json.dumps({"op": "extract.text", "sessionId": busy, "maxChars": 200_000}), 1)
        node.act("wait", ms=1)

    def send(count: int, body: Callable[[int], Json]) -> int:
        burst(node.bus.port, [{"messageId": uuid.uuid4().hex, "replyTo": "bench/unheard", **body(at)} for at in range(count)])
        return count

    strains = {
        "idle": lambda: 0,
        "10,000 pings and hovers": lambda: send(BURST, lambda at: {"op": "hover", "sessionId": busy, "x": 5, "y": 5} if at % 2 else {"op": "ping"}),
        "100 pages of 1,000 large messages": lambda: send(100, lambda at: {"op": "messages", "offset": at * 10}),
    }
    idle = 0.0
    for strain, work in strains.items():
        times, left = zip(*[veto_time(nodes, work) for _ in range(9)])
        idle = idle or statistics.median(times)
        print(f"veto, {name}, {strain}: {figure(list(times))} ms, {statistics.median(times) / idle:.1f} times idle; {min(left)} or more were left", flush=True)
    for node in nodes:
        node.end()


def vetoes() -> None:
    compare_vetoes("embedded broker", [AgentNode(spare=False)])
    for count in [1, 2]:
        broker, port = mosquitto()
        compare_vetoes(f"{count} on Mosquitto", [AgentNode("--broker", f"mqtt://127.0.0.1:{port}", spare=False) for _ in range(count)])
        broker.terminate()


def store_mib(node: AgentNode) -> float:
    files = [file for part in ["store", "records"] for file in Path(node.folder.name, part).rglob("*")]
    return sum(file.stat().st_blocks * 512 for file in files) / MIB


def written_mib(node: AgentNode) -> float:
    """What the node has sent towards the disk."""
    counters = dict(line.split(": ") for line in Path(f"/proc/{node.pid}/io").read_text().splitlines())
    return int(counters["write_bytes"]) / MIB


def store() -> None:
    node = AgentNode(spare=False)
    node.open(PAGES.at("/text?lines=7200"))
    data = 0
    for done in range(1, 4001):
        run = node.act("run", steps=[{"op": "extract.text", "maxChars": 150_000, "as": "text"}])
        assert run["status"] == "completed"
        data += len(json.dumps(run["outputs"]))
        if done in [400, 4000]:
            print(f"{done} runs: {data / MIB:.0f} MiB of outputs, {store_mib(node):.0f} MiB of store, {memory_mib(node.pid):.0f} MiB of memory", flush=True)
    node.end()

    node = AgentNode(spare=False)
    node.open(PAGES.at("/text?lines=40"))
    before = written_mib(node)
    run = node.act("run", steps=[{"op": "extract.text", "as": f"text{at}"} for at in range(500)])
    assert len(run["outputs"]) == 500
    print(f"a run of 500 steps writes {written_mib(node) - before:.0f} MiB, and leaves {store_mib(node):.1f} MiB of store", flush=True)
    node.end()


def puts() -> None:
    node, piece = AgentNode(spare=False), os.urandom(MIB // 2)
    encoded, whole = base64.b64encode(piece).decode(), hashlib.sha256(piece)
    began = time.perf_counter()
    file = node.call("artifact.put", name="large.bin", base64=encoded)["artifact"]
    while file["bytes"] < 2000 * MIB:
        file = node.call("artifact.put", artifactId=file["artifactId"], base64=encoded)["artifact"]
        whole.update(piece)
        if file["bytes"] in [200 * MIB, 2000 * MIB]:
            assert file["sha256"] == whole.hexdigest()
            print(f"{file['bytes'] // MIB} MiB put in {time.perf_counter() - began:.1f} s, with {memory_mib(node.pid):.0f} MiB of memory", flush=True)
    node.end()
