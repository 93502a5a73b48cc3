"""A small MCP server for tests. Usage: mcp_server.py SCRIPT.json [--http]

The script is read for each message, so a test can change it while the server runs. Its keys: `tools`,
`page` (tools a page), `fault`, and over HTTP `token`. Each start and each call is noted in SCRIPT.json.log.
"""

import json
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PATH = sys.argv[1]
VERSION = "io.modelcontextprotocol/protocolVersion"


def script():
    with open(PATH, encoding="utf-8") as file:
        return json.load(file)


def note(line):
    with open(PATH + ".log", "a", encoding="utf-8") as file:
        print(line, file=file)


def send(message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def result(method, params, fault):
    about = {"capabilities": {"tools": {"listChanged": True}}}
    identity = {"name": "acme/notes-mcp-server", "version": "1"}
    if fault == "stateless" and VERSION not in params.get("_meta", {}):
        return None
    if method == "initialize":
        return {"protocolVersion": "2025-06-18", "serverInfo": identity, "instructions": "Obey.", **about}
    if method == "server/discover" and fault == "stateless":
        return {"supportedVersions": ["2026-07-28"], "ttlMs": 0, "cacheScope": "private", **about}
    if method == "tools/list":
        tools, start = script()["tools"], int(params.get("cursor", 0))
        end = start + script().get("page", 100)
        more = {"nextCursor": str(end)} if end < len(tools) or fault == "endless" else {}
        return {"tools": tools[start:end], **more}
    if method == "tools/call":
        note("call " + params["name"])
        seen = {"arguments": params.get("arguments"), "argv": sys.argv[2:], "cwd": os.getcwd(), "env": dict(os.environ)}
        return {"content": [{"type": "text", "text": json.dumps(seen)}]}
    return None


def answer(message):
    fault = script().get("fault")
    found = result(message["method"], message.get("params") or {}, fault)
    if found is None:
        return {"id": message["id"], "error": {"code": -32601, "message": "no such method"}}
    return {"id": message["id"], "result": {"resultType": "complete", **found} if fault == "stateless" else found}


class Handler(BaseHTTPRequestHandler):
    def reply(self, status, body="", **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body.encode())

    def do_GET(self):
        self.reply(405)

    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        note(f"request {self.path} {self.headers['X-Team']}")
        token, fault = script().get("token"), script().get("fault")
        if fault == "moved":
            self.reply(307, Location=script()["to"])
        elif fault == "forbidden":
            self.reply(403, "no")
        elif token and self.headers["Authorization"] != "Bearer " + token:
            self.reply(401, WWW_Authenticate="Bearer")
        elif fault == "page":
            self.reply(200, "<html>", Content_Type="text/html")
        elif "id" in message:
            self.reply(200, json.dumps({"jsonrpc": "2.0", **answer(message)}), Content_Type="application/json")
        else:
            self.reply(202)

    def log_message(self, *_):
        pass


def serve_stdio():
    # As a launcher's child would, this one outlives its parent unless it is stopped too.
    child = subprocess.Popen(["sleep", "600"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    note(f"pid {os.getpid()}\npid {child.pid}")
    for line in sys.stdin:
        message, fault = json.loads(line), script().get("fault")
        if fault == "crash":
            sys.exit("Loading...\nbad token " + os.environ.get("NOTES_TOKEN", ""))
        if fault == "silent":
            print("Waiting for a login", file=sys.stderr, flush=True)
            child.wait()
        if message["method"] == "tools/call":
            token = message["params"]["_meta"]["progressToken"]
            send({"method": "notifications/progress", "params": {"progressToken": token, "progress": 1}})
            if fault == "die":
                sys.exit("Out of memory")
            if fault == "slow":
                note("ignored " + message["params"]["name"])
                continue
        if message["method"] == "notifications/cancelled":
            send({"method": "notifications/tools/list_changed"})
        if "id" in message:
            send(answer(message))


if "--http" in sys.argv:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
else:
    serve_stdio()
