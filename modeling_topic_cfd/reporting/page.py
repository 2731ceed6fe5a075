"""One self-contained HTML page from a template."""

import base64
import hashlib
from pathlib import Path
from typing import Any

import jinja2

from .. import __version__
from . import charts
from .rates import percent
from .sentence_table import shortened

_TEMPLATES = Path(__file__).parent / "templates"


def render(template: str, script_file: str | None = None, **values: Any) -> str:
    """Every value is escaped. Besides, the page's policy lets only its own script run, and nothing load."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": percent, "number": "{:,}".format, "shortened": shortened}
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    script = (_TEMPLATES / script_file).read_text("utf-8") if script_file else ""
    return environment.get_template(template).render(
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
        plot={"width": charts.WIDTH, "height": charts.HEIGHT},
        **values,
    )
