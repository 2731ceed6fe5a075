import os

import pytest
from huggingface_hub import constants

from modeling_topic_cfd import cache


@pytest.fixture
def built(tmp_path, monkeypatch):
    """Gives the weights' path, and the number of the build that wrote them."""
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", tmp_path)
    builds = []

    def build(folder):
        builds.append((folder / "weights").write_text("intact"))
        return {"build": len(builds)}

    def get():
        folder, result = cache.built_once("engines", "model", "1", build)
        return folder / "weights", result["build"]

    return get


def test_damage_that_keeps_the_size_is_built_again(built):
    weights, _ = built()
    weights.write_bytes(bytes(6))
    os.utime(weights, (0, 0))
    assert (built()[1], weights.read_text()) == (2, "intact")


def test_a_damaged_result_is_built_again(built):
    manifest = built()[0].with_name("_manifest.json")
    manifest.write_text(manifest.read_text().replace('"build": 1', '"build": 7'))
    assert built()[1] == 2


def test_damage_that_changes_no_time_is_found_by_the_next_day(built, monkeypatch):
    monkeypatch.setattr(cache, "_stamp", lambda *_: "unchanged")
    weights, _ = built()
    weights.write_bytes(bytes(6))
    os.utime(weights.with_name("_manifest.json"), (0, 0))
    assert built()[1] == 2


def test_a_copied_cache_is_read_once_and_then_trusted(built, monkeypatch):
    os.utime(built()[0], (0, 0))
    assert built()[1] == 1
    monkeypatch.setattr(cache, "file_digest", lambda path: pytest.fail("read again"))
    assert built()[1] == 1
