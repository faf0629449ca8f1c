"""Prints the public names of a Python package as a stub. It reads the source, so it needs neither NumPy nor torch."""

import ast
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

Function = ast.FunctionDef | ast.AsyncFunctionDef
Found = tuple[Path, ast.stmt]

# A longer signature gets a line for each parameter, so that a diff shows which one changed.
WIDTH = 120


def is_public(name: str) -> bool:
    return not name.startswith("_") or (name.startswith("__") and name.endswith("__"))


@cache
def statements(file: Path) -> list[ast.stmt]:
    return list(unnested(ast.parse(file.read_text(encoding="utf-8")).body))


def unnested(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """With what stands under `if` and `try`."""
    for node in body:
        if isinstance(node, ast.If | ast.Try):
            yield from unnested(node.body + node.orelse)
        else:
            yield node


def targets(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.AnnAssign):
        return [node.target]
    whole = node.targets if isinstance(node, ast.Assign) else []
    return [part for target in whole for part in (target.elts if isinstance(target, ast.Tuple) else [target])]


def defined(node: ast.stmt) -> list[str]:
    if isinstance(node, Function | ast.ClassDef):
        return [node.name]
    return [target.id for target in targets(node) if isinstance(target, ast.Name)]


def module_file(path: Path) -> Path:
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def find(file: Path, name: str) -> Iterator[Found]:
    """A name's definitions, through the package's own imports."""
    for node in statements(file):
        if name in defined(node):
            yield file, node
        elif isinstance(node, ast.ImportFrom) and node.level > 0:
            for alias in (alias for alias in node.names if (alias.asname or alias.name) == name):
                source = file.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                is_module = source.is_dir() and module_file(source / alias.name).exists()
                yield from [(file, node)] if is_module else find(module_file(source), alias.name)


def exported(file: Path) -> list[str]:
    for _, node in find(file, "__all__"):
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            return sorted(ast.literal_eval(node.value))
    raise SystemExit(f"{file} needs `__all__`, or a name that starts with an underscore")


def signature(node: Function) -> Iterator[str]:
    yield from (f"@{ast.unparse(decorator)}" for decorator in node.decorator_list)
    start = f"{'async ' if isinstance(node, ast.AsyncFunctionDef) else ''}def {node.name}("
    end = f") -> {ast.unparse(node.returns)}: ..." if node.returns else "): ..."
    line = start + ast.unparse(node.args) + end
    yield from [line] if len(line) <= WIDTH else [start, *(f"    {one}," for one in parameters(node.args)), end]


def parameters(arguments: ast.arguments) -> Iterator[str]:
    def shown(argument: ast.arg, default: ast.expr | None) -> str:
        return ast.unparse(argument) + (f" = {ast.unparse(default)}" if default else "")

    positional = arguments.posonlyargs + arguments.args
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    for count, (argument, default) in enumerate(zip(positional, defaults, strict=True), 1):
        yield shown(argument, default)
        if count == len(arguments.posonlyargs):
            yield "/"
    if arguments.vararg or arguments.kwonlyargs:
        yield "*" + (ast.unparse(arguments.vararg) if arguments.vararg else "")
    yield from map(shown, arguments.kwonlyargs, arguments.kw_defaults)
    if arguments.kwarg:
        yield f"**{ast.unparse(arguments.kwarg)}"


def attributes(node: ast.ClassDef) -> list[str]:
    """What the methods set on `self`."""
    types: dict[str, str] = {}
    for inner in ast.walk(node):
        for target in targets(inner):
            if isinstance(target, ast.Attribute) and ast.unparse(target.value) == "self" and is_public(target.attr):
                annotation = f": {ast.unparse(inner.annotation)}" if isinstance(inner, ast.AnnAssign) else ""
                types[target.attr] = types.get(target.attr) or annotation
    return [name + annotation for name, annotation in sorted(types.items())]


def describe(node: ast.stmt) -> Iterator[str]:
    if isinstance(node, Function):
        yield from signature(node)
    elif isinstance(node, ast.ClassDef):
        yield from (f"@{ast.unparse(decorator)}" for decorator in node.decorator_list)
        bases = ", ".join(map(ast.unparse, [*node.bases, *node.keywords]))
        yield f"class {node.name}({bases}):" if bases else f"class {node.name}:"
        members = [member for member in unnested(node.body) if any(map(is_public, defined(member)))]
        lines = attributes(node) + [line for member in members for line in describe(member)]
        yield from (f"    {line}" for line in lines or ["..."])
    else:
        yield ast.unparse(node)


def text(found: Found) -> str:
    return "\n".join(describe(found[1]))


def describe_module(file: Path, reached: list[Found]) -> Iterator[str]:
    """Its exports, then the aliases, constants and classes that they mention, which bind us as much.

    `reached` holds what earlier modules have shown, and gains what this one shows.
    """
    for name in exported(file):
        definitions = list(find(file, name))
        if not definitions:
            raise SystemExit(f"{file} lists {name} in `__all__`, but neither defines it nor imports it relatively")
        for found in definitions:
            is_renamed = defined(found[1]) and name not in defined(found[1])
            yield (f"# Exported as {name}:\n" if is_renamed else "") + text(found)
        reached += definitions
    count = len(reached)
    # A list's iterator also visits what is added meanwhile.
    for found in reached:
        for node in ast.walk(ast.parse(text(found))):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                reached += [other for other in find(found[0], node.id) if other not in reached]
    yield from sorted({f"# Not exported:\n{text(found)}" for found in reached[count:]})


def describe_package(package: Path) -> Iterator[str]:
    reached: list[Found] = []
    for file in sorted(package.rglob("*.py")):
        parts = file.relative_to(package.parent).with_suffix("").parts
        if all(is_public(part) and part != "__main__" for part in parts):
            yield f"# import {'.'.join(parts).removesuffix('.__init__')}"
            yield from describe_module(file, reached)


if __name__ == "__main__":
    print("\n\n".join(describe_package(Path(sys.argv[1]))))
