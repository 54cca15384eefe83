"""Blanks what a grammar cannot parse, so that it can parse the rest."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path

from definitions_languages import BY_SUFFIX, parse, query

SCRIPT = re.compile(
    rb"""\A\s*---(.*?)^---|^[ \t]*<script\b(?:"[^"]*"|[^>"])*(?<!/)>(.*?)</script>""", re.S | re.M
)
RUST_MACRO_CALLS = """
    (source_file [(macro_invocation) @call (expression_statement (macro_invocation) @call)])
    (declaration_list (macro_invocation) @call)"""
ARGUMENTS = rb"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
# The grammar takes some annotated functions for expressions.
KOTLIN_ANNOTATION = re.compile(rb"^[ \t]*((?:@[\w.:]+(?:" + ARGUMENTS + rb")? *)+)", re.M)
ATTRIBUTE_MACRO = re.compile(
    rb"^[ \t]*#[ \t]*define[ \t]+(\w+)(?:(\()[\w ,.]*\))?(?:[ \t]|\\\n)*"
    rb"(?:\r?$|(?:static|extern|inline|noexcept|constexpr|const)\r?$"
    rb"|\w*(?i:attribute|declspec)\w* ?\()",
    re.M,
)
# A macro on a line of its own, such as `Q_OBJECT`.
BARE_MACRO = rb"(?:^|(?<=^\t)|(?<=^  )|(?<=^    ))[A-Z]+_[A-Z_]+\r?$"
CONDITIONAL = re.compile(rb"^[ \t]*#[ \t]*(if|el|endif)(?:.*\\\r?\n)*.*", re.M)
C_COMMENT = re.compile(rb""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(//.*|/\*(?s:.*?)\*/)""")
DIRECTIVE = rb"^[ \t]*#(?:.*\\\r?\n)*.*"


def blank(source: bytearray, start: int, end: int) -> None:
    """A `\\` at a line's end stays, as it continues a macro."""
    source[start:end] = re.sub(rb"[^\n\\]|\\(?!\r?\n)", b" ", source[start:end])


def scripts(source: bytes) -> bytearray:
    """Only the scripts of a component, each where it was."""
    kept = bytearray(source)
    blank(kept, 0, len(kept))
    for script in SCRIPT.finditer(source):
        start, end = script.span(script.lastindex or 0)
        kept[start:end] = source[start:end]
    return kept


def without_item_macros(source: bytes) -> bytearray:
    """The grammar does not look into a macro's call, so calls that hold items are unwrapped."""
    result = bytearray(source)
    for call in query("Rust", RUST_MACRO_CALLS).captures(parse("Rust", source)).get("call", []):
        tokens = call.children[-1]
        inside = parse("Rust", tokens.text[1:-1] + b";")
        holds_items = re.compile(r".*_item|use_declaration|macro_definition").fullmatch
        if not inside.has_error and any(holds_items(it.type) for it in inside.children):
            blank(result, call.start_byte, tokens.start_byte + 1)
            blank(result, tokens.end_byte - 1, tokens.end_byte)
    return result if result == source else without_item_macros(bytes(result))


@cache
def attribute_macros(tree: Path) -> re.Pattern[bytes]:
    """Finds the uses of the tree's macros that stand for nothing, or for a specifier."""
    files = [it for it in tree.rglob("*") if BY_SUFFIX.get(it.suffix) in {"C", "Cpp"}]
    defined = {it for file in files for it in ATTRIBUTE_MACRO.findall(file.read_bytes())}
    uses = [name + (rb"\s*" + ARGUMENTS if bracket else rb"\b") for name, bracket in defined]
    return re.compile(DIRECTIVE + rb"|(\b(?:" + b"|".join([*uses, BARE_MACRO]) + rb"))", re.M)


def without(pattern: re.Pattern[bytes], source: bytes) -> bytearray:
    """Blanks the first group of each match."""
    result = bytearray(source)
    for match in pattern.finditer(source):
        if match[1]:
            blank(result, *match.span(1))
    return result


def without_conditionals(source: bytes) -> bytearray:
    """Keeps every branch of an `#if`, except later ones that open or close a bracket."""
    result = bytearray(source)
    directives = list(CONDITIONAL.finditer(source))
    for directive in directives:
        result[slice(*directive.span())] = re.sub(rb"[^\n]", b" ", directive[0])
    for directive, following in pairwise(directives):
        if directive[1] == b"el":
            branch = source[directive.end() : following.start()]
            if any(branch.count(left) != branch.count(right) for left, right in (b"{}", b"()")):
                blank(result, directive.end(), following.start())
    return result


def parsable(language: str, source: bytes, tree: Path) -> bytearray:
    """The text for the grammar. Every line keeps its number."""
    source = source.removeprefix(b"\xef\xbb\xbf")
    if language in {"Astro", "Svelte", "Vue"}:
        return scripts(source)
    if language == "Rust":
        return without_item_macros(source)
    if language == "Kotlin":
        return without(KOTLIN_ANNOTATION, source)
    if language in {"C", "Cpp"}:
        source = bytes(without_conditionals(bytes(without(C_COMMENT, source))))
        # A `#define` that ends in a space takes the next line for its value.
        return bytearray(
            re.sub(rb"(?m)(?<![ \t])[ \t]+\r?$", b"", without(attribute_macros(tree), source))
        )
    if language == "Yaml":
        # The actions in a Helm chart.
        source = re.sub(rb"(?m)^[ \t]*\{\{.*\}\}[ \t]*$", b"", source)
        return bytearray(re.sub(rb"\{\{.*?\}\}", b"value", source))
    return bytearray(source)
