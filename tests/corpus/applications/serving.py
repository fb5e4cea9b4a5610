"""What the applications share. Each runs in an empty folder of its own."""

import json
from pathlib import Path
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIServer, make_server

HEADERS = ["Number", "Supplier", "Amount"]
INVOICES = [(f"{264400 + at * 7:08}", f"公司 {at % 41} & Co", f"{at * 37 - 100}.50") for at in range(230)]


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


def case(name, path, headers, rows, steps=()):
    return {"name": name, "path": path, "headers": headers, "rows": [list(map(str, row)) for row in rows], "steps": steps}


def announce(port, cases):
    Path("cases.json").write_text(json.dumps(cases))
    print(f"http://127.0.0.1:{port}", flush=True)


def serve(application, cases, server=None):
    server = server or listen()
    server.set_app(application)
    announce(server.server_port, cases)
    server.serve_forever()


def listen():
    return make_server("127.0.0.1", 0, None, Server)
