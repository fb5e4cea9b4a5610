"""The pages that every tool is measured on. They report each visit, click and value to the server."""

import json
import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlparse

FORM = """<title>Form</title><h1>Order</h1><label>Name <input id=name></label><button id=add>Add</button><p id=count>0</p>
<button id=report>Report</button><script>
add.onclick = () => count.textContent++
report.onclick = () => fetch('/report?' + count.textContent + ',' + document.querySelector('input').value)</script>"""
KEYS = "<input autofocus style='font-size: 60px; caret-color: transparent'>"
FIELDS = ["Name", "Street", "City", "Amount", "Note"]
CLAIM = "<title>Claim</title><form method=post action=/saved>%s<button>Save</button></form>" % "".join(
    f"<p><label>{field} <input name={field}></label>" for field in FIELDS)
FETCHED = """<title>Rows</title><table><thead><tr>%s<tbody></table>
<p>1000 rows, page <span id=shown></span> of 50 <button id=next disabled>Next</button><script>
async function show(page) {
  const rows = await (await fetch('/rows?page=' + page)).json()
  document.querySelector('tbody').innerHTML = rows.map(row => '<tr><td>' + row.join('<td>')).join('')
  shown.textContent = page
  next.disabled = page == 50
}
next.onclick = () => show(Number(shown.textContent) + 1)
show(1)</script>""" % "".join(f"<th>H{column}" for column in range(8))


def rows_as_json(page: int) -> str:
    return json.dumps([[f"r{row}c{column}" for column in range(8)] for row in range(page * 20 - 20, page * 20)])


def cards(elements: int) -> str:
    """Four elements a card."""
    return "".join(f"<div><span>Item {card}</span> <a href=#{card}>Open</a> <button>Edit</button></div>" for card in range(elements // 4))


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
        saved: list[list[str]] = []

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
                         "/big": lambda: table(0, 2000), "/claim": lambda: CLAIM, "/fetched": lambda: FETCHED,
                         "/cards": lambda: cards(number("elements")),
                         "/paged": lambda: paged(number("page"), number("size"), number("pages"))}
                if url.path == "/rows":
                    return self.answer(rows_as_json(number("page")), b"application/json")
                self.answer("<!doctype html><meta charset=utf-8>" + pages.get(url.path, str)())

            def do_POST(self) -> None:
                sent = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
                saved.append([sent[field][0] for field in FIELDS])
                self.answer("<!doctype html><title>Saved</title><p>The claim is saved")

            def answer(self, text: str, kind: bytes = b"text/html") -> None:
                body = text.encode()
                self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n%s" % (kind, len(body), body))

        self.reports, self.visits, self.saved = reports, visits, saved
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.handle_error = lambda *_: None
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def at(self, path: str) -> str:
        return f"http://127.0.0.1:{self.server.server_port}{path}"


PAGES = Pages()
