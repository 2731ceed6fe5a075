"""A tiny encoder, tokenizer and corpus, built locally."""

import random
from pathlib import Path

import datasets
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedTokenizerFast, set_seed

from modeling_topic_cfd import CausalTrainer, CausalTrainingArguments, TopicCausalForSequenceClassification

REPOSITORY = Path(__file__).parents[2]
SUBJECTS = [
    ["kettle", "toaster", "blender", "oven", "spoon", "grater", "saucepan", "whisk", "ladle", "skillet"],
    ["guitar", "drum", "violin", "piano", "trumpet", "flute", "cello", "banjo", "harp", "tuba"],
    ["tulip", "shovel", "compost", "lawn", "hedge", "seedling", "rake", "fern", "mulch", "trowel"],
]
# The classes have the same lengths, so that training groups by length.
FRAMES = [
    ["so the {} and the {} are with the {}", "my {} is on the {} , and so is my {} and all of it"],
    ["i wish the {} had a {} and a {}", "if only the {} had been a {} or a {} i would have had it"],
]
SENTENCES = [
    "i wish the kettle had a spoon and a whisk",
    "the guitar and the drum are with the piano , and so is my harp and all of it",
    "tulip",
    "if only the rake had been a fern",
]


def corpus(size=96, seed=0):
    """Each sentence is about one subject, and a third are counterfactual."""
    draw = random.Random(seed)
    rows = []
    for index in range(size):
        label, subject = int(index % 3 == 0), draw.randrange(len(SUBJECTS))
        text = draw.choice(FRAMES[label]).format(*draw.sample(SUBJECTS[subject], 3))
        rows.append({"text": text, "label": label, "subject": subject})
    return datasets.Dataset.from_list(rows)


def partly_labelled(size):
    """The first batches of four have no, one and four labels."""
    return corpus(size).map(lambda row, n: {"label": -100 if n % 16 < 7 else row["label"]}, with_indices=True)


def span_corpus():
    """The corpus, and more counterfactuals that have spans and no class."""
    rows = [row | {"antecedent": None, "consequent": None} for row in corpus()]
    for row in corpus(144, seed=1):
        text, ending = row["text"], " i would have had it"
        if row["label"]:
            cut = text.find(ending)
            spans = ([7, len(text)], None) if cut < 0 else ([0, cut], [cut + 1, len(text)])
            rows.append(row | {"label": -100, "antecedent": spans[0], "consequent": spans[1]})
    return datasets.Dataset.from_list(rows)


def word_tokenizer(extra_words=()):
    frame_words = " ".join(frame for frames in FRAMES for frame in frames).replace("{}", "").split()
    words = sorted({*frame_words, *(word for subject in SUBJECTS for word in subject), *extra_words})
    vocabulary = {word: index for index, word in enumerate(["[CLS]", "[PAD]", "[SEP]", "[UNK]", *words])}
    backend = Tokenizer(models.WordLevel(vocabulary, unk_token="[UNK]"))
    backend.normalizer = normalizers.Lowercase()
    backend.pre_tokenizer = pre_tokenizers.Whitespace()
    return wrap_tokenizer(backend)


def wrap_tokenizer(backend):
    backend.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]", pair="[CLS] $A [SEP] $B [SEP]", special_tokens=[("[CLS]", 0), ("[SEP]", 2)]
    )
    return PreTrainedTokenizerFast(
        tokenizer_object=backend, cls_token="[CLS]", pad_token="[PAD]", sep_token="[SEP]", unk_token="[UNK]"
    )


def save_encoder(folder, kind="bert", tokenizer=None, dropout=0.1):
    tokenizer = tokenizer or word_tokenizer()
    settings = {
        **{"vocab_size": len(tokenizer), "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2},
        **{"intermediate_size": 64, "max_position_embeddings": 64, "initializer_range": 0.2},
        **{"pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2},
        **{"hidden_dropout_prob": dropout, "attention_probs_dropout_prob": dropout},
        **{"distilbert": {"hidden_dim": 64}, "modernbert": {"cls_token_id": 0, "sep_token_id": 2}}.get(kind, {}),
    }
    torch.manual_seed(0)
    AutoModel.from_config(AutoConfig.for_model(kind, **settings)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def new_model(encoder, **options):
    set_seed(0)
    options = {"num_topics": 3, "topic_vocab_size": 64, "topic_hidden_size": 16, **options}
    return TopicCausalForSequenceClassification.from_backbone(encoder, **options)


def without_sampling(model):
    """Training mode then computes θ as evaluation does."""
    model.topic_model.train = lambda mode=True: model.topic_model
    model.topic_model.training = False
    return model


QUICK = {"num_train_epochs": 2, "learning_rate": 3e-3, "head_learning_rate": 3e-3, "topic_pretrain_steps": 30}


def new_trainer(encoder, output, model=None, data=None, trainer_options=None, **arguments):
    arguments = {**QUICK, "save_strategy": "no", "disable_tqdm": True, "use_cpu": True, **arguments}
    return CausalTrainer(
        model or new_model(encoder),
        CausalTrainingArguments(str(output), **arguments),
        train_dataset=corpus() if data is None else data,
        processing_class=AutoTokenizer.from_pretrained(encoder),
        **(trainer_options or {}),
    )


@torch.no_grad()
def probabilities(model, tokenizer, texts=SENTENCES):
    return model.eval()(**tokenizer(texts, padding=True, return_tensors="pt")).logits.softmax(-1)


def assert_same_weights(first, second, tolerance=1e-5):
    torch.testing.assert_close(dict(first), dict(second), atol=tolerance, rtol=0)
