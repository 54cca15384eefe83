"""What a reader would look for in a file, according to tree-sitter.

The queries in `definitions_queries` capture a `@name`, or a `@title` that a name need only hold,
together with one of:

    @definition  A function, a method or a type. It is expected at any depth.
    @other       Anything else that is expected at any depth, such as a property or a macro.
    @variable    Expected only at the top level.
    @allowed     Real, but not expected.

`@end` is a later node that the definition ends with. A node is at the top level if every node
around it is a `@scope`. Comments and each `@aside`, such as an import or an attribute, are not
code.
"""

import re
from pathlib import Path
from typing import NamedTuple

from definitions_languages import Node, comments, parse, query
from definitions_names import names, spelling
from definitions_rewrites import blank, parsable

ROLES = ("definition", "other", "variable", "allowed")
# These nodes add to the definition that they hold: a keyword, a type, initializers or a `;`.
STATEMENTS = re.compile(
    r"(template|lexical|variable|field)_declaration|declaration|(export|expression)_statement"
    r"|method_signature|type_definition|.*_(declaration|identifier)_list"
)


class Expected(NamedTuple):
    role: str
    name: str
    is_title: bool
    at_top: bool
    start: int
    line: int
    # The last line, with and without closing comments and the rest of the statement.
    ends: frozenset[int]


class Reading(NamedTuple):
    expected: list[Expected]
    code_lines: set[int]
    parsed: bool


def last_lines(node: Node, source: bytes) -> set[int]:
    """The last line that has text, with comments and without. `source` has none."""
    texts = node.text, source[node.start_byte : node.end_byte]
    return {node.start_point[0] + 1 + it.rstrip().count(b"\n") for it in texts}


def extent(node: Node, source: bytes) -> tuple[int, frozenset[int]]:
    """The first line and the possible last lines."""
    start, ends = node.start_point[0] + 1, set[int]()
    while True:
        # Dart's bodies and Ruby's here documents follow the node, and so may a `;`.
        after = node.next_sibling
        while after and after.type == "comment":
            after = after.next_sibling
        if after and after.type in {"function_body", "heredoc_body"}:
            ends = last_lines(after, source)
        else:
            ends |= last_lines(node, source)
        if after and after.type == ";":
            ends |= last_lines(after, source)
        if not STATEMENTS.fullmatch(node.parent.type):
            break
        node = node.parent
        start = node.start_point[0] + 1
    return start, frozenset(ends)


def with_section_ends(headings: list[Expected], lines: list[bytes]) -> list[Expected]:
    """The grammar nests only `#` headings, so the ends are worked out from the levels."""

    def level(heading: Expected) -> int:
        marks = re.match(rb"\s*(#*)", lines[heading.start - 1])
        underline = lines[max(heading.ends) - 1]
        return len(marks[1]) if marks and marks[1] else 1 if b"=" in underline else 2

    result = []
    for heading in headings:
        later = (it for it in headings if it.start > heading.start and level(it) <= level(heading))
        end = min((it.start - 1 for it in later), default=len(lines))
        while not lines[end - 1].strip():
            end -= 1
        result.append(heading._replace(ends=frozenset({end})))
    return result


def read(language: str, path: Path, tree: Path) -> Reading:
    source = parsable(language, path.read_bytes(), tree)
    root = parse(language, source)
    # Some `.h` files parse only as C.
    if root.has_error and path.suffix == ".h" and not (as_c := parse("C", source)).has_error:
        language, root = "C", as_c
    matches = [captures for _, captures in query(language).matches(root)]
    scopes = {node.id for it in matches for node in it.get("scope", [])} | {root.id}
    asides = {node.id: node for it in matches for node in it.get("aside", [])}

    for node in comments(language, root):
        blank(source, node.start_byte, node.end_byte)
    uncommented = bytes(source)
    for node in asides.values():
        blank(source, node.start_byte, node.end_byte)
    code = {number for number, it in enumerate(source.split(b"\n"), 1) if it.strip(b" \t\r\f;\\")}

    expected: dict[tuple[int, int], Expected] = {}
    for role in ROLES:
        for captures in matches:
            named = captures.get("name") or captures.get("title")
            if role not in captures or not named:
                continue
            node = captures[role][0]
            start, ends = extent(node, uncommented)
            if "end" in captures:
                ends = frozenset(last_lines(captures["end"][0], uncommented))
            around = [node]
            while around[-1].parent:
                around.append(around[-1].parent)
            at_top = all(it.id in scopes for it in around[1:])
            unwanted = any(it.id in asides for it in around) or (role == "variable" and not at_top)
            for name in names(named[0]):
                found = Expected(
                    "allowed" if unwanted else role,
                    spelling(name),
                    "title" in captures,
                    at_top,
                    start,
                    name.start_point[0] + 1,
                    ends,
                )
                expected.setdefault((node.id, name.id), found)
    result = list(expected.values())
    if language == "Markdown":
        result = with_section_ends([it for it in result if it.at_top], uncommented.split(b"\n"))
    return Reading(result, code, not root.has_error)
