"""Reading a file's texts as detection does, where an unreadable row is an error."""

from modeling_topic_cfd.tables.documents import Texts


def read_texts(paths, text_column=None):
    """(row from 0, text) for each row with text."""
    texts = Texts.open(paths, text_column)

    def refuse(row):
        raise  # the error for which the row would be skipped

    texts.unreadable.add = refuse
    return ((row, text) for row, text, _ in texts.documents())
