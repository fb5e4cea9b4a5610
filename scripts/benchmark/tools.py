"""Each tool behind the same calls, at its fastest setting."""

import json
import os
import platform
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path
from typing import IO, Any

import paho.mqtt.client as mqtt

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("AGENT_NODE_PROGRAM", ROOT / "target/release/agent-node")
PEERS = ROOT / "target/bench/node_modules"
BROWSER = shutil.which("chromium-headless-shell") or shutil.which("chromium") or "chromium-browser"
INBOX = "a2a/agent/browser.web-automate/inbox"
Json = dict[str, Any]


def memory_mib(pid: int) -> float:
    """The proportional set size of one process."""
    lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024


def descendants(pid: int) -> list[int]:
    children = [int(child) for listed in Path(f"/proc/{pid}/task").glob("*/children") for child in listed.read_text().split()]
    return children + [other for child in children for other in descendants(child)]


def mosquitto() -> tuple[subprocess.Popen[str], int]:
    """A running broker, and its port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.NamedTemporaryFile("w") as settings:
        print(f"set_tcp_nodelay true\nlistener {port} 127.0.0.1\nallow_anonymous true\nmax_queued_messages 100000", file=settings, flush=True)
        broker = subprocess.Popen(["mosquitto", "-c", settings.name], stderr=subprocess.PIPE, text=True)
        next(line for line in broker.stderr if "running" in line)
    return broker, port


class Bus:
    def __init__(self, port: int, *topics: str) -> None:
        self.port = port
        self.heard: list[mqtt.MQTTMessage] = []
        self.client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2, protocol=mqtt.MQTTv5)
        self.client.on_message = lambda _client, _data, message: self.heard.append(message)
        self.client.connect("127.0.0.1", port, keepalive=3600)
        self.client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.client.subscribe([(topic, 1) for topic in topics])

    def next(self) -> mqtt.MQTTMessage:
        while not self.heard:
            assert self.client.loop(60) == 0
        return self.heard.pop(0)


class AgentNode:
    """Through the bus, with the proxy, the audit log and the repeat records on. Only the rate limits are off."""

    name = "agent-node"

    def __init__(self, *flags: str, spare: bool = True, trace: IO[str] | None = None) -> None:
        self.folder = tempfile.TemporaryDirectory()
        settings = {"BROWSER__PROGRAM": BROWSER, "BROWSER__SPARE": str(spare).lower(), "LIMITS__RATE_LIMITS": "false", "LIMITS__MAX_SESSIONS": "40"}
        if trace:
            settings |= {"LOG__LEVEL": "trace", "LOG__FORMAT": "json"}
        command = [PROGRAM, "serve", "--data-dir", self.folder.name, "--allow", "127.0.0.1", "--http-listen", "127.0.0.1:0"]
        self.process = subprocess.Popen([*command, *(flags or ["--mqtt-listen", "127.0.0.1:0"])], stdout=subprocess.PIPE, stderr=trace or subprocess.DEVNULL, text=True,
                                        env=os.environ | {f"AGENT_NODE_{key}": value for key, value in settings.items()})
        port = next(line for line in self.process.stdout if "  broker " in line).split()[1].rsplit(":")[-1]
        self.bus, self.pid, self.session = Bus(int(port), "bench/replies", "a2a/notify/#"), self.process.pid, ""

    def send(self, op: str, **parameters: Any) -> None:
        message = {"messageId": uuid.uuid4().hex, "replyTo": "bench/replies", "timeoutMs": 900_000, "op": op, **parameters}
        self.bus.client.publish(INBOX, json.dumps(message), 1)

    def reply(self) -> Json:
        while (message := self.bus.next()).topic != "bench/replies":
            pass
        reply = json.loads(message.payload)["payload"]
        assert reply["success"], reply
        return reply["result"]

    def call(self, op: str, **parameters: Any) -> Json:
        self.send(op, **parameters)
        return self.reply()

    def act(self, op: str, **parameters: Any) -> Json:
        return self.call(op, sessionId=self.session, **parameters)

    def open(self, url: str) -> None:
        self.session = self.call("open", url=url)["sessionId"]

    def navigate(self, url: str) -> None:
        self.act("navigate", url=url)

    def click(self, selector: str) -> None:
        self.act("click", selector=selector)

    def fill(self, selector: str, value: str) -> None:
        self.act("fill", selector=selector, value=value)

    def snapshot(self) -> str:
        piece = self.act("snapshot")
        text = piece["text"]
        while "next" in piece:
            piece = self.act("snapshot", cursor=piece["next"])
            text += piece["text"]
        return text

    def close(self) -> None:
        self.act("close")

    def end(self) -> None:
        self.process.terminate()
        self.process.wait()
        self.folder.cleanup()


class PlaywrightMcp:
    name = "Playwright MCP"

    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory()
        flags = ["--headless", "--isolated", "--no-sandbox", "--executable-path", BROWSER, "--timeout-settle", "0", "--snapshot-mode", "none", "--timeout-action", "60000"]
        self.process = subprocess.Popen(["node", PEERS / "@playwright/mcp/cli.js", *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=self.folder.name)
        self.pid = self.process.pid
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "bench", "version": "1"})

    def request(self, method: str, **params: Any) -> Json:
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=self.process.stdin, flush=True)
        return next(answer for line in self.process.stdout if "id" in (answer := json.loads(line)))["result"]

    def call(self, tool: str, **arguments: Any) -> str:
        result = self.request("tools/call", name=f"browser_{tool}", arguments=arguments)
        assert not result.get("isError"), result
        return result["content"][0]["text"]

    def navigate(self, url: str) -> None:
        self.call("navigate", url=url)

    open = navigate

    def click(self, selector: str) -> None:
        self.call("click", target=selector)

    def fill(self, selector: str, value: str) -> None:
        self.call("type", target=selector, text=value)

    def snapshot(self) -> str:
        return self.call("snapshot")

    def close(self) -> None:
        self.call("close")

    def end(self) -> None:
        self.process.stdin.close()
        self.process.wait()
        self.folder.cleanup()


class AgentBrowser:
    """Through its daemon's socket. Closing its browser ends the daemon, so each open starts one."""

    name = "agent-browser"

    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory()

    def open(self, url: str) -> None:
        folder = Path(tempfile.mkdtemp(dir=self.folder.name))
        settings = {"AGENT_BROWSER_SOCKET_DIR": str(folder), "AGENT_BROWSER_EXECUTABLE_PATH": BROWSER, "AGENT_BROWSER_ARGS": "--no-sandbox"}
        program = PEERS / f"agent-browser/bin/agent-browser-linux-{'arm64' if platform.machine() == 'aarch64' else 'x64'}"
        subprocess.run([program, "open", url], env=os.environ | settings, check=True, stdout=subprocess.DEVNULL)
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(str(folder / "default.sock"))
        self.lines, self.pid = connection.makefile("rw"), int((folder / "default.pid").read_text())

    def call(self, action: str, **parameters: Any) -> Json:
        print(json.dumps({"id": "1", "action": action, **parameters}), file=self.lines, flush=True)
        answer = json.loads(self.lines.readline())
        assert answer["success"], answer
        return answer["data"]

    def navigate(self, url: str) -> None:
        self.call("navigate", url=url)

    def click(self, selector: str) -> None:
        self.call("click", selector=selector)

    def fill(self, selector: str, value: str) -> None:
        self.call("fill", selector=selector, value=value)

    def snapshot(self) -> str:
        return self.call("snapshot")["snapshot"]

    def close(self) -> None:
        self.call("close")

    def end(self) -> None:
        self.folder.cleanup()
