"""The code that travels inside every checkpoint.

Transformers copies the modules of this folder flat, so they import only torch, transformers and their siblings.
This file is not copied: it registers the installed classes with the Auto classes.
"""

from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification

from .configuration_topic_causal import TopicCausalConfig
from .modeling_topic_causal import TopicCausalForSequenceClassification

AutoConfig.register(TopicCausalConfig.model_type, TopicCausalConfig, exist_ok=True)
for _auto_class in (AutoModel, AutoModelForSequenceClassification):
    _auto_class.register(TopicCausalConfig, TopicCausalForSequenceClassification, exist_ok=True)
