"""The pages that every tool is measured on. They report each visit, click and value to the server."""

import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlparse

FORM = """<title>Form</title><h1>Order</h1><label>Name <input id=name></label><button id=add>Add</button><p id=count>0</p>
<button id=report>Report</button><script>
add.onclick = () => count.textContent++
report.onclick = () => fetch('/report?' + count.textContent + ',' + document.querySelector('input').value)</script>"""
KEYS = "<input autofocus style='font-size: 60px; caret-color: transparent'>"


def table(first: int, count: int) -> str:
    rows = "".join("<tr>" + "".join(f"<td>r{row}c{column}" for column in range(8)) for row in range(first, first + count))
    return "<table><tr>" + "".join(f"<th>H{column}" for column in range(8)) + rows + "</table>"


def paged(page: int, size: int, pages: int) -> str:
    link = f"<a id=next href='?page={page + 1}&size={size}&pages={pages}'>Next</a>" if page < pages else ""
    return f"{table((page - 1) * size, size)}<p>{size * pages} rows {link}"


class Pages:
    def __init__(self) -> None:
        reports: queue.Queue[str] = queue.Queue()
        visits: list[str] = []

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_GET(self) -> None:
                url = urlparse(self.path)
                number = lambda key: int(parse_qs(url.query).get(key, ["1"])[0])
                if url.path == "/report":
                    reports.put(url.query)
                if url.path == "/form" and url.query:
                    visits.append(url.query)
                pages = {"/text": lambda: "<p>0123456789 abcdefghi</p>" * number("lines"), "/form": lambda: FORM, "/keys": lambda: KEYS,
                         "/guarded": lambda: FORM + "<label>PIN <input type=password></label><label>Note <input></label>",
                         "/big": lambda: table(0, 2000),
                         "/paged": lambda: paged(number("page"), number("size"), number("pages"))}
                body = ("<!doctype html><meta charset=utf-8>" + pages.get(url.path, str)()).encode()
                self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))

        self.reports, self.visits = reports, visits
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.handle_error = lambda *_: None
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def at(self, path: str) -> str:
        return f"http://127.0.0.1:{self.server.server_port}{path}"


PAGES = Pages()
