"""Opening what --model_name_or_path names: a plain encoder, or one of our checkpoints."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import try_to_load_from_cache
from transformers import AutoConfig, AutoTokenizer, PreTrainedTokenizerBase

from ...errors import InputError, first_line
from ...inference import ready
from ...inference.origin import Origin
from ...model.configuration_topic_causal import TopicCausalConfig
from ...model.ensemble_file import ENSEMBLE_FILE
from ...model.modeling_topic_causal import TopicCausalForSequenceClassification
from ..classes import class_names, with_new_classes
from .run_options import ModelArguments


class ModelSource:
    def __init__(self, arguments: ModelArguments) -> None:
        self.arguments = arguments
        self.name = str(ready.resolve(str(arguments.model_name_or_path)))
        self.hub_options = {"revision": arguments.model_revision, "cache_dir": arguments.cache_dir}

    def local_label_names(self) -> list[str] | None:
        """The classes of one of our checkpoints, if they can be read without a download."""
        path: Any = Path(self.name) / "config.json"
        try:
            path = path if path.is_file() else try_to_load_from_cache(self.name, "config.json", **self.hub_options)
            config = json.loads(Path(path).read_text("utf-8"))
        except (OSError, TypeError, ValueError):
            return None
        return self.label_names() if config.get("model_type") == TopicCausalConfig.model_type else None

    def label_names(self) -> list[str] | None:
        """The classes of one of our checkpoints, or None for a plain encoder."""
        if (Path(self.name) / ENSEMBLE_FILE).exists():
            raise InputError(f"{self.name} is an ensemble. Use it with `topic-cfd detect`, or name one of its members.")
        with self._explaining_failure():
            config = AutoConfig.from_pretrained(self.name, trust_remote_code=False, **self.hub_options)
        if not isinstance(config, TopicCausalConfig):
            return None
        for name, value in self.arguments.architecture.items():
            if getattr(config, name) != value:
                raise InputError(
                    f"{self.name} was trained with {name} {getattr(config, name)}, which cannot change. Leave out "
                    f"--{name}, or start from an encoder."
                )
        return class_names(config)

    def load(
        self, label_names: Sequence[str], for_training: bool, learns_spans: bool
    ) -> tuple[TopicCausalForSequenceClassification, PreTrainedTokenizerBase]:
        options: dict[str, Any] = dict(self.hub_options)
        if self.arguments.span_head and not learns_spans:
            raise InputError("--span_head needs --do_train, and training data with an `antecedent` column.")
        if learns_spans or self.arguments.span_head is False:
            options["span_head"] = self.arguments.span_head is not False
        if self.arguments.max_seq_length is not None:
            options["max_input_length"] = self.arguments.max_seq_length
        trained = self.label_names() is not None
        with self._explaining_failure():
            if trained:
                model = TopicCausalForSequenceClassification.from_pretrained(self.name, dtype="float32", **options)
                if origin := Origin.from_json(model.config.origin):
                    origin.announce()
                if for_training and self.arguments.new_classes:
                    model = with_new_classes(model, label_names, keeps_spans=learns_spans)
            else:
                options |= {"id2label": dict(enumerate(label_names)), **self.arguments.architecture}
                model = TopicCausalForSequenceClassification.from_backbone(self.name, **options)
            return model, AutoTokenizer.from_pretrained(self.name, trust_remote_code=False, **self.hub_options)

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            raise InputError(f"The model {self.name} cannot be loaded: {first_line(error)}.") from error
