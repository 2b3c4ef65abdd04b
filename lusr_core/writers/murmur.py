"""MurmurHash3 of many slices at once. Letter habits were fitted to scikit-learn's, which takes seconds to import."""

import numpy as np

_MASKS = np.array([0, 0xFF, 0xFFFF, 0xFFFFFF], np.uint32)


def murmur(content: bytes, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The signed 32-bit hash, with seed 0, of each `content[start:stop]`."""
    # The four bytes from each place on, as one number.
    blocks = np.ndarray(len(content) + 1, "<u4", content + bytes(4), strides=(1,))
    hashes, places, lengths = np.zeros(len(starts), np.uint32), starts.copy(), stops - starts
    longer = np.flatnonzero(lengths >= 4)
    while len(longer):
        hashes[longer] = _rotated(hashes[longer] ^ _scrambled(blocks[places[longer]]), 13) * 5 + 0xE6546B64
        places[longer] += 4
        longer = longer[stops[longer] - places[longer] >= 4]
    hashes ^= _scrambled(blocks[places] & _MASKS[stops - places]) ^ lengths.astype(np.uint32)
    for shift, factor in (16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1):
        hashes = (hashes ^ (hashes >> shift)) * factor
    return hashes.view(np.int32)


def _scrambled(blocks: np.ndarray) -> np.ndarray:
    return _rotated(blocks * 0xCC9E2D51, 15) * 0x1B873593


def _rotated(values: np.ndarray, bits: int) -> np.ndarray:
    return values << bits | values >> (32 - bits)
