"""Gives each stand-in that connects a real Chromium, and turns Wine's paths into this machine's.

It runs its arguments as a command, with CHROMIUM_RELAY_PORT set, and ends with that command's status.
"""

import contextlib
import json
import os
import shutil
import signal
import socket
import socketserver
import subprocess
import sys
import threading
from collections.abc import Iterator

DRIVES = os.path.join(os.environ["WINEPREFIX"], "dosdevices")
BROWSER = next(filter(None, map(shutil.which, ["chromium-headless-shell", "chromium", "google-chrome"])))
# The browser wants its pipe as descriptors 3 and 4.
WITH_PIPE = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'


def unix_path(path: str) -> str:
    drive, _, rest = path.removeprefix("\\\\?\\").partition("\\")
    return os.path.realpath(os.path.join(DRIVES, drive.lower(), rest.replace("\\", "/")))


def with_unix_paths(message: bytes) -> bytes:
    command = json.loads(message)
    parameters = command.get("params", {})
    if command["method"] == "Browser.setDownloadBehavior":
        parameters["downloadPath"] = unix_path(parameters["downloadPath"])
    elif command["method"] == "DOM.setFileInputFiles":
        parameters["files"] = [unix_path(file) for file in parameters["files"]]
    else:
        return message
    return json.dumps(command).encode()


def messages(stand_in: socket.socket) -> Iterator[bytes]:
    rest = b""
    with contextlib.suppress(ConnectionError):
        while received := stand_in.recv(1 << 16):
            *whole, rest = (rest + received).split(b"\0")
            yield from whole


def unix_argument(argument: str) -> str:
    name, _, value = argument.partition("=")
    return f"{name}={unix_path(value)}" if name == "--user-data-dir" else argument


def pass_answers(answers: int, stand_in: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while answer := os.read(answers, 1 << 16):
            stand_in.sendall(answer)
        stand_in.shutdown(socket.SHUT_RDWR)


class Relay(socketserver.BaseRequestHandler):
    def handle(self) -> None:
        self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        incoming = messages(self.request)
        arguments = [unix_argument(argument.decode()) for argument in iter(incoming.__next__, b"")]
        if os.geteuid() == 0:
            arguments.append("--no-sandbox")
        command = ["sh", "-c", WITH_PIPE, "sh", BROWSER, *arguments]
        browser = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0)
        assert browser.stdin and browser.stdout
        threading.Thread(target=pass_answers, args=(browser.stdout.fileno(), self.request), daemon=True).start()
        try:
            for message in incoming:
                browser.stdin.write(with_unix_paths(message) + b"\0")
                browser.stdin.flush()
        finally:
            os.killpg(browser.pid, signal.SIGKILL)
            browser.wait()


def main() -> int:
    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay)
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return subprocess.call(sys.argv[1:], env={**os.environ, "CHROMIUM_RELAY_PORT": str(server.server_address[1])})


if __name__ == "__main__":
    sys.exit(main())
