"""The side of CausalTrainer that saves, reloads and publishes."""

import json
import shutil
from pathlib import Path
from typing import Any

from transformers import Trainer
from transformers.trainer import TRAINING_ARGS_NAME

from ..evaluation.topic_quality import topic_shares
from ..model.modeling_topic_causal import TopicCausalForSequenceClassification
from .arguments import CausalTrainingArguments
from .card import CardFacts, write_card
from .debias.perturbation import Perturbations
from .lora import LoraAdapters
from .predictions import PREDICTIONS_FILE
from .topic_corpus import WORDS_KEPT_PER_TOPIC, TopicCorpus

# The Hub leaves out of an upload what the folder's .gitignore names: here users' text, and Trainer's pickle.
_NOT_FOR_UPLOAD = (PREDICTIONS_FILE, TRAINING_ARGS_NAME)


class CheckpointingTrainer(Trainer):
    """Every checkpoint is complete: code, merged weights and current topic words. The final one also has a card."""

    model: TopicCausalForSequenceClassification
    args: CausalTrainingArguments
    train_dataset: Any
    compute_metrics: Any
    optimizer: Any
    optimizer_cls_and_kwargs: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.card_facts = CardFacts()
        self._adapters: LoraAdapters | None = None
        self._perturbations: Perturbations | None = None
        self._topic_corpus: TopicCorpus | None = None
        self._inherited_topic_words: list[list[str]] | None = None

    def _describe_topics(self) -> dict[str, float]:
        """Bring the topics' words up to date, and measure the topics on the training sentences."""
        if self._topic_corpus is None or self.model.topic_model is None:
            return {}
        proportions = self._topic_corpus.proportions(self.model.topic_model)
        table = self._topic_corpus.typical_words(proportions)
        if self._inherited_topic_words:
            # Further training on a few sentences must not empty the table.
            pairs = zip(table, self._inherited_topic_words, strict=True)
            table = [list(dict.fromkeys(new + old))[:WORDS_KEPT_PER_TOPIC] for new, old in pairs]
        self.model.config.topic_word_table = table
        self.model.config.topic_shares = topic_shares(proportions).round(4).tolist()
        self.card_facts.topic_quality = self._topic_corpus.quality(table, proportions)
        return self.card_facts.topic_quality

    def _merge_adapters(self) -> None:
        if self._adapters is not None:
            self._adapters.merge()
            self._adapters = None

    def _load_best_model(self) -> None:
        self._merge_adapters()
        self.accelerator.wait_for_everyone()
        super()._load_best_model()

    def _save(self, output_dir: str | None = None, state_dict: dict[str, Any] | None = None) -> None:
        if not self.args.should_save:
            return
        folder = Path(output_dir or self.args.output_dir)
        if self.is_in_train:
            self._describe_topics()
        super()._save(str(folder), state_dict if self._adapters is None else self._adapters.merged_state_dict())
        if self._adapters is not None:
            self._adapters.save(folder)
        if self._perturbations is not None:
            self._perturbations.save(folder)
        (folder / TRAINING_ARGS_NAME).unlink()
        (folder / "training_args.json").write_text(json.dumps(self.args.to_dict(), indent=2, default=str))
        if not self.is_in_train:
            self._write_card(folder)

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        # Trainer copies the weights and the config to the folder that it uploads, but not the code.
        if self.is_world_process_zero():
            for source in Path(checkpoint_folder).glob("*.py"):
                shutil.copy(source, self.args.output_dir)
        super()._push_from_checkpoint(checkpoint_folder)

    def init_hf_repo(self, *args: Any, **kwargs: Any) -> None:
        super().init_hf_repo(*args, **kwargs)
        if self.is_world_process_zero():
            ignore_file = Path(self.args.output_dir) / ".gitignore"
            ignore_file.parent.mkdir(parents=True, exist_ok=True)
            lines = ignore_file.read_text().splitlines() if ignore_file.exists() else []
            ignore_file.write_text("".join(f"{line}\n" for line in dict.fromkeys([*lines, *_NOT_FOR_UPLOAD])))

    def train(self, *args: Any, **kwargs: Any) -> Any:
        self.card_facts.results.clear()
        output = super().train(*args, **kwargs)
        loaded_best = self.args.load_best_model_at_end and self.state.best_model_checkpoint
        kept_step = self.state.best_global_step if loaded_best else self.state.global_step
        for entry in self.state.log_history:
            if entry["step"] == kept_step:
                self.card_facts.add_results(entry)
        return output

    def evaluate(self, *args: Any, **kwargs: Any) -> dict[str, float]:
        metrics = super().evaluate(*args, **kwargs)
        if not self.is_in_train:
            self.card_facts.add_results(metrics)
        return metrics

    def create_model_card(self, *args: Any, **metadata: Any) -> None:
        """Write README.md. `language`, `license`, `tags`, `dataset_tags` and `model_name` go into its metadata."""
        if self.is_world_process_zero():
            self._write_card(Path(self.args.output_dir), **metadata)

    def _write_card(self, folder: Path, **metadata: Any) -> None:
        write_card(folder, self.model.config, self.args, self.card_facts, self.hub_model_id, **metadata)
