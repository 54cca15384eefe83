"""The grammar and the queries of each language."""

import importlib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

# A node of tree-sitter, which the type checker does not have.
Node = Any


class Language(NamedTuple):
    extensions: str
    # A grammar's package, and its function if that is not `language`.
    grammar: str
    # The files in `definitions_queries`, if not the one that is named after the grammar.
    queries: str = ""


TYPESCRIPT = ("typescript.language_typescript", "script typescript")
LANGUAGES = {
    "Astro": Language("astro", *TYPESCRIPT),
    "C": Language("c", "c"),
    "Cpp": Language("h cc cpp cxx hh hpp hxx", "cpp", "c cpp"),
    "CSharp": Language("cs", "c_sharp"),
    "Dart": Language("dart", "dart"),
    "Elixir": Language("ex exs", "elixir"),
    "Go": Language("go", "go"),
    "Java": Language("java", "java"),
    "JavaScript": Language("js jsx mjs cjs", "javascript", "script javascript"),
    "Json": Language("json", "json"),
    "Kotlin": Language("kt kts", "kotlin"),
    "Lua": Language("lua", "lua"),
    "Markdown": Language("md", "markdown"),
    "Php": Language("php", "php.language_php", "php"),
    "Protobuf": Language("proto", "proto"),
    "Python": Language("py pyi", "python"),
    "Ruby": Language("rb rake", "ruby"),
    "Rust": Language("rs", "rust"),
    "Scala": Language("scala", "scala"),
    "Shell": Language("sh bash", "bash"),
    "Sql": Language("sql", ""),
    "Svelte": Language("svelte", *TYPESCRIPT),
    "Swift": Language("swift", "swift"),
    "Terraform": Language("tf", "hcl"),
    "Toml": Language("toml", "toml"),
    "Tsx": Language("tsx", "typescript.language_tsx", "script typescript"),
    "TypeScript": Language("ts mts cts", *TYPESCRIPT),
    "Vue": Language("vue", *TYPESCRIPT),
    "Yaml": Language("yml yaml", "yaml"),
    "Zig": Language("zig", "zig"),
}
BY_SUFFIX = {f".{it}": name for name, row in LANGUAGES.items() for it in row.extensions.split()}


@cache
def grammar(language: str) -> Any:
    package, _, function = LANGUAGES[language].grammar.partition(".")
    if package == "proto":
        # This grammar has no package of its own.
        return importlib.import_module("tree_sitter_language_pack").get_language(package)
    module = importlib.import_module(f"tree_sitter_{package}")
    pointer = getattr(module, function or "language")()
    return importlib.import_module("tree_sitter").Language(pointer)


@cache
def query(language: str, source: str = "") -> Any:
    """A cursor for the source, or else for the language's own queries."""
    row = LANGUAGES[language]
    folder = Path(__file__).with_name("definitions_queries")
    files = [folder / f"{name}.scm" for name in (row.queries or row.grammar).split()]
    source = source or "".join(file.read_text() for file in files)
    library = importlib.import_module("tree_sitter")
    return library.QueryCursor(library.Query(grammar(language), source))


def parse(language: str, source: bytes | bytearray) -> Node:
    parser = importlib.import_module("tree_sitter").Parser(grammar(language))
    return parser.parse(bytes(source)).root_node


@cache
def comment_query(language: str) -> str:
    kinds = [f"{it}comment" for it in ("", "line_", "block_", "multiline_", "documentation_")]
    return "".join(f"({it}) @it" for it in kinds if grammar(language).id_for_node_kind(it, True))


def comments(language: str, root: Node) -> list[Node]:
    source = comment_query(language)
    return list(query(language, source).captures(root).get("it", [])) if source else []
