"""MkDocs hooks that give the site the repository's layout, so that one link works both there and on GitHub."""

import re
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, set_exclusions

REPOSITORY = Path(__file__).parents[1]
PUBLISHED = (
    *("README.md", "CHANGELOG.md", "CONTRIBUTING.md", "model_card.md", "CITATION.cff", "LICENSE"),
    *("docs/**/*.md", "docs/**/*.png", "docs/**/*.svg"),
    *(
        "examples/**/*.*",
        "recipes/*.md",
        "benchmarks/data/*.md",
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


def on_page_content(html: str, **_: Any) -> str:
    """Docstrings refer to a class as [`Detector`], in Transformers' style."""
    return re.sub(r"\[(<code>(\w+)</code>)\]", r'<a href="#modeling_topic_cfd.\2">\1</a>', html)
