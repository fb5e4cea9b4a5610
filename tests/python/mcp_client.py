"""Hires the node with the MCP project's own client, over stdio. Usage: mcp_client.py PAGE_URL PROGRAM [FLAG]..."""

import asyncio
import json
import subprocess
import sys

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

page, program, *flags = sys.argv[1:]


async def main():
    async with stdio_client(StdioServerParameters(command=program, args=["mcp", *flags])) as pipes, ClientSession(*pipes) as session:
        await session.initialize()
        tools = (await session.list_tools()).tools
        names = {tool.name for tool in tools}
        assert {"open", "snapshot", "extract_table", "wait_for_person"} <= names and not {"human_resume", "evaluate"} & names
        size = len(json.dumps([tool.model_dump(exclude_none=True) for tool in tools], separators=(",", ":")))
        assert size < 15_800, size
        assert all(tool.annotations and tool.output_schema for tool in tools)

        async def call(name, **arguments):
            result = await session.call_tool(name, arguments)
            assert not result.is_error, result
            return result.content

        await call("open", url=page)
        assert 'textbox "Year"' in (await call("snapshot"))[1].text
        assert (await call("screenshot"))[-1].type == "image"
        assert (await session.call_tool("click", {"text": "Missing", "waitMs": 0})).is_error
        told = await call("human_request", message="请登录")
        assert "console" in told[-1].text and "token" not in str(told) and "/gate/" not in str(told)
        gate = json.loads(told[0].text)["confirmId"]
        assert json.loads((await call("wait_for_person", confirmId=gate, waitMs=1))[0].text)["state"] == "PENDING"
        waiting = asyncio.create_task(call("wait_for_person", confirmId=gate))
        await asyncio.to_thread(subprocess.run, [program, "resume", gate, "confirmed", *flags], check=True)
        assert json.loads((await waiting)[0].text)["state"] == "CONFIRMED"
        assert json.loads((await call("extract_table"))[0].text)["rows"] == [["007", "甲"]]


asyncio.run(main())
