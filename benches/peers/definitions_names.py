"""The names that a captured node of tree-sitter stands for."""

import re

from definitions_languages import Node

# For a node that wraps a name, the field that leads to it.
WRAPPERS = {
    "generic_type": "type",
    "reference_type": "type",
    "pointer_type": "type",
    "dynamic_type": "trait",
    "member_expression": "property",
    "dot_index_expression": "field",
    "method_index_expression": "method",
    "object_reference": "name",
    "qualified_identifier": "name",
    "scope_resolution": "name",
    "scoped_identifier": "name",
    "scoped_type_identifier": "name",
    "template_function": "name",
    "template_method": "name",
    "template_type": "name",
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
}
TEST_MACRO = re.compile(r"(TYPED_)?TEST(_F|_P)?")


def text(node: Node) -> str:
    return str(node.text.decode(errors="replace"))


def names(node: Node) -> list[Node]:
    """The bare names in a path, a C declarator or a destructuring pattern."""
    if node.type in WRAPPERS and (inner := node.child_by_field_name(WRAPPERS[node.type])):
        return names(inner)
    if node.type == "func":
        return [node.next_sibling]
    if node.type == "user_type":
        return [child for child in node.children if child.type == "type_identifier"][-1:]
    if node.type.endswith("declarator") and node.named_children:
        inner = node.child_by_field_name("declarator")
        if inner and node.type == "function_declarator" and TEST_MACRO.fullmatch(text(inner)):
            return list(node.child_by_field_name("parameters").named_children[-1:])
        return names(inner or node.named_children[0 if "attributed" in node.type else -1])
    if node.named_children and re.fullmatch(r"(.*_)?pattern(_list)?|identifiers", node.type):
        return [name for child in node.named_children for name in names(child)]
    is_placeholder = text(node) == "_" and "constructor" not in node.parent.type
    return [] if node.is_extra or is_placeholder or not text(node) else [node]


def spelling(name: Node) -> str:
    written = text(name)
    if name.type == "operator_cast":
        return written.partition("(")[0]
    if name.type == "operator" and not name.is_named:
        return written + text(name.next_sibling)
    if name.parent.type == "destructor_declaration":
        return f"~{written}"
    if name.parent.type == "atx_heading":
        return re.sub(r"\s#+\s*$", "", written)
    return written
