"""The statements of an SQL file, by sqlparse. tree-sitter's grammar fails on most dialects."""

import importlib
import re
from pathlib import Path

from definitions_oracle import Expected, Reading

OBJECTS = "table|view|index|trigger|function|procedure|proc|type|sequence|domain|aggregate|rule"
STATEMENT = re.compile(
    rf"""(?P<verb>create|alter) \s[^(;]*?\b
    (?:(?P<object>{OBJECTS})|schema|database|extension|package(?:\s+body)?|policy|role|user) \s+
    (?:(?:if|not|exists|only|(?:non)?concurrently)\s+)*
    (?P<name>(?!on\s)[^\s(;]+)""",
    re.I | re.X,
)
# Clients take these lines for the end of a statement.
SEPARATOR = re.compile(r"^[ \t]*(go|/|delimiter .*)[ \t\r]*$", re.I | re.M)


def read_sql(path: Path) -> Reading:
    source = path.read_text("utf-8-sig", "replace")
    sqlparse = importlib.import_module("sqlparse")
    expected, code, line = [], set[int](), 1
    tokens = sqlparse.lexer.tokenize(SEPARATOR.sub(";", source))
    for statement in sqlparse.engine.StatementSplitter().process(tokens):
        text = "".join(
            re.sub(r"[^\n]", " ", it.value) if it.ttype in sqlparse.tokens.Comment else it.value
            for it in statement.tokens
        )
        rows = list(enumerate(text.split("\n"), line))
        written = [number for number, row in rows if row.strip(" \t\r;")]
        code.update(written)
        if found := STATEMENT.match(text, len(text) - len(text.lstrip())):
            is_wanted = found["verb"].lower() == "create" and found["object"]
            role = "definition" if is_wanted else "allowed"
            name = re.sub(r"[\[\]]", "", found["name"])
            name_line = line + text.count("\n", 0, found.start("name"))
            ends = frozenset({written[-1], line + text.rstrip().count("\n")})
            expected.append(Expected(role, name, False, True, written[0], name_line, ends))
        line = rows[-1][0]
    return Reading(expected, code, True)
