"""list_tools.py CATALOG: an MCP server that only lists the tools in that file."""

import json
import sys
from pathlib import Path

RESULTS = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "bench", "version": "0"},
    },
    "tools/list": {"tools": json.loads(Path(sys.argv[1]).read_bytes())},
}

for line in sys.stdin:
    request = json.loads(line)
    if "id" not in request:
        continue
    response = {"jsonrpc": "2.0", "id": request["id"]}
    if request["method"] in RESULTS:
        response["result"] = RESULTS[request["method"]]
    else:
        response["error"] = {"code": -32601, "message": "Method not found"}
    print(json.dumps(response), flush=True)
