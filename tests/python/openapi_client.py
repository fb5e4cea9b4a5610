"""Runs the main job with the client that openapi-python-client has generated in the working folder.

Usage: openapi_client.py NODE_URL TOKEN PAGE_URL
"""

import base64
import os
import sys

sys.path.insert(0, os.getcwd())

from generated import AuthenticatedClient, models
from generated.api.ops import artifact_get, click, close, extract_table, fill, human_request, human_resume, open_

node, token, page = sys.argv[1:]
client = AuthenticatedClient(node, token=token, timeout=90, raise_on_unexpected_status=True, httpx_args={"trust_env": False})

session = open_.sync(client=client, body=models.OpenParameters(url=page)).result.session_id
gate = human_request.sync(client=client, body=models.HumanRequestParameters(session, message="请登录")).result
refused = fill.sync_detailed(client=client, body=models.FillParameters(session, label="Year", value="1"))
assert (refused.status_code, refused.parsed.error_code) == (409, "GATE_PENDING"), refused
assert human_resume.sync(client=client, body=models.HumanResumeParameters(gate.confirm_id, "confirmed")).result.state == "CONFIRMED"
for _ in range(2):
    filled = fill.sync(client=client, body=models.FillParameters(session, label="Year", value="2026"), idempotency_key="year")
    assert filled.result.value == "2026"
table = extract_table.sync(client=client, body=models.ExtractTableParameters(session, format_=models.ExtractTableParametersFormat.CSV)).result
assert table.complete and table.rows == [["007", "甲"]], table
piece = artifact_get.sync(client=client, body=models.ArtifactGetParameters(table.artifact.artifact_id)).result
assert base64.b64decode(piece.base64).decode("utf-8-sig") == "No,V\r\n007,甲\r\n"
missing = click.sync_detailed(client=client, body=models.ClickParameters(session, text="Missing", wait_ms=0))
assert (missing.status_code, missing.parsed.error_code) == (422, "ELEMENT_NOT_FOUND"), missing
assert close.sync(client=client, body=models.CloseParameters(session)).result.closed
