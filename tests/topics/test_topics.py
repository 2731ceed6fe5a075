import random

import datasets
import pytest
from sklearn.metrics import adjusted_rand_score
from support.tiny import SUBJECTS, corpus, new_model, new_trainer, save_encoder, wrap_tokenizer
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from modeling_topic_cfd.text.words import content_words
from modeling_topic_cfd.topics.vocabulary import choose_vocabulary


def test_planted_topics_are_recovered(encoder, tokenizer, tmp_path):
    trainer = new_trainer(encoder, tmp_path, data=corpus(300), topic_pretrain_steps=500, num_train_epochs=1)
    metrics = trainer.train().metrics
    assert sorted(map(sorted, trainer.model.topic_words(10))) == sorted(map(sorted, SUBJECTS))
    unseen = corpus(60, seed=1)
    theta = trainer.model(**tokenizer(list(unseen["text"]), padding=True, return_tensors="pt")).topic_proportions
    assert adjusted_rand_score(unseen["subject"], theta.argmax(1)) == 1
    assert metrics["topic_deviation"] > 0.2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I wish that the Charger and the cable would've been in it!", {"charger", "cable"}),
        ("Ich wünschte, die Kopfhörer hätten auch ein Ladekabel.", {"kopfhörer", "ladekabel"}),
        ("このイヤホンに充電器が付いていれば良かったのに。", {"イヤホン", "充電器"}),
    ],
)
def test_content_words_leave_out_stop_words_and_clues(text, words):
    assert content_words([text]) == [words]


def test_another_languages_stop_word_stays_a_content_word():
    assert content_words(["The war and the hat are in it."]) == [{"war", "hat"}]


def test_the_vocabulary_has_recurring_content_words_only(tokenizer):
    texts = ["i wish the kettle had a drum", "i wish the kettle had a drum", "the kettle is on the lawn"]
    vocabulary = choose_vocabulary(tokenizer(texts).input_ids, content_words(texts), tokenizer, size=10)
    assert {tokenizer.decode([token]): count for token, count in vocabulary.items()} == {"kettle": 3, "drum": 2}


@pytest.mark.parametrize(
    ("frame", "subjects"),
    [
        (
            "Die {} und die {} sind auch da.",
            [["Kopfhörer", "Lautstärke", "Ohrpolster"], ["Gießkanne", "Blumenerde", "Rasenmäher"]],
        ),
        ("この{}と{}があります。", [["イヤホン", "音質", "充電器"], ["小説", "物語", "主人公"]]),
    ],
)
def test_topics_are_whole_words_although_the_tokenizer_cuts_them(frame, subjects, tmp_path):
    draw = random.Random(0)
    texts = [frame.format(*draw.sample(subjects[index % 2], 2)) for index in range(64)]
    backend = Tokenizer(models.BPE(unk_token="[UNK]"))
    backend.pre_tokenizer, backend.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    special = ["[CLS]", "[PAD]", "[SEP]", "[UNK]"]
    # Pieces of German words, and single Japanese characters.
    size = 1000 if " " in frame else 0
    backend.train_from_iterator(texts, trainers.BpeTrainer(special_tokens=special, max_token_length=4, vocab_size=size))
    encoder = save_encoder(tmp_path / "encoder", tokenizer=wrap_tokenizer(backend))
    assert not any(word in token for token in backend.get_vocab() for word in subjects[0])
    data = datasets.Dataset.from_dict({"text": texts, "label": [0, 0, 1, 1] * 16})

    trainer = new_trainer(encoder, tmp_path, new_model(encoder, num_topics=2), data, topic_pretrain_steps=200)
    trainer.train()

    expected = sorted(sorted(word.lower() for word in subject) for subject in subjects)
    assert sorted(map(sorted, trainer.model.topic_words(10))) == expected


@pytest.mark.parametrize("texts", [["the", "a"], ["kettle", "drum"], ["kettle", "kettle"], ["", ""]])
def test_hardly_any_vocabulary_still_trains(encoder, tmp_path, texts, caplog):
    trainer = new_trainer(encoder, tmp_path, data=datasets.Dataset.from_dict({"text": texts, "label": [0, 1]}))
    trainer.train()
    trainer.save_model()
    assert all(tensor.isfinite().all() for tensor in trainer.model.state_dict().values())
    assert "the topics will say little" in caplog.text
