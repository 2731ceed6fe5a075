"""Configuration of the topic-aware causal classifier."""

from typing import Any, ClassVar

from transformers import AutoConfig, PretrainedConfig

from .label_prior import prior_distribution
from .versions import BaseConfig, readable_encoder_settings

FORMAT_VERSION = 3
COUNTERFACTUAL_LABELS = ("not-counterfactual", "counterfactual")
TOPIC_MODELS = ("neural", "lda", "pfa", "none")
POOLINGS = ("cls", "gru", "lstm_gru", "last3", "last3_pooler")
TOPIC_DECODERS = ("frequency", "relu")


def _of_encoder(name: str) -> property:
    def change(config: "TopicCausalConfig", value: int) -> None:
        if config.encoder_config is not None:
            setattr(config.encoder_config, name, value)

    return property(lambda config: getattr(config.encoder_config, name), change)


class TopicCausalConfig(BaseConfig):
    """Describes a [`TopicCausalForSequenceClassification`], its encoder included.

    `hidden_size`, `num_hidden_layers`, `num_attention_heads` and `vocab_size` are those of the encoder.

    Args:
        encoder_config: Configuration of the encoder.
        backbone_name: The encoder's name on the Hub, for the model card. It is never fetched.
        pooling: The sentence vector: `"cls"`, or the read-out `"gru"`, `"lstm_gru"`, `"last3"`, `"last3_pooler"`.
        topic_model: `"neural"`; `"lda"` or `"pfa"`, fitted beforehand and frozen; or `"none"` to switch topics off.
        num_topics: Number of topics.
        topic_vocab_size: The most tokens that the bag of words can hold.
        topic_hidden_size: Width of the topic model's hidden layer.
        topic_decoder: `"frequency"` adds the corpus's log word frequencies to the word logits; `"relu"` is the
            paper's decoder.
        intervention: Whether to average the prediction over the label prototypes.
        span_head: Whether the model also marks the antecedent and the consequent.
        classifier_dropout: Dropout before and after topic fusion.
        max_input_length: Longer inputs are cut to this many tokens.
        class_prior: The class shares to predict for, in place of `train_prior`: one per label, `"uniform"`, or for
            two labels the share of label 1.
        train_prior: The class shares that the model was trained under. Set by training.
        temperature: Predictions divide the logits by it. Set by calibration.
        top_log_odds: With two classes, the highest log-odds of class 1 on a sample of the training data, before
            temperature and class prior. Set by training.
        has_new_tokens: Whether the embedding table has grown since it was last trained.
        topic_word_table: Each topic's most typical whole words. Set by training.
        topic_shares: The share of the training sentences that each topic leads. Set by training.
        data_terms: The credit and terms of each named data set that the model has been trained on, in any run.
        origin: Of a ready detector, or a model fine-tuned from one: its name, its version and its terms.
        format_version: Version of the checkpoint format: 3 with `ask_head`, 2 with `backdoor`, and else 1.
        backdoor: Whether to average the prediction over topic mixtures of the training data, in place of using the
            sentence's own.
        ask_head: Whether the model also marks every wanted thing, with its kind and form.
    """

    model_type = "topic-causal"
    sub_configs: ClassVar[dict[str, Any]] = {"encoder_config": AutoConfig}
    _auto_class = "AutoConfig"
    keys_to_ignore_at_inference: ClassVar[list[str]] = [
        "ask_logits",
        "topic_proportions",
        "sentence_embedding",
        "elbo_terms",
        "hidden_states",
        "attentions",
        "last_hidden_state",
    ]

    encoder_config: Any = None
    backbone_name: str | None = None
    pooling: str = "cls"
    topic_model: str = "neural"
    num_topics: int = 15
    topic_vocab_size: int = 2000
    topic_hidden_size: int = 256
    topic_decoder: str = "frequency"
    intervention: bool = True
    span_head: bool = False
    classifier_dropout: float = 0.1
    max_input_length: int = 512
    class_prior: list[float] | float | str | None = None
    train_prior: list[float] | None = None
    temperature: float = 1.0
    top_log_odds: float | None = None
    has_new_tokens: bool = False
    topic_word_table: list[list[str]] | None = None
    topic_shares: list[float] | None = None
    data_terms: dict[str, str] | None = None
    origin: dict[str, Any] | None = None
    format_version: int = 1
    backdoor: bool = False
    ask_head: bool = False

    hidden_size = _of_encoder("hidden_size")
    num_hidden_layers = _of_encoder("num_hidden_layers")
    num_attention_heads = _of_encoder("num_attention_heads")
    vocab_size = _of_encoder("vocab_size")

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(
                f"This checkpoint has format version {self.format_version}, and this code reads up to version "
                f"{FORMAT_VERSION}. Upgrade topic-cfd."
            )
        # Older code would ignore these options, and must refuse the checkpoint.
        if self.backdoor or self.ask_head:
            self.format_version = 3 if self.ask_head else 2
        if isinstance(self.encoder_config, PretrainedConfig):
            # A copy: sharing a live encoder's config would reset its attention, which then ignores padding.
            self.encoder_config = self.encoder_config.to_dict()
        if self.encoder_config is not None:
            settings = readable_encoder_settings(self.encoder_config)
            self.encoder_config = AutoConfig.for_model(**{**settings, "_name_or_path": ""})
        if not getattr(self, "id2label", None) and kwargs.get("num_labels", 2) == 2:
            self.id2label = dict(enumerate(COUNTERFACTUAL_LABELS))
        super().__post_init__(**kwargs)
        self.label2id = {name: index for index, name in self.id2label.items()}
        self.check_options()

    def check_options(self) -> None:
        """Raise a `ValueError` that names the first option with an impossible value."""
        for name, choices in (("pooling", POOLINGS), ("topic_model", TOPIC_MODELS), ("topic_decoder", TOPIC_DECODERS)):
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}.")
        for name, least in (("num_labels", 2), ("num_topics", 2), ("topic_vocab_size", 1), ("max_input_length", 4)):
            if getattr(self, name) < least:
                raise ValueError(f"{name} must be at least {least}, not {getattr(self, name)}.")
        if self.backdoor and self.topic_model == "none":
            raise ValueError("backdoor averages over topics, so topic_model cannot be none.")
        if not self.temperature > 0:
            raise ValueError(f"temperature must be above 0, not {self.temperature}.")
        if self.problem_type not in (None, "single_label_classification"):
            raise ValueError(f"This model gives a sentence one class, so problem_type cannot be {self.problem_type!r}.")
        if self.class_prior is not None:
            prior_distribution(self.class_prior, self.num_labels)

    def get_text_config(self, *args: Any, **kwargs: Any) -> PretrainedConfig:
        return self if self.encoder_config is None else self.encoder_config
