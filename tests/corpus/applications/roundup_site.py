"""Roundup's classic tracker, whose pager is a row of its table."""

import subprocess
import sys
from pathlib import Path

import roundup.instance
from roundup.cgi.wsgi_handler import RequestDispatcher
from serving import INVOICES, case, listen, serve

server = listen()
admin = [Path(sys.executable).with_name("roundup-admin"), "-i", "tracker"]
options = f"tracker_web=http://127.0.0.1:{server.server_port}/,mail_domain=example.test,mail_host=localhost,mail_debug=mail.log"
subprocess.run([*admin, "install", "classic", "sqlite", options], check=True, stdout=subprocess.DEVNULL)
subprocess.run([*admin, "initialise", "a long password"], check=True, stdout=subprocess.DEVNULL)
db = roundup.instance.open("tracker").open("admin")
for at, (number, supplier, _) in enumerate(INVOICES):
    db.issue.create(title=f"{number} {supplier}", priority=str(1 + at // 80))
db.commit()
rows = [(id, db.issue.get(id, "title")) for id in sorted(db.issue.list(), key=int)]
db.close()
listing = "/issue?@columns=id,title,status&@sort=id&@pagesize=50"
serve(RequestDispatcher("tracker"), [
    case("last-page", f"{listing}&@startwith=200", ["ID", "Title"], rows),
    case("grouped", f"{listing}&@group=priority", ["ID", "Title"], rows),
], server)
