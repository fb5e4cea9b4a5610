"""Datasette, whose pager has only a way on."""

import socket
import sqlite3

import uvicorn
from datasette.app import Datasette
from serving import HEADERS, INVOICES, announce, case

with sqlite3.connect("books.db") as db:
    db.execute("create table invoices (Number text primary key, Supplier text, Amount text)")
    db.executemany("insert into invoices values (?, ?, ?)", INVOICES)
rows = db.execute("select * from invoices order by Number")
listener = socket.create_server(("127.0.0.1", 0))
announce(listener.getsockname()[1], [case("table", "/books/invoices", HEADERS, rows)])
uvicorn.Server(uvicorn.Config(Datasette(["books.db"]).app(), log_level="error")).run([listener])
