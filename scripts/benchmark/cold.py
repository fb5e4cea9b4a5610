"""Work as a user meets it: in a new session, from the first action after `open`, with nothing warmed up."""

import json
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from pages import FIELDS, PAGES
from timing import compare, figure, once
from tools import BROWSER, AgentBrowser, AgentNode

RUNS = 3
SESSIONS = 9
ACTIONS = 20
Tool = AgentNode | AgentBrowser


def holds(text: str, wording: str) -> None:
    assert wording in text, text[:500]


def reported(tool: Tool) -> str:
    tool.click("#report")
    return PAGES.reports.get(timeout=10)


def first_actions(tool: Tool, work: str) -> list[float]:
    """The milliseconds of each of a new session's first actions."""
    form = PAGES.at("/form")
    act: Callable[[int], object] = {
        "click": lambda _: tool.click("#add"),
        "fill": lambda run: tool.fill("#name", f"v{run}"),
        "small snapshot": lambda _: holds(tool.snapshot(), "Order"),
        "navigate": lambda run: tool.navigate(f"{form}?{run}"),
    }[work]
    PAGES.visits.clear()
    tool.open(form)
    times = [once(lambda: act(run)) for run in range(ACTIONS)]
    assert reported(tool) == {"click": f"{ACTIONS},", "fill": f"0,v{ACTIONS - 1}"}.get(work, "0,")
    assert len(PAGES.visits) == (ACTIONS if work == "navigate" else 0)
    close(tool)
    return times


def close(tool: Tool) -> None:
    """The pause lets the closed browser die, and a spare one start."""
    tool.close()
    time.sleep(0.7)


def big_snapshot(tool: Tool) -> float:
    """agent-browser has no pages, so its first is the whole."""
    tool.open(PAGES.at("/big"))
    took = once(lambda: holds(tool.act("snapshot")["text"] if isinstance(tool, AgentNode) else tool.snapshot(), "r9c7"))
    close(tool)
    return took


def cold() -> None:
    """The two tools take turns, so that a slow minute of the machine is slow for both."""
    ours, peer = AgentNode(), AgentBrowser()
    time.sleep(1)
    for work, goal in [("click", 0.4), ("fill", 1), ("small snapshot", 0.7), ("navigate", 0.7)]:
        every: dict[Tool, list[float]] = defaultdict(list)
        for tool in [ours, peer] * SESSIONS:
            every[tool] += first_actions(tool, work)
        compare(f"{work}, the first {ACTIONS}", goal, every[ours], {peer.name: every[peer]})
        compare(f"{work}, the very first", goal, every[ours][::ACTIONS], {peer.name: every[peer][::ACTIONS]})
    big = [big_snapshot(tool) for tool in [ours, peer] * RUNS]
    compare("2,000 × 8 snapshot, first page", 0.01, big[::2], {peer.name: big[1::2]})
    ours.end()
    peer.end()


def by_playwright(work: str, url: str, rows: int) -> float:
    with tempfile.NamedTemporaryFile() as file:
        took, count = subprocess.check_output(["node", Path(__file__).with_name("playwright.mjs"), work, BROWSER, url, file.name], text=True).split()
    assert int(count) == rows
    return float(took)


def by_node(url: str, work: Callable[[AgentNode], object]) -> float:
    node = AgentNode()
    time.sleep(1)
    node.open(url)
    took = once(lambda: work(node))
    node.end()
    return took


def extract(node: AgentNode, rows: int) -> None:
    table = node.act("extract.table", next="auto", format="csv")
    assert table["complete"] and len(Path(table["artifact"]["path"]).read_text().splitlines()) == rows + 1


def paging() -> None:
    for work, path, goal in [("paged", "/paged?size=20&pages=50", 0.4), ("fetched", "/fetched", 0.35)]:
        url = PAGES.at(path)
        pairs = [(by_node(url, lambda node: extract(node, 1000)), by_playwright(work, url, 1000)) for _ in range(RUNS)]
        compare(f"1,000 rows over 50 pages, {work}", goal, [pair[0] for pair in pairs], {"Playwright script": [pair[1] for pair in pairs]})


def value_of(field: str, item: object) -> str:
    return f"{item}.50" if field == "Amount" else f"{field} {item}"


def send_claims(node: AgentNode, count: int) -> None:
    fills = [{"op": "fill", "label": field, "value": value_of(field, "${item}")} for field in FIELDS]
    steps = [{"op": "navigate", "url": PAGES.at("/claim")}, *fills, {"op": "click", "text": "Save", "submits": True}, {"op": "wait", "text": "The claim is saved"}]
    run = node.act("run", steps=[{"op": "each", "in": f"${{range({count})}}", "once": "claims", "as": "report", "steps": steps}])
    assert run["items"]["done"] == count, run


def chore() -> None:
    url, ours, theirs = PAGES.at("/claim"), [], []
    for _ in range(RUNS):
        PAGES.saved.clear()
        ours.append(by_node(url, lambda node: send_claims(node, 200)))
        theirs.append(by_playwright("chore", url, 200))
        assert PAGES.saved == [[value_of(field, item) for field in FIELDS] for item in range(200)] * 2
    compare("200 forms of 5 fields, with once", 0.4, ours, {"Playwright script": theirs})


def refuse_ambiguous(node: AgentNode) -> None:
    node.send("click", sessionId=node.session, text="Edit")
    holds(json.dumps(json.loads(node.bus.next().payload)), "AMBIGUOUS_TARGET")


def growth() -> None:
    for elements in [10_000, 100_000]:
        url, last = PAGES.at(f"/cards?elements={elements}"), f"Item {elements // 4 - 1}"
        found = [by_node(url, lambda node: holds(node.act("snapshot", find=last)["text"], last)) for _ in range(RUNS)]
        refused = [by_node(url, refuse_ambiguous) for _ in range(RUNS)]
        print(f"{elements} elements, ms: snapshot with find {figure(found)}, refusing an ambiguous click {figure(refused)}", flush=True)
