"""Encode each sentence among its neighbours, in overlapping readings, so that time grows linearly with length."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import torch

from ..errors import WeightsError
from ..models.batching import padded
from ..models.torch.style_encoder import StyleEncoder
from .layout import OPENING_TOKENS, VIEWS, marked_tokens, overlapping_readings, shortened
from .sentence_features import Sentence, token_rarity


def read_in_context(encoder: StyleEncoder, texts: Sequence[str]) -> list[Sentence]:
    (vectors,) = vectors_in_context(encoder, [texts])
    return [Sentence.of(text, rows) for text, rows in zip(texts, vectors, strict=True)]


def vectors_in_context(
    encoder: StyleEncoder,
    documents: Sequence[Sequence[str]],
    *,
    training: bool = False,
) -> list[torch.Tensor]:
    """For each document, sentences x views x dimensions. A separator opens each sentence, and stands for its gap."""
    first_token, separator = markers(encoder)
    room = encoder.max_tokens - 1
    tokens = encoder.token_ids([f" {shortened(text)}" for document in documents for text in document])
    sentences = [marked_tokens(ids, separator, room) for ids in tokens]
    unkept = len(sentences)
    pieces, holders = [], []
    for first, stop in pairwise([0, *accumulate(map(len, documents))]):
        for read, kept in overlapping_readings([len(ids) for ids in sentences[first:stop]], room):
            piece, holder = [first_token], [unkept]
            for index in read:
                piece += sentences[first + index]
                holder += [first + index if index in kept else unkept] * len(sentences[first + index])
            pieces.append(piece)
            holders.append(holder)

    holder_of = padded(holders, unkept).to(encoder.device)
    sums = torch.zeros(unkept + 1, len(VIEWS), encoder.dimensions, device=encoder.device)
    totals = torch.zeros(unkept + 1, len(VIEWS), device=encoder.device)
    for batch in encoder.read_ids(pieces, range(len(pieces)), training=training):
        held = holder_of[batch.owners, : batch.ids.shape[1]]
        earlier = torch.nn.functional.pad(held, (OPENING_TOKENS + 1, 0), value=unkept)[:, : held.shape[1]]
        rarity = token_rarity(batch.ids).float()
        weights = torch.stack([torch.ones_like(rarity), rarity, (held != earlier).float()], dim=2)
        subject = batch.layers[(len(batch.layers) - 1) // 3].float()
        states = torch.stack([batch.style, subject, batch.style], dim=2)
        sums.index_add_(0, held.flatten(), (weights[..., None] * states).flatten(0, 1))
        totals.index_add_(0, held.flatten(), weights.flatten(0, 1))
    return list((sums[:-1] / totals[:-1, :, None]).split([len(document) for document in documents]))


def markers(encoder: StyleEncoder) -> tuple[int, int]:
    tokenizer = encoder.tokenizer
    separator = tokenizer.sep_token_id if tokenizer.sep_token else tokenizer.eos_token_id
    if separator is None:
        raise WeightsError(f"The tokenizer of {encoder.backbone} has no token to put between sentences.")
    return next(
        token for token in (tokenizer.cls_token_id, tokenizer.bos_token_id, separator) if token is not None
    ), separator
