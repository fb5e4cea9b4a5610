"""Hires the node over streamable HTTP, with the MCP project's own client, which checks each result against its tool's output schema.

Usage: mcp_http_client.py NODE_URL TOKEN PAGE_URL MODE, where MODE is "legacy" for a protocol with sessions, or "auto" for the newest.
"""

import asyncio
import json
import sys

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

node, token, page, mode = sys.argv[1:]


async def main():
    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=90, trust_env=False) as http:
        async with Client(streamable_http_client(f"{node}/mcp", http_client=http), mode=mode) as client:
            await hire(client)


async def hire(client):
    tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    is_stateless = "sessionId" in tools["click"].input_schema.get("required", [])
    assert is_stateless == (mode == "auto")

    async def call(name, **arguments):
        result = await client.call_tool(name, arguments)
        assert not result.is_error, result
        return result.structured_content

    opened = await call("open", url=page)
    session = {"sessionId": opened["sessionId"]} if is_stateless else {}
    assert (await client.call_tool("snapshot", {})).is_error == is_stateless
    assert 'textbox "Year"' in (await call("snapshot", **session))["text"]
    assert (await call("extract_table", **session))["rows"] == [["007", "甲"]]
    for name, arguments in [("tabs", {}), ("scroll", {}), ("screenshot", {}), ("pdf", {}), ("session_export", {}), ("hover", {"text": "007"})]:
        await call(name, **arguments, **session)
    assert "console" in (await call("human_request", **session))["advice"]
    await call("close", **session)

    [flow] = [tool for tool in tools.values() if tool.title == "年度 export"]
    assert flow.input_schema["required"] == ["year"], flow
    reports = []

    async def note(progress, total, message):
        reports.append(message)

    run = (await client.call_tool(flow.name, {"year": mode}, progress_callback=note)).structured_content
    assert run["status"] == "completed" and run["outputs"]["table"]["rowCount"] == 1, json.dumps(run)
    assert any("of 4" in report for report in reports), reports
    assert "yaer" in (await client.call_tool(flow.name, {"year": "1", "yaer": "2"})).content[0].text
    if not is_stateless:
        await call("open")


asyncio.run(main())
