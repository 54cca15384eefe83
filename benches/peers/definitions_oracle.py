"""The definitions that tree-sitter finds in a text, by the rules in docs/definitions.md."""

import importlib
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

# A node of tree-sitter, which the type checker does not have.
Node = Any


class Found(NamedTuple):
    name: str
    line: int
    end: int


SCRIPT = """function_declaration generator_function_declaration function_expression
    generator_function class_declaration class method_definition variable_declarator pair
    assignment_expression call_expression"""
TYPESCRIPT = f"""{SCRIPT} public_field_definition abstract_class_declaration interface_declaration
    type_alias_declaration enum_declaration internal_module module function_signature
    method_signature abstract_method_signature"""
C = "function_definition struct_specifier union_specifier enum_specifier type_definition"

# For each language: its grammar's module and function, and the nodes that can be definitions.
GRAMMARS = {
    "C": ("c", "language", C),
    "Cpp": ("cpp", "language", f"{C} class_specifier namespace_definition alias_declaration"),
    "CSharp": (
        "c_sharp",
        "language",
        """class_declaration struct_declaration interface_declaration enum_declaration
        record_declaration delegate_declaration namespace_declaration method_declaration
        constructor_declaration destructor_declaration local_function_statement
        operator_declaration conversion_operator_declaration""",
    ),
    "Go": (
        "go",
        "language",
        "function_declaration method_declaration type_spec type_alias call_expression",
    ),
    "Java": (
        "java",
        "language",
        """class_declaration interface_declaration enum_declaration record_declaration
        annotation_type_declaration method_declaration constructor_declaration
        compact_constructor_declaration annotation_type_element_declaration""",
    ),
    "JavaScript": ("javascript", "language", f"{SCRIPT} field_definition"),
    "Kotlin": (
        "kotlin",
        "language",
        """class_declaration object_declaration companion_object function_declaration type_alias
        secondary_constructor""",
    ),
    "Markdown": ("markdown", "language", "atx_heading setext_heading"),
    "Php": (
        "php",
        "language_php",
        """function_definition method_declaration class_declaration interface_declaration
        trait_declaration enum_declaration namespace_definition""",
    ),
    "Python": ("python", "language", "function_definition class_definition"),
    "Ruby": ("ruby", "language", "method singleton_method class module call"),
    "Rust": (
        "rust",
        "language",
        """function_item function_signature_item struct_item union_item enum_item trait_item
        type_item associated_type impl_item mod_item macro_definition""",
    ),
    "Shell": ("bash", "language", "function_definition"),
    "Swift": (
        "swift",
        "language",
        """class_declaration protocol_declaration function_declaration typealias_declaration
        protocol_function_declaration init_declaration deinit_declaration subscript_declaration""",
    ),
    "Tsx": ("typescript", "language_tsx", TYPESCRIPT),
    "TypeScript": ("typescript", "language_typescript", TYPESCRIPT),
}

FUNCTIONS = {"arrow_function", "function_expression", "generator_function", "func_literal"}
# For each node that gives a value a name: the fields of the name and of the value.
BINDINGS = {
    "variable_declarator": ("name", "value"),
    "public_field_definition": ("name", "value"),
    "field_definition": ("property", "value"),
    "pair": ("key", "value"),
    "assignment_expression": ("left", "right"),
}
NAMED_BY_KEYWORD = {
    "secondary_constructor": "constructor",
    "init_declaration": "init",
    "deinit_declaration": "deinit",
    "subscript_declaration": "subscript",
}
# Without a body, these only mention what is defined elsewhere.
NEED_A_BODY = re.compile(r".*_specifier|mod_item|namespace_definition")
STRINGS = {"string", "template_string", "interpreted_string_literal", "raw_string_literal"}
TEST_CALL = re.compile(r"(\w+\.)?(it|test|describe|suite|context|Run)\b(\.\w+|\(.*\)|`.*`)*", re.S)
RUBY_TESTS = {"it", "test", "describe", "context", "specify", "should", "feature", "scenario"}
TEST_MACRO = re.compile(r"(TYPED_)?TEST(_F|_P)?")


def text(node: Node) -> str:
    return str(node.text.decode(errors="replace"))


def field(node: Node, name: str) -> Node:
    return node.child_by_field_name(name)


def last_line(node: Node) -> int:
    row, column = node.end_point
    return int(row if column == 0 else row + 1)


def bare(node: Node) -> Node:
    """The last part of a path, without type arguments, references or a receiver."""
    if node.type in {"generic_type", "reference_type", "pointer_type"}:
        return bare(field(node, "type"))
    if node.type == "dynamic_type":
        return bare(field(node, "trait"))
    if node.type == "member_expression":
        return field(node, "property")
    if node.type == "user_type":
        return [child for child in node.children if child.type == "type_identifier"][-1]
    if re.fullmatch(r"scoped_.*|qualified_identifier|scope_resolution|template_.*", node.type):
        return bare(field(node, "name")) if field(node, "name") else node
    return node


def declared(node: Node) -> Node:
    """The name inside a C declarator."""
    node = bare(node)
    while node.type.endswith("declarator") and node.named_children:
        inner = field(node, "declarator")
        node = bare(inner or node.named_children[0 if "attributed" in node.type else -1])
    return node


def c_function(node: Node) -> Node:
    declarator = field(node, "declarator")
    if not field(node, "body") or not re.search(r"\(", text(declarator)):
        return None
    name = declared(declarator)
    if TEST_MACRO.fullmatch(text(name)):
        return field(declarator, "parameters").named_children[-1]
    # `MACRO(x) {` defines neither `MACRO` nor `x`.
    if declarator.type == "parenthesized_declarator":
        return None
    if not field(node, "type") and re.fullmatch(r"[A-Z\d]+_[A-Z\d_]+", text(name)):
        return None
    return name


def bound_name(node: Node) -> Node:
    if node.type not in BINDINGS:
        return None
    name, value = (field(node, part) for part in BINDINGS[node.type])
    if not value or (value.type not in FUNCTIONS and value.type != "class"):
        return None
    name = bare(name)
    if text(name) == "exports" and field(value, "name"):
        return None
    return name if name.type.endswith("identifier") or name.type == "string" else None


def test_title(node: Node) -> Node:
    arguments = field(node, "arguments")
    given = [it for it in arguments.named_children if it.type != "comment"] if arguments else []
    if not given:
        return None
    if node.type == "call":
        method = field(node, "method")
        return given[0] if method and text(method) in RUBY_TESTS and field(node, "block") else None
    if given[0].type not in STRINGS or not any(it.type in FUNCTIONS for it in given):
        return None
    return given[0] if TEST_CALL.fullmatch(text(field(node, "function"))) else None


def names(node: Node, language: str) -> list[Node]:
    """The nodes that name what this one defines."""
    kind = node.type
    if NEED_A_BODY.fullmatch(kind) and not field(node, "body"):
        return []
    if kind in BINDINGS:
        return [bound_name(node)]
    if (kind in FUNCTIONS or kind == "class") and bound_name(node.parent):
        return []
    if kind in {"call", "call_expression"}:
        return [test_title(node)]
    if kind in NAMED_BY_KEYWORD:
        return [child for child in node.children if child.type == NAMED_BY_KEYWORD[kind]]
    if kind == "function_definition" and language in {"C", "Cpp"}:
        return [c_function(node)]
    if kind == "type_definition":
        inner = field(node, "type")
        tag = field(inner, "name") if field(inner, "body") else None
        aliases = [declared(it) for it in node.children_by_field_name("declarator")]
        return [alias for alias in aliases if not tag or text(alias) != text(tag)]
    if kind.endswith("operator_declaration"):
        return [child for child in node.children if child.type == "operator"]
    name = field(node, "name") or (kind in {"impl_item", "type_alias"} and field(node, "type"))
    if not name or name.type == "computed_property_name":
        return []
    return [name if "namespace" in kind or kind == "internal_module" else bare(name)]


def spelling(name: Node, node: Node) -> str:
    written = text(name)
    if name.type == "operator" and node.type.endswith("operator_declaration"):
        written = str(node.text[name.start_byte - node.start_byte :].decode(errors="replace"))
        return written[: written.index("(")]
    if name.type == "operator_cast":
        return written[: written.index("(")]
    if node.type == "destructor_declaration":
        return f"~{written}"
    return written[1:-1] if written[:1] in "'\"`" and written[-1:] == written[:1] else written


def sections(headings: list[Node], source: bytes) -> Iterator[Found]:
    """The grammar nests only `#` headings, so the ends are worked out from the levels."""
    lines = source.split(b"\n")
    levels = [
        int(next(it.type for it in heading.children if "_h" in it.type).split("_h")[1][0])
        for heading in headings
    ]
    for index, heading in enumerate(headings):
        later = zip(headings[index + 1 :], levels[index + 1 :], strict=True)
        end = next((it.start_point[0] for it, level in later if level <= levels[index]), len(lines))
        while not lines[end - 1].strip():
            end -= 1
        if title := field(heading, "heading_content"):
            yield Found(re.sub(r"\s#+\s*$", "", text(title)), heading.start_point[0] + 1, end)


@cache
def grammar(language: str) -> tuple[Any, Any]:
    library = importlib.import_module("tree_sitter")
    module, function, nodes = GRAMMARS[language]
    loaded = library.Language(getattr(importlib.import_module(f"tree_sitter_{module}"), function)())
    query = library.Query(loaded, f"[{' '.join(f'({node})' for node in nodes.split())}] @node")
    return library.Parser(loaded), library.QueryCursor(query)


def definitions(language: str, source: bytes) -> tuple[list[Found], bool]:
    """The definitions, and whether the whole text was parsed without an error."""
    parser, query = grammar(language)
    root = parser.parse(source).root_node
    nodes = sorted(query.captures(root).get("node", []), key=lambda node: node.start_byte)
    if language == "Markdown":
        return list(sections(nodes, source)), not root.has_error
    found = [
        Found(spelling(name, node), name.start_point[0] + 1, last_line(node))
        for node in nodes
        for name in names(node, language)
        if name and text(name)
    ]
    return found, not root.has_error
