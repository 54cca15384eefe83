"""call.py [CATALOG]: for each line `[tool, arguments]` on stdin, makes that call on the current
directory and prints `[milliseconds, text]`."""

import json
import sys
import time
from pathlib import Path

import fossick

if len(sys.argv) > 1:
    catalog = fossick.Catalog()
    catalog.set_server("bench", json.loads(Path(sys.argv[1]).read_bytes()))
    tools = fossick.Tools(fossick.Engine("."), catalog=catalog, handler=lambda *_: "")
else:
    tools = fossick.Tools(fossick.Engine("."))

for line in sys.stdin:
    tool, arguments = json.loads(line)
    start = time.perf_counter()
    text = tools.call(tool, arguments).text
    print(json.dumps([(time.perf_counter() - start) * 1e3, text]), flush=True)
