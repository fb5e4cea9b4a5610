"""Where the time of each kind of work goes: the node's calls to the browser, as its own log has timed them."""

import json
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime
from typing import IO, NamedTuple

from cold import extract, send_claims
from pages import PAGES
from timing import once
from tools import AgentNode


class Call(NamedTuple):
    """Its times are milliseconds since the epoch."""

    name: str
    began: float
    ended: float


def calls_in(log: IO[str]) -> list[Call]:
    calls = []
    for line in map(json.loads, log):
        if line["fields"]["message"] == "call ended":
            functions = [span["function"] for span in line["spans"] if "function" in span]
            ended = datetime.fromisoformat(line["timestamp"]).timestamp() * 1000
            calls.append(Call(functions[0] if functions else line["span"]["method"], ended - line["fields"]["micros"] / 1000, ended))
    return calls


def time_by_name(calls: list[Call]) -> dict[str, float]:
    """Where calls overlap, the time counts once, for the one that began first."""
    times: dict[str, float] = defaultdict(float)
    counted_until = 0.0
    for call in sorted(calls, key=lambda call: call.began):
        times[call.name] += max(0, call.ended - max(call.began, counted_until))
        counted_until = max(counted_until, call.ended)
    return times


def profile_of(name: str, path: str, count: int, work: Callable[[AgentNode], object]) -> None:
    """`work` does the thing `count` times."""
    with tempfile.NamedTemporaryFile("w") as log:
        node = AgentNode(spare=False, trace=log)
        node.open(PAGES.at(path))
        began = time.time() * 1000
        took = once(lambda: work(node))
        node.end()
        with open(log.name) as written:
            calls = [call for call in calls_in(written) if began <= call.began <= began + took]
    times = time_by_name(calls)
    listed = ", ".join(f"{call} {ms / count:.1f}" for call, ms in times.items() if ms / count >= 0.05)
    print(f"{name}: {took / count:.1f} ms, {(took - sum(times.values())) / count:.1f} of them outside calls; {listed}", flush=True)


def profile() -> None:
    runs = range(100)
    profile_of("click", "/form", len(runs), lambda node: [node.click("#add") for _ in runs])
    profile_of("fill", "/form", len(runs), lambda node: [node.fill("#name", f"v{run}") for run in runs])
    profile_of("small snapshot", "/form", len(runs), lambda node: [node.snapshot() for _ in runs])
    profile_of("navigate", "/form", len(runs), lambda node: [node.navigate(PAGES.at(f"/form?{run}")) for run in runs])
    profile_of("a big snapshot's first page", "/big", 1, lambda node: node.act("snapshot"))
    profile_of("a fetched page of 20 rows", "/fetched", 50, lambda node: extract(node, 1000))
    profile_of("a form of the chore", "/claim", 50, lambda node: send_claims(node, 50))
