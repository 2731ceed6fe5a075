"""Run under `accelerate launch`: trains in several ways and saves what each process ends with."""

import sys
from pathlib import Path

import torch

from support.tiny import corpus, new_model, new_trainer, partly_labelled, without_sampling

EXACT = {"optim": "sgd", "learning_rate": 0.1, "topic_pretrain_steps": 0}


def train_exactly(encoder, folder, batch_size):
    model = without_sampling(new_model(encoder, classifier_dropout=0.0))
    trainer = new_trainer(encoder, folder, model, partly_labelled(96), per_device_train_batch_size=batch_size, **EXACT)
    trainer.train()
    return trainer


def main(encoder, folder):
    trainer = train_exactly(encoder, folder / "exact", batch_size=8)
    found = {"world_size": trainer.args.world_size, "exact": trainer.model.state_dict()}
    found["predictions"] = torch.from_numpy(trainer.predict(corpus(37, seed=2)).predictions)
    for name, rank in (("full", 0), ("lora", 2)):
        options = {"per_device_train_batch_size": 4, "gradient_accumulation_steps": 2, "adam_epsilon": 1e-5}
        options |= {"save_strategy": "steps", "save_steps": 8, "lora_rank": rank, "logging_steps": 2}
        for run, start in ((name, None), (f"{name} resumed", str(folder / name / "checkpoint-8"))):
            trainer = new_trainer(encoder, folder / run, **options)
            trainer.train(resume_from_checkpoint=start)
            trainer.accelerator.wait_for_everyone()
            found[run] = trainer.model.state_dict()
    torch.save(found, folder / f"rank{trainer.args.process_index}.pt")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
