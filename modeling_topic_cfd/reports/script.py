"""The page's modules as one script, because a page that is one file cannot import any."""

import re
from pathlib import Path

_MODULES = Path(__file__).parent / "templates" / "script"
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|function|class) (\w+))", re.MULTILINE)


def bundled(entry: str) -> str:
    """Each module keeps its own scope, and runs after those that it imports. Its exports are in `modules`."""
    done: dict[str, str] = {}

    def add(name: str) -> None:
        source = (_MODULES / f"{name}.js").read_text("utf-8")
        for _, imported in _IMPORT.findall(source):
            if imported not in done:
                add(imported)
        exports = ", ".join(exported for _, exported in _EXPORT.findall(source))
        body = _EXPORT.sub(r"\1", _IMPORT.sub(r"const \1 = modules.\2;", source))
        done[name] = f"modules.{name} = (() => {{\n{body}return {{ {exports} }};\n}})();\n"

    add(entry.removesuffix(".js"))
    return '"use strict";\nconst modules = {};\n' + "".join(done.values())
