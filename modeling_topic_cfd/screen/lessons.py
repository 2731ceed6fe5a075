"""Training a screen on the teacher's answers, and choosing the sentences that it learns most from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import torch
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from tqdm.auto import trange

from .network import Packed
from .screen import Sentence, by_language
from .stored import FAMILIAR, StoredScreen
from .student import Student, Vocabulary
from .teacher import Teacher

_FIRST_EPOCHS, _EPOCHS = 3, 8
_BATCH_SIZE, _LEARNING_RATE, _WEIGHT_DECAY = 64, 3e-3, 0.05
_SURE = 2.0  # log-odds beyond which it does not matter how sure the teacher is
_UNDERESTIMATE_WEIGHT = 4  # too low a score loses a find, and too high a one only costs time
_PLAIN = -4.0
# Real sentences are often longer than taught ones, so some are joined to a plain one, which changes no answer.
_JOINED = 0.15
_LEAST_SEEN = 2


def distil(teacher: Teacher, lessons: list[Sentence], pool: list[Sentence], more: Mapping[str, int]) -> StoredScreen:
    """Learn `lessons`, and then `more` sentences of each language from the pool: those that a first screen suspects."""
    vocabulary = Vocabulary.of(teacher.checkpoint.folder)
    lessons = list(dict.fromkeys(lessons))
    taught = set(lessons)
    unread = by_language(one for one in dict.fromkeys(pool) if one not in taught and one.language in more)
    token_ids = {language: teacher.engine.tokenize(texts) for language, texts in unread.items()}
    if token_ids:
        tokens = np.unique(np.concatenate([Packed.of(ids).tokens for ids in token_ids.values()]))
        first = _screen(teacher, vocabulary, lessons, _FIRST_EPOCHS, tokens)
        for language, texts in unread.items():
            suspects = np.argsort(-first.log_odds([ids or [0] for ids in token_ids[language]]))[: more[language]]
            lessons += [Sentence(texts[index], language) for index in sorted(suspects)]
    return _screen(teacher, vocabulary, lessons, _EPOCHS, np.arange(len(vocabulary.vectors)))


def calibrated(screen: StoredScreen, teacher: Teacher, held_out: Sequence[str]) -> StoredScreen:
    """The lessons hold more finds than real texts do, so the output is scaled and shifted to fit a random sample."""
    token_ids = teacher.engine.tokenize(held_out)
    scores, taught = screen.log_odds([ids or [0] for ids in token_ids]), expit(teacher.log_odds(held_out))
    fit = LogisticRegression().fit(
        np.tile(scores, 2)[:, None], np.repeat([1, 0], len(scores)), np.r_[taught, 1 - taught]
    )
    scale, shift, tensors = float(fit.coef_[0, 0]), float(fit.intercept_[0]), screen.tensors
    output = {"output.weight": tensors["output.weight"] * scale, "output.bias": tensors["output.bias"] * scale + shift}
    return replace(screen, tensors=tensors | output)


def _screen(
    teacher: Teacher, vocabulary: Vocabulary, lessons: list[Sentence], epochs: int, tokens: np.ndarray
) -> StoredScreen:
    """It can read `tokens`."""
    texts = [lesson.text for lesson in lessons]
    token_ids = [ids or [0] for ids in teacher.engine.tokenize(texts)]
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        student = _trained(Student(vocabulary), token_ids, teacher.log_odds(texts), epochs)
    tensors = student.tensors(np.unique(Packed.of(token_ids).tokens), tokens)
    for language in {lesson.language for lesson in lessons}:
        alike = [ids for ids, lesson in zip(token_ids, lessons, strict=True) if lesson.language == language]
        seen = np.bincount(Packed.of(alike).tokens, minlength=len(vocabulary.vectors))
        tensors[FAMILIAR + language] = np.packbits((seen >= _LEAST_SEEN) & (np.arange(len(seen)) != vocabulary.unknown))
    return StoredScreen(tensors, cutoffs={}, model=teacher.checkpoint.fingerprint)


def _trained(student: Student, token_ids: list[list[int]], log_odds: np.ndarray, epochs: int) -> Student:
    """It learns log-odds and not labels, because the teacher's doubts show what is near to a counterfactual."""
    random, plain = np.random.default_rng(0), np.flatnonzero(log_odds < _PLAIN)

    def lesson(index: int) -> tuple[list[int], float]:
        if not len(plain) or random.random() >= _JOINED:
            return token_ids[index], log_odds[index]
        first, second = random.permutation([index, random.choice(plain)])
        # Without the closing mark, and the tokenizer's own tokens, between them.
        return token_ids[first][:-2] + token_ids[second][1:] or token_ids[index], max(log_odds[first], log_odds[second])

    batches = -(-len(token_ids) // _BATCH_SIZE)
    steps = epochs * batches
    torch.nn.init.constant_(student.output.bias, float(log_odds.clip(max=_SURE).mean()))
    optimizer = torch.optim.AdamW(student.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min(10 * (step + 1) / steps, 1 - step / steps))
    for _ in trange(epochs, desc="Training", unit=" epochs", disable=None):
        for batch in np.array_split(random.permutation(len(token_ids)), batches):
            ids, targets = zip(*map(lesson, batch), strict=True)
            errors = student(Packed.of(ids)) - torch.tensor(targets).float().clamp(max=_SURE)
            (errors.square() * torch.where(errors < 0, _UNDERESTIMATE_WEIGHT, 1)).mean().backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
    return student
