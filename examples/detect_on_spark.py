"""Detect counterfactuals in a Spark table, with a row for each sentence.

    pip install pyspark
    spark-submit examples/detect_on_spark.py reviews.parquet found.parquet --id-column id --text-column review

Every worker needs topic-cfd, and the model under the same name or path.
"""

import argparse
from collections.abc import Iterator

import pandas as pd
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType

from modeling_topic_cfd import Detector

FIELDS = "sentence string, start long, end long, label string, probability double"


def find_counterfactuals(reviews: DataFrame, detector: Detector, id_column: str, text_column: str) -> DataFrame:
    """Spark pickles the detector, so each task opens the model once, however many batches it gets."""
    schema = StructType([reviews.schema[id_column], *StructType.fromDDL(FIELDS)])
    columns = schema.names

    def detect_batches(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        for batch in batches:
            if results := detector.detect(batch[text_column].fillna("")):
                found = pd.DataFrame(results)
                found[id_column] = batch[id_column].iloc[found["row"]].to_numpy()
                yield found[columns]

    return reviews.select(id_column, text_column).mapInPandas(detect_batches, schema)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reviews", help="a Parquet file or folder. For a warehouse's table, use spark.read.table")
    parser.add_argument("output", help="a new Parquet folder")
    parser.add_argument("--id-column", default="id")
    parser.add_argument("--text-column", default="review")
    parser.add_argument("--model")
    parser.add_argument("--engine", default="auto")
    options = parser.parse_args()

    spark = SparkSession.builder.appName("topic-cfd").getOrCreate()
    # Text is small beside the work on it, so Spark by itself would give a whole file to one task.
    table = spark.read.parquet(options.reviews).repartition(spark.sparkContext.defaultParallelism)
    chosen = Detector(options.model, engine=options.engine)
    find_counterfactuals(table, chosen, options.id_column, options.text_column).write.parquet(options.output)
    spark.stop()
