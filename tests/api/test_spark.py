import os
import sys

import pandas as pd
import pytest
from support.processes import run
from support.tiny import REPOSITORY, corpus

from modeling_topic_cfd import detect

pyspark = pytest.importorskip("pyspark", reason="needs pyspark and Java")


def test_two_workers_give_the_rows_of_one_process(checkpoint, tmp_path):
    sentences = corpus(400)["text"]
    texts = [None if row % 50 == 7 else f"{sentences[row]}! {sentences[-row]}" for row in range(200)]
    reviews = pd.DataFrame({"id": [f"r{row:03}" for row in range(200)], "review": texts})
    reviews.to_parquet(tmp_path / "reviews.parquet")
    expected = detect(reviews, model=checkpoint, engine="onnx", progress=False).reset_index(drop=True)

    home = pyspark.__path__[0]
    settings = {"ui.enabled": "false", "scheduler.minRegisteredResourcesRatio": 1, "cores.max": 2}
    settings |= {"eventLog.enabled": "true", "eventLog.dir": tmp_path}
    settings |= {"eventLog.compress": "false", "eventLog.rolling.enabled": "false"}
    command = [f"{home}/bin/spark-submit", "--master", "local-cluster[2,1,1024]"]
    command += [f"--conf=spark.{name}={value}" for name, value in settings.items()]
    command += [REPOSITORY / "examples" / "detect_on_spark.py", "reviews.parquet", "found", "--model", checkpoint]
    environment = {"SPARK_HOME": home, "SPARK_SCALA_VERSION": "2.13", "SPARK_LOCAL_IP": "127.0.0.1"}
    environment |= {"PYSPARK_PYTHON": sys.executable, "PYTHONPATH": os.pathsep.join([str(REPOSITORY), *sys.path])}
    run([*command, "--engine", "onnx"], cwd=tmp_path, **environment)

    found = pd.read_parquet(tmp_path / "found").sort_values(["id", "start"], ignore_index=True)
    pd.testing.assert_frame_equal(found, expected[found.columns], atol=1e-5)
    writers = [line for line in next(tmp_path.glob("app-*")).read_text().splitlines() if '"ResultTask"' in line][-2:]
    assert {line.partition('"Executor ID":')[2][:3] for line in writers} == {'"0"', '"1"'}
