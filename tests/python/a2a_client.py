"""Hires the node with the A2A project's own client. Usage: a2a_client.py NODE_URL TOKEN PAGE_URL"""

import asyncio
import json
import sys

import httpx
from a2a.client import ClientConfig, create_client
from a2a.helpers.proto_helpers import get_data_parts, new_data_message, new_text_message
from a2a.types import (CancelTaskRequest, GetTaskRequest, ListTasksRequest, Role, SendMessageRequest,
                       SubscribeToTaskRequest, TaskState)

node, token, page = sys.argv[1:]
FLOW = {"op": "run", "steps": [{"op": "open", "url": page}, {"op": "human.request", "message": "请登录"},
                               {"op": "fill", "label": "Year", "value": 2026}, {"op": "extract.table", "format": "csv", "as": "table"}]}


async def hire(http, streaming):
    client = await create_client(node, ClientConfig(httpx_client=http, streaming=streaming))

    async def say(content, task=None):
        ids = {"task_id": task.id, "context_id": task.context_id} if task else {}
        message = (new_text_message if isinstance(content, str) else new_data_message)(content, role=Role.ROLE_USER, **ids)
        events = [event async for event in client.send_message(SendMessageRequest(message=message))]
        return await client.get_task(GetTaskRequest(id=events[0].task.id))

    task = await say(FLOW)
    assert task.status.state == TaskState.TASK_STATE_INPUT_REQUIRED, task
    assert "gateUrl" not in str(task) and "token" not in str(task)
    for chatter in ["yes please, go on", {"op": "ping"}, {"comment": "fine"}]:
        assert (await say(chatter, task)).status.state == TaskState.TASK_STATE_INPUT_REQUIRED
    events = client.subscribe(SubscribeToTaskRequest(id=task.id)) if streaming else None
    if events:
        assert (await anext(events)).task.id == task.id
    task = await say("confirmed" if streaming else {"action": "confirmed"}, task)
    assert task.status.state == TaskState.TASK_STATE_COMPLETED, task
    if events:
        assert [event async for event in events][-1].status_update.status.state == TaskState.TASK_STATE_COMPLETED
    assert [message.role for message in task.history[:3]] == [Role.ROLE_USER, Role.ROLE_AGENT, Role.ROLE_USER]
    result, file = task.artifacts
    assert get_data_parts(result.parts)[0]["outputs"]["table"]["rows"] == [["007", "甲"]]
    assert (await http.get(file.parts[0].url)).content.decode("utf-8-sig") == "No,V\r\n007,甲\r\n"

    waiting = await say(json.dumps(FLOW))
    assert (await client.cancel_task(CancelTaskRequest(id=waiting.id))).status.state == TaskState.TASK_STATE_CANCELED
    session = get_data_parts((await say({"op": "open"})).artifacts[0].parts)[0]["sessionId"]
    gate = await say({"op": "human.request", "sessionId": session})
    assert (await say("cancelled", gate)).status.state == TaskState.TASK_STATE_CANCELED
    assert "SESSION_FROZEN" in str(await say({"op": "snapshot", "sessionId": session}))
    goal = await say("find the invoices")
    assert goal.status.state == TaskState.TASK_STATE_FAILED and "[llm]" in str(goal), goal
    listed = await client.list_tasks(ListTasksRequest(status=TaskState.TASK_STATE_CANCELED, page_size=1))
    assert listed.tasks[0].id == gate.id and listed.next_page_token


async def main():
    async with httpx.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=90, trust_env=False) as http:
        await hire(http, streaming=False)
        await hire(http, streaming=True)


asyncio.run(main())
