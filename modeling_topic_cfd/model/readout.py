"""BYteam's four ways to read a sentence vector out of an encoder (Bai and Zhou, SemEval-2020 Task 5)."""

import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

_LAST_LAYERS = 3
# In multiples of the encoder's width. Each direction of a recurrent layer has half that width.
_FEATURE_WIDTHS = {"gru": 1, "lstm_gru": 4, "last3": 3, "last3_pooler": 4}


def input_dtype(layer: nn.Linear) -> torch.dtype:
    """After dynamic quantisation a layer takes float32, and its `weight` is a method."""
    return layer.weight.dtype if isinstance(layer.weight, torch.Tensor) else torch.float32


class Readout(nn.Module):
    """With P the pooler's output and H0 a layer's first-token vector, the features are:

    - `gru`: P, as a sequence of length one, through a bidirectional GRU.
    - `lstm_gru`: P, and of a BiGRU over a BiLSTM over the last layer its final state, mean and maximum.
    - `last3`: H0 of the last three layers.
    - `last3_pooler`: P and those three.

    A linear layer brings them to the encoder's width, so that they can take the place of [CLS].
    """

    def __init__(self, pooling: str, width: int) -> None:
        super().__init__()
        self.pooling = pooling
        recurrent = {"hidden_size": width // 2, "batch_first": True, "bidirectional": True}
        self.pooler = nn.Linear(width, width) if pooling != "last3" else None
        self.lstm = nn.LSTM(width, **recurrent) if pooling == "lstm_gru" else None
        self.gru = nn.GRU(width, **recurrent) if pooling.endswith("gru") else None
        self.project = nn.Linear(_FEATURE_WIDTHS[pooling] * width, width)

    def forward(self, layers: tuple[torch.Tensor, ...], attention_mask: torch.Tensor) -> torch.Tensor:
        return self.project(self.features(layers, attention_mask))

    def features(self, layers: tuple[torch.Tensor, ...], attention_mask: torch.Tensor) -> torch.Tensor:
        """`layers` are the encoder's hidden states, for a batch that is padded on the right."""
        dtype = input_dtype(self.project)
        tokens = layers[-1].to(dtype)
        pooled = [] if self.pooler is None else [self.pooler(tokens[:, 0]).tanh()]
        if self.gru is None:
            return torch.cat([*pooled, *(layer[:, 0].to(dtype) for layer in layers[-_LAST_LAYERS:])], dim=-1)
        if self.lstm is None:
            return self.gru(pooled[0][:, None])[0][:, 0]
        lengths = attention_mask.sum(1).clamp(min=1)
        packed = pack_padded_sequence(tokens, lengths.cpu(), batch_first=True, enforce_sorted=False)
        states, final = self.gru(self.lstm(packed)[0])
        mean = pad_packed_sequence(states, batch_first=True)[0].sum(1) / lengths[:, None]
        largest = pad_packed_sequence(states, batch_first=True, padding_value=-1.0)[0].amax(1)
        return torch.cat([*pooled, *final, mean, largest], dim=-1)
