"""Runs the parts of the benchmark, and prints their figures. Each action is checked to have taken effect."""

import json
import multiprocessing
import sys
import time
from pathlib import Path

from cold import chore, cold, extract, growth, holds, paging
from pages import PAGES
from profile_calls import profile
from strain import puts, store, vetoes
from timing import compare, figure, timed
from tools import AgentBrowser, AgentNode, Bus, PlaywrightMcp, descendants, memory_mib, mosquitto
from websockets.sync.client import connect


def measure(tool: AgentNode | PlaywrightMcp | AgentBrowser) -> dict[str, list[float]]:
    form = PAGES.at("/form")
    time.sleep(2)
    # The pause lets the closed browser die, and a spare start.
    found = {"open": timed(10, lambda _: tool.open(form), lambda: (holds(tool.snapshot(), "Order"), tool.close(), time.sleep(1.5)))}
    tool.open(form)
    time.sleep(2)
    found["navigate"] = timed(100, lambda run: tool.navigate(f"{form}?{run}"))
    assert PAGES.visits[-101:] == [str(run) for run in range(101)]
    PAGES.visits.clear()
    found["click"] = timed(200, lambda _: tool.click("#add"))
    found["fill"] = timed(200, lambda run: tool.fill("#name", f"v{run}"))
    tool.click("#report")
    assert PAGES.reports.get(timeout=10) == "201,v200"
    found["small snapshot"] = timed(200, lambda _: holds(tool.snapshot(), "Order"))
    found["memory"] = [memory_mib(tool.pid)]
    tool.navigate(PAGES.at("/big"))
    found["all"] = timed(3, lambda _: holds(tool.snapshot(), "r1999c7"))
    if isinstance(tool, AgentNode):
        found["first"] = timed(20, lambda _: holds(tool.act("snapshot")["text"], "r9c7"))
    tool.close()
    tool.end()
    return found


def peers() -> None:
    ours, others = measure(AgentNode()), {tool.name: measure(tool()) for tool in [PlaywrightMcp, AgentBrowser]}
    of = lambda key: {name: found[key] for name, found in others.items()}
    print("| work, in ms: median (p99) | agent-node | peers | ratio | goal | |\n|---|---|---|---|---|---|")
    for work, goal in [("click", 0.4), ("fill", 1), ("small snapshot", 0.7), ("navigate", 0.7), ("open", 0.5)]:
        compare(work, goal, ours[work], of(work))
    compare("2,000 × 8 snapshot, first page", 0.01, ours["first"], of("all"))
    compare("2,000 × 8 snapshot, all pages", 0.25, ours["all"], of("all"))
    compare("own memory, MiB", 0.25, ours["memory"], {PlaywrightMcp.name: others[PlaywrightMcp.name]["memory"]})


def echo(port: int) -> None:
    own = Bus(port, "bench/echo")
    while True:
        own.client.publish("bench/replies", own.next().payload, 1)


def bus() -> None:
    broker, port = mosquitto()
    echoing = multiprocessing.Process(target=echo, args=[port], daemon=True)
    echoing.start()
    node = AgentNode("--broker", f"mqtt://127.0.0.1:{port}", spare=False)
    time.sleep(1)
    bare = timed(2000, lambda _: (node.bus.client.publish("bench/echo", '{"op":"ping"}', 1), node.bus.next()))
    compare("ping through Mosquitto", 3, timed(2000, lambda _: node.call("ping")), {"echo client": bare})
    node.end()
    echoing.terminate()
    broker.terminate()


def gates() -> None:
    node, gate = AgentNode(spare=False), {}
    node.open(PAGES.at("/keys"))

    def notified(_: int) -> None:
        node.send("human.request", sessionId=node.session)
        while (payload := json.loads(node.bus.next().payload)["payload"]).get("state") != "PENDING":
            pass
        gate.update(payload)

    print("gate to NOTIFICATION, ms:", figure(timed(30, notified, lambda: (node.reply(), node.call("human.resume", confirmId=gate["confirmId"], action="skipped")))))
    notified(0)
    with connect(gate["gateUrl"].replace("http", "ws", 1).replace("?", "/live?"), proxy=None) as view:

        def frame() -> None:
            next(message for message in view if isinstance(message, bytes))
            view.send('{"type":"seen"}')

        frame()
        press = lambda run: (view.send(json.dumps({"type": "key", "key": ["x", "Backspace"][run % 2], "modifiers": 0})), frame())
        print("key to frame, ms:", figure(timed(50, press, lambda: time.sleep(0.15))))
    node.end()


def sessions() -> None:
    for count in [1, 8, 32]:
        node = AgentNode(spare=False)
        all_at_once = lambda op, each: ([node.send(op, **parameters) for parameters in each], [node.reply() for _ in each])[1]
        began = time.perf_counter()
        opened = all_at_once("open", [{"url": PAGES.at("/form")}] * count)
        ready = time.perf_counter() - began
        clicks = timed(20, lambda _: all_at_once("click", [{"sessionId": one["sessionId"], "selector": "#add"} for one in opened]))
        assert all(one["text"] == "21" for one in all_at_once("extract.text", [{"sessionId": one["sessionId"], "selector": "#count"} for one in opened]))
        each = sum(map(memory_mib, descendants(node.pid))) / count
        print(f"{count} sessions: all open in {ready:.2f} s, a click in each in {figure(clicks)} ms, {each:.0f} MiB a browser, node {memory_mib(node.pid):.1f} MiB", flush=True)
        node.end()


def peak_mib(pid: int) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024


def tables() -> None:
    for rows in [10_000, 100_000]:
        node = AgentNode(spare=False)
        node.open(PAGES.at(f"/paged?size=500&pages={rows // 500}"))
        began = time.perf_counter()
        extract(node, rows)
        print(f"{rows} rows, 500 a page: {time.perf_counter() - began:.1f} s, the node's peak {peak_mib(node.pid):.1f} MiB", flush=True)
        node.end()


def loops() -> None:
    steps = [{"op": "fill", "label": "Name", "value": "${item}"}, {"op": "click", "text": "Add", "submits": True}]
    for count in [1_000, 10_000]:
        node = AgentNode(spare=False)
        each = {"op": "each", "in": f"${{range({count})}}", "once": "bench", "as": "report", "steps": steps}
        began = time.perf_counter()
        run = node.call("run", steps=[{"op": "open", "url": PAGES.at("/form")}, each])
        assert run["items"]["done"] == count, run["items"]
        print(f"{count} items: {time.perf_counter() - began:.1f} s, the node's peak {peak_mib(node.pid):.1f} MiB", flush=True)
        node.end()


def pictures() -> None:
    """Once a password has been typed into a page, its steps get no pictures. That is the run to compare with."""
    node = AgentNode(spare=False)
    pair = [{"op": "fill", "label": "Name", "value": "${item}"}, {"op": "click", "text": "Add"}]
    for count, rounds in [(3, 20), (25, 10), (250, 4)]:
        times: dict[str, list[float]] = {"Note": [], "PIN": []}
        for label in [*times] * rounds:
            steps = [{"op": "open", "url": PAGES.at("/guarded")}, {"op": "fill", "label": label, "value": "a value to type"},
                     {"op": "each", "in": f"${{range({count})}}", "steps": pair}]
            began = time.perf_counter()
            run = node.call("run", steps=steps)
            times[label].append((time.perf_counter() - began) * 1000)
            last = node.call("run.steps", runId=run["runId"], offset=2 * count + 1)["steps"][0]
            assert ("picture" in last) == (label == "Note"), last
        compare(f"{2 * count + 2} steps with pictures", 1.1, times["Note"], {"with none": times["PIN"]})
    node.end()


def leaks() -> None:
    node = AgentNode(spare=False)
    for done in range(1, 1001):
        node.open(PAGES.at("/form"))
        node.close()
        if done in [100, 500, 1000]:
            kib = lambda part: sum(file.stat().st_size for file in Path(node.folder.name, part).rglob("*") if file.is_file()) // 1024
            print(f"after {done} sessions: {memory_mib(node.pid):.1f} MiB, {len(list(Path(f'/proc/{node.pid}/fd').iterdir()))} descriptors, "
                  f"{len(descendants(node.pid))} processes; KiB on disk: scratch {kib('scratch')}, store {kib('store') + kib('records')}, audit {kib('audit')}", flush=True)
    node.end()


PARTS = {part.__name__: part for part in [cold, paging, chore, growth, profile, peers, bus, gates, sessions, tables, loops, pictures, leaks, vetoes, store, puts]}
for name in sys.argv[1:] or PARTS:
    PARTS[name]()
