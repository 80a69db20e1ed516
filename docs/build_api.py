"""Write api.md from the docstrings of the installed package: python docs/build_api.py"""

import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import sightwalk

MODULES = [
    "features",
    "visibility",
    "contour",
    "io",
    "batch",
    "evaluation",
    "plot",
    "testing",
    "reference",
]
LISTS = {"Parameters", "Returns", "Yields", "Attributes", "Raises"}


def page() -> str:
    contents = " · ".join(f"[{name}](#sightwalk{name})" for name in MODULES)
    shortcuts = ", ".join(f"`{name}`" for name in sorted(set(sightwalk.__all__) - set(MODULES)))
    blocks = [
        "<!-- Written by docs/build_api.py. Edit the docstrings, not this file. -->",
        "# API reference",
        contents,
        textwrap.fill(f"These also stand directly in `sightwalk`: {shortcuts}.", 100),
    ]
    for name in MODULES:
        blocks += package(getattr(sightwalk, name))
    return "\n\n".join(blocks) + "\n"


def package(module: ModuleType) -> Iterator[str]:
    yield f"## {module.__name__}"
    yield from markdown(module)
    prefix = module.__name__.removeprefix("sightwalk.")
    for name in sorted(module.__all__, key=lambda name: (name.lower(), name)):
        member = getattr(module, name)
        if inspect.ismodule(member):
            yield f"### {prefix}.{name}"
            yield from submodule(member)
        elif inspect.isclass(member) or inspect.isfunction(member):
            yield f"### {prefix}.{name}"
            yield f"`{call(name, member)}`"
            yield from markdown(member)
            if inspect.isclass(member):
                yield from methods(member)


def submodule(module: ModuleType) -> Iterator[str]:
    """Only list the functions, each with the first line of its docstring."""
    yield from markdown(module)
    if lines := [
        f"- `{call(name, function)}`: {inspect.getdoc(function).splitlines()[0]}"
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__ and function.__doc__ and name[0] != "_"
    ]:
        yield "\n".join(lines)


def methods(kind: type) -> Iterator[str]:
    """What a class inherits stands once, under its base class."""
    for name, member in vars(kind).items():
        function = getattr(member, "fget", None) or getattr(member, "func", member)
        if name[0] == "_" or not inspect.isfunction(function) or not function.__doc__:
            continue
        # scikit-learn adds methods of its own to each estimator.
        if function.__module__ == kind.__module__:
            yield f"#### `{kind.__name__}.{call(name, member) if member is function else name}`"
            yield from markdown(function)


def call(name: str, member: Any) -> str:
    """The signature without its annotations: the docstring gives types and shapes."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(member).parameters.values()
        if parameter.name != "self" and parameter.name[0] != "_"
    ]
    return name + re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(parameters)))


def markdown(member: Any) -> Iterator[str]:
    """Convert a NumPy-style docstring."""
    text = inspect.cleandoc(member.__doc__ or "")
    summary, *sections = re.split(r"^(\w[\w ]*)\n-{3,}\n", text, flags=re.MULTILINE)
    if summary:
        yield summary.strip()
    for title, body in zip(sections[::2], map(str.strip, sections[1::2]), strict=True):
        yield f"**{title}**"
        if title == "Examples":
            yield f"```pycon\n{body}\n```"
        elif title in LISTS:
            yield "\n".join(map(list_item, re.split(r"\n+(?=\S)", body)))
        else:
            yield body


def list_item(entry: str) -> str:
    head, _, description = entry.partition("\n")
    names, _, kind = head.partition(" : ")
    item = f"- `{names}`" + (f" ({kind})" if kind else "")
    return item + (": " + " ".join(description.split()) if description else "")


if __name__ == "__main__":
    Path(__file__).with_name("api.md").write_text(page(), "utf-8", newline="\n")
