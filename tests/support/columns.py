"""Detections with given columns, without a file."""

import pandas as pd

from modeling_topic_cfd.detections.detections import Detections
from modeling_topic_cfd.tables.frames import Frame

from .outputs import detection


def table(cells, id_name=None, date_name=None):
    """`cells` has a list for each column. Without "text", each row has a text of its own."""
    rows = pd.DataFrame(cells).to_dict("records")
    found = [detection(row, own.pop("text", f"Text {row}."), False) | own for row, own in enumerate(rows)]
    return Detections(Frame(pd.DataFrame(found)), id_name, date_name)
