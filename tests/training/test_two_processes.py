import pytest
import torch
from support import two_process_job
from support.processes import launch_two
from support.tiny import assert_same_weights, corpus, save_encoder


@pytest.fixture(scope="module")
def steady_encoder(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("encoder"), dropout=0)


@pytest.fixture(scope="module")
def ranks(steady_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("two")
    launch_two(two_process_job.__file__, steady_encoder, folder)
    found = [torch.load(folder / f"rank{rank}.pt") for rank in range(2)]
    assert [rank["world_size"] for rank in found] == [2, 2]
    return found


@pytest.mark.parametrize("run", ["exact", "full", "lora"])
def test_both_processes_end_with_the_same_weights_and_prototypes(ranks, run):
    assert ranks[0][run]["intervention.prototypes"].abs().sum() > 0
    assert_same_weights(ranks[0][run], ranks[1][run], tolerance=0)


def test_two_processes_match_one(ranks, steady_encoder, tmp_path):
    trainer = two_process_job.train_exactly(steady_encoder, tmp_path, batch_size=16)
    assert_same_weights(ranks[0]["exact"], trainer.model.state_dict())
    expected = torch.from_numpy(trainer.predict(corpus(37, seed=2)).predictions)
    torch.testing.assert_close(ranks[0]["predictions"], expected, atol=1e-5, rtol=0)


@pytest.mark.parametrize("run", ["full", "lora"])
def test_resuming_matches_the_unbroken_run(ranks, run):
    assert_same_weights(ranks[0][run], ranks[0][f"{run} resumed"])
