"""Segments in single precision, for a page that can't hold them whole.

Each term is stored as what it adds over its segment, so it has the same size in any unit of time.
static/data/rounded.js reads them.
"""

import numpy as np

from liberty.view.player.wire import Message

# A term that adds less than this share of its segment's greatest is left out.
NEGLIGIBLE = 2.0**-21


def rounded(clip: Message) -> Message:
    """The clip, with the motion of its disks and its ghosts rounded. Frames stay as they are."""
    if clip["step"] or "terms" in clip["motion"]:
        return clip
    ghosts = clip.get("ghosts") and rounded(clip["ghosts"])
    motion = _rounded(clip["motion"], clip["stop"] - clip["start"])
    return clip | {"motion": motion, "ghosts": ghosts}


def _rounded(motion: Message, length: float) -> Message:
    offsets, starts, width = motion["offsets"], motion["starts"], motion["width"]
    counts, rows_each = np.diff(motion["firsts"]) // width, np.diff(offsets)
    powers = np.arange(counts.max(initial=1))
    terms = np.zeros((len(starts), len(powers), width))
    terms[powers < counts[:, None]] = motion["coefficients"].reshape(-1, width)
    ends = np.append(starts[1:], length)[: len(starts)]
    ends[offsets[1:][rows_each > 0] - 1] = length
    durations = np.where(ends > starts, ends - starts, length)
    for power in powers[1:]:
        terms[:, power:] *= durations[:, None, None]
    origins = terms[offsets[:-1][rows_each > 0], 0]
    terms[:, 0] -= np.repeat(origins, rows_each[rows_each > 0], axis=0)

    sizes = np.abs(terms) * powers[:, None]
    greatest = sizes.max(axis=1, keepdims=True)
    greatest[..., :2] = greatest[..., :2].max(axis=2, keepdims=True)  # the third may be an angle
    is_kept = np.cumsum((sizes > NEGLIGIBLE * greatest)[:, ::-1], axis=1)[:, ::-1] > 0
    is_kept[:, 0] |= terms[:, 0] != 0
    scales = np.abs(terms).max(axis=(0, 1), initial=np.finfo(float).tiny)
    by_axis = (terms / scales).transpose(0, 2, 1)[is_kept.transpose(0, 2, 1)]
    kept = {name: motion[name] for name in ("offsets", "starts", "until", "modes", "width")}
    return kept | {
        "origins": origins,
        "scales": scales,
        "counts": is_kept.sum(axis=1).astype(np.uint8),
        "terms": by_axis.astype(np.float32),
    }
