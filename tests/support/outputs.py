"""Detection outputs and labelled samples, built without a model."""

import csv
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq

LABELS = ["not-counterfactual", "counterfactual"]
TOPIC_WORDS = [["battery", "charger", "cable"], ["size", "sleeve", "collar"]]
SPANS = ("antecedent", "consequent")


def detection(row, sentence, found, start=0, probability=None, topic=0, antecedent=None, consequent=None, **columns):
    def span(text):
        return text and {"text": text, "start": (at := start + sentence.index(text)), "end": at + len(text)}

    return {
        **{"row": row, "sentence": sentence, "start": start, "end": start + len(sentence), "label": LABELS[found]},
        **{"probability": (0.95 if found else 0.01) if probability is None else probability, "topic": topic},
        **{"antecedent": span(antecedent), "consequent": span(consequent), **columns},
    }


def reviews(documents=300, seed=0):
    """Three sentences each. A sentence is truly counterfactual if it says "wish". German has false alarms."""
    draw, rows = random.Random(seed), []
    for row in range(documents):
        language = "de" if row % 3 == 0 else "en"
        columns = {"id": f"r{row}", "product": draw.choice(["kettle", "lamp"]), "author": f"u{row // 2}"}
        columns |= {"date": f"2025-{row % 4 + 1:02}-{row % 28 + 1:02}", "language": language}
        for place in range(3):
            true, topic = draw.random() < 0.1, draw.randrange(2)
            found = draw.random() < (0.9 if true else 0.2 if language == "de" else 0.01)
            first, second = draw.sample(TOPIC_WORDS[topic], 2)
            sentence = f"I wish the {first} had a {second}." if true else f"The {first} has a {second}."
            spans = {"antecedent": sentence[:-1]} if found else {}
            rows.append(
                detection(
                    row, sentence, found, 50 * place, found / 2 + draw.random() ** 3 / 2, topic, **spans, **columns
                )
            )
    return rows


def write_output(path, rows, summary=True, **stated):
    flat = [_flattened(row) for row in rows]
    if path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    elif path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(flat), path)
    else:
        write_csv(path, [{name: _escaped(cell) for name, cell in row.items()} for row in flat])
    if summary:
        skipped = {"count": 0, "rows": []}
        stated = {
            **{"format_version": 1, "model": "ready detector", "labels": LABELS, "topic_words": TOPIC_WORDS},
            **{"input": "reviews.csv", "only_counterfactuals": False, "rows_written": len(rows)},
            **{"threshold": None, "class_prior": None, "empty_rows": skipped, "unreadable_rows": skipped, **stated},
        }
        path.with_name(f"{path.name}.summary.json").write_text(json.dumps(stated))
    return path


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows, encoding="utf-8", delimiter=","):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def label_truly(path):
    rows = [row | {"label": int("wish" in row["text"])} for row in read_csv(path)]
    write_csv(path, rows)
    return rows


def _flattened(row):
    flat = {name: value for name, value in row.items() if name not in SPANS}
    for name in SPANS:
        for part, ending in (("text", ""), ("start", "_start"), ("end", "_end")):
            flat[name + ending] = (row[name] or {}).get(part)
    return flat


def _escaped(cell):
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r'")) else cell
