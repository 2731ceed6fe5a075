"""The topic-aware causal classifier."""

import math
import os
import shutil
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar

import torch
from torch import nn
from torch.nn import functional
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, PreTrainedModel
from transformers.utils import ModelOutput, logging

from .asks import ASK_COLUMNS
from .backbone import (
    at_positions,
    detach_pooler,
    is_text_encoder,
    position_limit,
    takes_token_types,
    window_positions,
    without_pooler,
)
from .backdoor import MIXTURES, TopicBackdoor
from .configuration_topic_causal import TopicCausalConfig
from .frozen_topics import FrozenTopicModel
from .intervention import PrototypeIntervention
from .label_prior import out_of_reach, prior_shift
from .pipeline_counterfactual import PIPELINE_TASK, pipeline_entry, register_pipeline
from .quiet import bars_only_on_terminals, unused_weights_unreported
from .readout import Readout, input_dtype
from .spans import SPAN_NAMES
from .topic_model import NeuralTopicModel, TopicModel
from .versions import IS_VERSION_4, encoder_layers, initialization

logger = logging.get_logger(__name__)

_TOPIC_MODELS = {"neural": NeuralTopicModel, "lda": FrozenTopicModel, "pfa": FrozenTopicModel}
HEAD_NAMES = ("readout", "topic_model", "fusion", "intervention", "classifier", "span_head", "ask_head", "backdoor")
_PADDING_SCORE = -1e4
_HUB_OPTIONS = ("revision", "token", "cache_dir", "local_files_only", "subfolder")
_TOKENIZER_EXTRAS = ("special_tokens_mask", "offset_mapping", "length", "overflow_to_sample_mapping")


@dataclass
class TopicCausalOutput(ModelOutput):
    """Every field but `loss` has one row per sentence.

    Args:
        loss: Cross-entropy of the classifier, when `labels` are given; a label of -100 is left out. `CausalTrainer`
            adds the losses of the topic model and the spans.
        logits: Log-probabilities of the labels, so their softmax is the final probability.
        span_logits: With a span head, four scores for each token, padding aside: as the first and the last token of
            the antecedent, then of the consequent. The first token stands for "no consequent".
        topic_proportions: θ, unless topics are switched off.
        sentence_embedding: The encoder's first-token vector, or the read-out's vector.
        elbo_terms: KL, reconstruction and deconfounding terms, with `output_elbo=True`.
        ask_logits: With an ask head, each token's scores as the start, end and inside of a wanted thing, and for its
            kind and form.
        last_hidden_state: The encoder's vector for each token. It has no place in the output's tuple form.
    """

    loss: torch.Tensor | None = None
    logits: torch.Tensor | None = None
    span_logits: torch.Tensor | None = None
    topic_proportions: torch.Tensor | None = None
    sentence_embedding: torch.Tensor | None = None
    elbo_terms: torch.Tensor | None = None
    hidden_states: tuple[torch.Tensor, ...] | None = None
    attentions: tuple[torch.Tensor, ...] | None = None
    ask_logits: torch.Tensor | None = None
    last_hidden_state: torch.Tensor | None = None

    def to_tuple(self) -> tuple[Any, ...]:
        return tuple(value for name, value in self.items() if name != "last_hidden_state")


class TopicCausalForSequenceClassification(PreTrainedModel):
    """An encoder, a neural topic model and a causal-intervention head (Nguyen and Nguyen 2024, arXiv 2409.16668).

    Start a new one with `from_backbone`, and open a trained one with `from_pretrained`.
    """

    config_class = TopicCausalConfig
    base_model_prefix = "backbone"
    supports_gradient_checkpointing = True
    accepts_loss_kwargs = False
    _auto_class = "AutoModelForSequenceClassification"
    _supports_sdpa = True
    _supports_flash_attn = True
    _keep_in_fp32_modules_strict: ClassVar[list[str]] = list(HEAD_NAMES)
    _no_split_modules: ClassVar[list[str]] = ["Readout", "NeuralTopicModel", "PrototypeIntervention"]

    def __init__(self, config: TopicCausalConfig, backbone: PreTrainedModel | None = None) -> None:
        if config.encoder_config is None:
            raise ValueError(
                "The configuration names no encoder. To start from a plain encoder, call "
                f"{type(self).__name__}.from_backbone({config.name_or_path or 'FacebookAI/xlm-roberta-base'!r})."
            )
        config.check_options()
        if config.train_prior is not None and len(config.train_prior) != config.num_labels:
            config.train_prior = config.top_log_odds = None  # They belong to the classes that have been replaced.
        super().__init__(config)
        if backbone is None:
            backbone = AutoModel.from_config(config.encoder_config, **without_pooler(config.encoder_config))
        self.backbone = backbone
        config.encoder_config = backbone.config
        config.max_input_length = min(config.max_input_length, position_limit(backbone) or config.max_input_length)
        self.takes_token_types = takes_token_types(backbone)

        hidden_size = backbone.config.hidden_size
        if config.pooling.startswith("last3") and backbone.config.num_hidden_layers < 2:
            raise ValueError(f"pooling {config.pooling} needs an encoder with at least two layers.")
        self.readout = Readout(config.pooling, hidden_size) if config.pooling != "cls" else None
        self.topic_model = _TOPIC_MODELS[config.topic_model](config) if config.topic_model != "none" else None
        self.dropout = nn.Dropout(config.classifier_dropout)
        self.fusion = nn.Linear(hidden_size + (0 if self.topic_model is None else config.num_topics), hidden_size)
        self.intervention = PrototypeIntervention(hidden_size, config.num_labels) if config.intervention else None
        self.classifier = nn.Linear(hidden_size, config.num_labels)
        self.span_head = nn.Linear(hidden_size, 2 * len(SPAN_NAMES)) if config.span_head else None
        self.ask_head = nn.Linear(hidden_size, ASK_COLUMNS) if config.ask_head else None
        self.backdoor = TopicBackdoor(config.num_topics, config.num_labels) if config.backdoor else None
        self.post_init()

    def post_init(self) -> None:
        if IS_VERSION_4:  # It would refuse a head that is switched off, or has no parameters.
            self.__dict__["_keep_in_fp32_modules_strict"] = None
        super().post_init()
        if IS_VERSION_4:
            del self.__dict__["_keep_in_fp32_modules_strict"]

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """Open a trained model: a folder, a name on the Hub, or a ready detector such as `"ready:open"`."""
        if _is_ready_detector(pretrained_model_name_or_path):
            # Not an import statement, which would make every checkpoint require the package.
            package = import_module("modeling_topic_cfd")
            pretrained_model_name_or_path = package.ready_checkpoint(pretrained_model_name_or_path)
        with bars_only_on_terminals():
            loaded = super().from_pretrained(pretrained_model_name_or_path, *args, **kwargs)
        model = loaded[0] if kwargs.get("output_loading_info") else loaded
        if model.topic_model is not None and model.config.topic_word_table is None:
            logger.warning("This model's topics were never fitted, so they say nothing. Train it with CausalTrainer.")
        return loaded

    @classmethod
    def from_backbone(
        cls, name_or_path: str | os.PathLike[str], **options: Any
    ) -> "TopicCausalForSequenceClassification":
        """A new classifier over a pretrained encoder.

        `options` go to [`TopicCausalConfig`], or else to the encoder's configuration, as `hidden_dropout_prob` does.
        `revision`, `token`, `cache_dir`, `local_files_only`, `subfolder` and `attn_implementation` are for loading.
        """
        hub_options = {name: options.pop(name) for name in _HUB_OPTIONS if name in options}
        attention = options.pop("attn_implementation", None)
        not_an_encoder = f"{name_or_path} is a whole classifier. Open it with {cls.__name__}.from_pretrained()."
        if _is_ready_detector(name_or_path):
            raise ValueError(not_an_encoder)
        encoder_config = AutoConfig.from_pretrained(name_or_path, trust_remote_code=False, **hub_options)
        if encoder_config.model_type == TopicCausalConfig.model_type:
            raise ValueError(not_an_encoder)
        if not is_text_encoder(encoder_config):
            raise ValueError(
                f"{name_or_path} is a {encoder_config.model_type} model, not a bidirectional text encoder. Use one "
                "such as FacebookAI/xlm-roberta-base."
            )
        without_encoder = TopicCausalConfig()
        for name in [name for name in options if not hasattr(without_encoder, name)]:
            if not hasattr(encoder_config, name):
                raise TypeError(
                    f"from_backbone() has no option {name!r}. See TopicCausalConfig and "
                    f"{type(encoder_config).__name__} for the options."
                )
            setattr(encoder_config, name, options.pop(name))
        options.setdefault("backbone_name", None if Path(name_or_path).is_dir() else str(name_or_path))
        config = TopicCausalConfig(encoder_config=encoder_config, **options)
        with bars_only_on_terminals(), unused_weights_unreported():
            backbone = AutoModel.from_pretrained(
                name_or_path,
                config=encoder_config,
                dtype=torch.float32,
                attn_implementation=attention,
                **(without_pooler(encoder_config) if config.pooling in ("cls", "last3") else {}),
                **hub_options,
            )
        pooler = detach_pooler(backbone)
        backbone.config.name_or_path = ""  # It would put a local path into the checkpoint.
        model = cls(config, backbone)
        if pooler is not None and model.readout is not None and model.readout.pooler is not None:
            model.readout.pooler.load_state_dict(pooler.state_dict())
        return model.eval()

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, TopicModel | PrototypeIntervention | TopicBackdoor):
            module.init_buffers()
        elif isinstance(module, nn.RNNBase):
            for parameter in module.parameters():
                initialization.uniform_(parameter, -(module.hidden_size**-0.5), module.hidden_size**-0.5)
        elif isinstance(module, nn.Linear):
            # The layers in the middle keep their input's scale, so that the first gradients reach the encoder.
            parts = [part for part in (self.readout, self.fusion, self.intervention) if part is not None]
            middle = any(module in part.modules() for part in parts)
            initialization.normal_(module.weight, std=module.in_features**-0.5 if middle else 0.02)
            if module.bias is not None:
                initialization.zeros_(module.bias)

    def get_input_embeddings(self) -> nn.Embedding:
        return self.backbone.get_input_embeddings()

    def set_input_embeddings(self, value: nn.Embedding) -> None:
        self.backbone.set_input_embeddings(value)
        self.config.has_new_tokens |= len(value.weight) > self.config.vocab_size
        if self.topic_model is not None:
            slots = self.topic_model.slot_of_token
            self.topic_model.slot_of_token = functional.pad(slots, (0, len(value.weight) - len(slots)), value=-1)

    def topic_words(self, count: int = 10) -> list[list[str]]:
        """Up to `count` of each topic's most typical whole words in the training text, the most typical first."""
        if self.topic_model is None:
            raise ValueError("This model has no topics: it was built with topic_model='none'.")
        if self.config.topic_word_table is None:
            raise ValueError("This model has no topics yet. Train it with CausalTrainer first.")
        return [words[:count] for words in self.config.topic_word_table]

    def forward(
        self,
        input_ids: torch.Tensor | None = None,
        attention_mask: torch.Tensor | None = None,
        token_type_ids: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        output_elbo: bool = False,
        output_attentions: bool | None = None,
        output_hidden_states: bool | None = None,
        return_dict: bool | None = None,
        position_ids: torch.Tensor | None = None,
        inputs_embeds: torch.Tensor | None = None,
        **unused: Any,
    ) -> TopicCausalOutput | tuple[Any, ...]:
        """Given both `inputs_embeds` and `input_ids`, the encoder reads the first and the topic model the second.

        What else a tokenizer can return, such as `special_tokens_mask`, is taken and not used.
        """
        if unknown := [name for name in unused if name not in _TOKENIZER_EXTRAS]:
            raise TypeError(f"forward() got an unexpected keyword argument {unknown[0]!r}.")
        config, tokens = self.config, inputs_embeds if input_ids is None else input_ids
        if tokens is None:
            raise ValueError("Give input_ids or inputs_embeds.")
        if not torch.compiler.is_compiling():
            check_labels(labels, tokens.shape[0])
            self._warn_of_misuse(in_other_loop=self.training and torch.is_grad_enabled() and not output_elbo)
        if attention_mask is None:
            attention_mask = torch.ones(tokens.shape[:2], dtype=torch.long, device=tokens.device)
        positions = window_positions(attention_mask, config.max_input_length)
        optional = {"position_ids": position_ids, "inputs_embeds": inputs_embeds}
        output = self.classify(
            at_positions(input_ids, positions),
            at_positions(attention_mask, positions),
            at_positions(token_type_ids, positions),
            labels=labels,
            output_elbo=output_elbo,
            output_attentions=config.output_attentions if output_attentions is None else output_attentions,
            output_hidden_states=config.output_hidden_states if output_hidden_states is None else output_hidden_states,
            **{name: at_positions(values, positions) for name, values in optional.items() if values is not None},
        )
        return output if (config.return_dict if return_dict is None else return_dict) else output.to_tuple()

    def _warn_of_misuse(self, in_other_loop: bool) -> None:
        if in_other_loop:
            logger.warning_once("Train this model with CausalTrainer: no other loop fits its topics and prototypes.")
        elif warning := out_of_reach(vars(self.config), None):
            logger.warning_once(warning)

    def classify(
        self,
        input_ids: torch.Tensor | None,
        attention_mask: torch.Tensor,
        token_type_ids: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        output_elbo: bool = False,
        **encoder_options: Any,
    ) -> TopicCausalOutput:
        """`forward` for a batch that is padded on the right and fits the window."""
        wants_layers = encoder_options.get("output_hidden_states")
        if token_type_ids is not None and self.takes_token_types:
            encoder_options["token_type_ids"] = token_type_ids
        if self.config.pooling.startswith("last3"):
            encoder_options["output_hidden_states"] = True
        if "inputs_embeds" not in encoder_options:
            encoder_options["input_ids"] = input_ids
        encoded = self.backbone(attention_mask=attention_mask, return_dict=True, **encoder_options)

        # The heads cost next to nothing, and sums over a vocabulary lose too much in half precision.
        with torch.autocast(attention_mask.device.type, enabled=False):
            sentence = encoded.last_hidden_state[:, 0].to(input_dtype(self.fusion))
            if self.readout is not None:
                sentence = self.readout(encoder_layers(encoded, self.backbone.config), attention_mask)
            proportions = elbo_terms = span_logits = ask_logits = loss = None
            if self.topic_model is not None:
                if input_ids is None:
                    table = self.get_input_embeddings().weight
                    bag = self.topic_model.bag_of_vectors(encoder_options["inputs_embeds"], attention_mask, table)
                else:
                    bag = self.topic_model.bag_of_words(input_ids, attention_mask)
                proportions, elbo_terms = self.topic_model(bag, with_elbo=output_elbo)
            if self.backdoor is None or self.topic_model is None:
                logits = self._label_log_probabilities(self._fused(sentence, proportions))
            elif self.training:
                own_effect = self.backdoor(self.topic_model.proportions(bag).detach())
                logits = (self._label_log_probabilities(self._fused(sentence, proportions)) + own_effect).log_softmax(
                    -1
                )
            else:
                logits = self._averaged_over_topics(sentence, self.backdoor)
            if self.span_head is not None:
                tokens = encoded.last_hidden_state.to(sentence.dtype)
                fused = self._fused(tokens, None if proportions is None else proportions[:, None])
                span_logits = self.span_head(fused).masked_fill(attention_mask[:, :, None] == 0, _PADDING_SCORE)
            if self.ask_head is not None:
                ask_logits = self.ask_head(self.dropout(encoded.last_hidden_state.to(sentence.dtype)))
                ask_logits = ask_logits.masked_fill(attention_mask[:, :, None] == 0, _PADDING_SCORE)
            if self.config.temperature != 1 and not self.training:
                logits = (logits / self.config.temperature).log_softmax(-1)
            if labels is not None:
                labels = labels.view(-1).long()
                loss = functional.nll_loss(logits, labels, reduction="sum") / (labels >= 0).sum().clamp(min=1)
            if self.config.class_prior is not None and not self.training:
                shift = logits.new_tensor(prior_shift(self.config.class_prior, self.config.train_prior))
                logits = (logits + shift).log_softmax(-1)

        return TopicCausalOutput(
            loss=loss,
            logits=logits,
            span_logits=span_logits,
            topic_proportions=proportions,
            sentence_embedding=sentence,
            elbo_terms=elbo_terms,
            hidden_states=encoded.get("hidden_states") if wants_layers else None,
            attentions=encoded.get("attentions"),
            ask_logits=ask_logits,
            last_hidden_state=encoded.last_hidden_state,
        )

    def _fused(self, hidden: torch.Tensor, proportions: torch.Tensor | None) -> torch.Tensor:
        """h^topic = tanh(Linear([h, θ]))."""
        features = self.dropout(hidden)
        if proportions is not None:
            features = torch.cat([features, proportions.expand(*hidden.shape[:-1], -1)], dim=-1)
        return self.dropout(self.fusion(features).tanh())

    def _label_log_probabilities(self, fused: torch.Tensor) -> torch.Tensor:
        """log p(y | do(h)) = log of the mean, over the labels l, of p(y | h'_l)."""
        if self.intervention is None:
            return self.classifier(fused).log_softmax(-1)
        per_prototype = self.classifier(self.intervention(fused)).log_softmax(-1)
        return per_prototype.logsumexp(1) - math.log(self.config.num_labels)

    def _averaged_over_topics(self, sentence: torch.Tensor, backdoor: TopicBackdoor) -> torch.Tensor:
        """log of the mean, over the stored mixtures θ, of p(y | h, θ)."""
        fused = self._fused(sentence[:, None].expand(-1, MIXTURES, -1), backdoor.mixtures[None])
        per_mixture = self._label_log_probabilities(fused.flatten(0, 1)).view(-1, MIXTURES, self.config.num_labels)
        return (per_mixture + backdoor(backdoor.mixtures)).log_softmax(-1).logsumexp(1) - math.log(MIXTURES)

    def push_to_hub(self, repo_id: str, *args: Any, **kwargs: Any) -> Any:
        """As for any model, but `private=True` refuses a repository that exists and is public."""
        _check_privacy(repo_id, kwargs)
        return super().push_to_hub(repo_id, *args, **kwargs)

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any) -> None:
        if kwargs.get("push_to_hub"):
            _check_privacy(kwargs.get("repo_id", Path(save_directory).name), kwargs)
        # Transformers would write one Auto class only, and may point a copy's entries at the original repository.
        model_entry = f"{Path(__file__).stem}.{TopicCausalForSequenceClassification.__name__}"
        self.config.auto_map = {"AutoModel": model_entry, "AutoModelForSequenceClassification": model_entry}
        self.config.custom_pipelines = {PIPELINE_TASK: pipeline_entry()}
        # Trainer reloads weights by their names in memory, which for some encoders differ from the original ones.
        kwargs.setdefault("save_original_format", False)
        with bars_only_on_terminals():
            super().save_pretrained(save_directory, *args, **kwargs)
        # safetensors lets only the owner read them, whatever the umask.
        for weights in Path(save_directory).glob("model*.safetensors") if kwargs.get("is_main_process", True) else ():
            shutil.copymode(weights.with_name("config.json"), weights)


def check_labels(labels: torch.Tensor | None, sentences: int) -> None:
    """Raise a `ValueError` unless each sentence has one whole number, which may be a float."""
    if labels is None:
        return
    if labels.numel() != sentences:
        raise ValueError(f"This model gives a sentence one class, so labels cannot have the shape {[*labels.shape]}.")
    if labels.is_floating_point() and len(wrong := labels[labels.frac() != 0]):
        raise ValueError(f"A label is a class number, or -100 for none, so it cannot be {float(wrong[0]):g}.")


def _check_privacy(repo_id: str, options: dict[str, Any]) -> None:
    if options.get("private"):
        hub = import_module("huggingface_hub").HfApi(token=options.get("token"))
        name = hub.create_repo(repo_id, private=True, exist_ok=True).repo_id
        if not hub.model_info(name).private:
            raise ValueError(f"{name} exists and is public. Make it private in its settings, or name another.")


def _is_ready_detector(name: object) -> bool:
    return str(name).startswith("ready:")


register_pipeline()
# A checkpoint's own copy of this file must not claim the model type for other checkpoints.
if not __name__.startswith("transformers_modules."):
    AutoConfig.register(TopicCausalConfig.model_type, TopicCausalConfig, exist_ok=True)
    for _auto_class in (AutoModel, AutoModelForSequenceClassification):
        _auto_class.register(TopicCausalConfig, TopicCausalForSequenceClassification, exist_ok=True)
