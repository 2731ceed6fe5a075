"""MkDocs hooks that give the site the repository's layout, so that one link works both there and on GitHub."""

import io
import os
import re
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any
from unittest import mock

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, set_exclusions

from modeling_topic_cfd.cli.main import main
from modeling_topic_cfd.cli.printing import COMMANDS

REPOSITORY = Path(__file__).parents[1]
PUBLISHED = (
    *("README.md", "CHANGELOG.md", "CONTRIBUTING.md", "*model_card.md", "CITATION.cff", "LICENSE"),
    *("docs/**/*.md", "docs/**/*.png", "docs/**/*.svg"),
    *(
        "examples/**/*.*",
        "recipes/*.md",
        "benchmarks/**/*.md",
        "benchmarks/experiments/*.yaml",
        "recipes/wishes/*.md",
    ),
    *("benchmarks/results/*.json", "recipes/results/*.json"),
)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    of_theme = [file for file in files if file.src_dir != config.docs_dir]
    paths = sorted(path.relative_to(REPOSITORY) for pattern in PUBLISHED for path in REPOSITORY.glob(pattern))
    ours = [File(path.as_posix(), str(REPOSITORY), config.site_dir, config.use_directory_urls) for path in paths]
    set_exclusions(ours, config)
    return Files([*of_theme, *ours])


def on_page_markdown(markdown: str, **_: Any) -> str:
    """The command-line reference is each command's own help, so it cannot fall behind options.py."""
    if "<!-- commands -->" not in markdown:
        return markdown
    sections = (f"## {run.__name__}\n\n```text\n{_help(run.__name__)}```\n" for run in COMMANDS)
    return markdown.replace("<!-- commands -->", "\n".join(sections))


def _help(command: str) -> str:
    with mock.patch.dict(os.environ, COLUMNS="90"), redirect_stdout(io.StringIO()) as text, suppress(SystemExit):
        main([command, "--help"])
    return text.getvalue()


def on_page_content(html: str, **_: Any) -> str:
    """Docstrings refer to a class as [`Detector`], in Transformers' style."""
    return re.sub(r"\[(<code>(\w+)</code>)\]", r'<a href="#modeling_topic_cfd.\2">\1</a>', html)
