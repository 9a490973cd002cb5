"""An MCP server of 2025 over stdio, written from the specification, that misbehaves on request.

Its argument is a folder: it lists the tools in tools.json, two a page, and notes each call in calls.jsonl.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

folder = Path(sys.argv[1])


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def call(do="", result=None, error=None, **_):
    if do == "die":
        os._exit(1)
    if do == "hang":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        time.sleep(60)
    if do == "announce":
        send(method="notifications/tools/list_changed")
    own = {"pid": os.getpid(), "environment": dict(os.environ)}
    if do == "spawn":
        own["helper"] = subprocess.Popen(["sleep", "60"]).pid
    return {"error": error} if error else {"result": result or {"content": [], "structuredContent": own}}


print("A banner, which is no message.", flush=True)
for line in sys.stdin:
    request = json.loads(line)
    method, params = request.get("method"), request.get("params") or {}
    if method == "initialize":
        about = {"capabilities": {"tools": {"listChanged": True}}, "serverInfo": {"name": "scripted", "version": "1"}}
        send(id=request["id"], result={"protocolVersion": "2025-06-18", **about})
    elif method == "tools/list":
        tools, at = json.loads((folder / "tools.json").read_text()), int(params.get("cursor") or 0)
        send(
            id=request["id"],
            result={"tools": tools[at : at + 2]} | ({"nextCursor": f"{at + 2}"} if tools[at + 2 :] else {}),
        )
    elif method == "tools/call":
        with (folder / "calls.jsonl").open("a") as calls:
            print(json.dumps(params), file=calls)
        send(id=request["id"], **call(**params["arguments"]))
    elif "id" in request:
        send(id=request["id"], error={"code": -32601, "message": "Method not found"})
