"""Arrays of whole numbers as compact text. `templates/replay/data.js` reads them back."""

import base64
import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

COMPRESSION_LEVEL = 4  # higher levels take twice as long to save a tenth


def pack(values: ArrayLike, lag: int = 1) -> dict[str, Any]:
    """Flatten, take from each number the one `lag` before it, group the bytes by significance, and deflate.

    The numbers get the narrowest signed type that holds them. Differences wrap round, and so do their sums.
    """
    flat = np.ravel(values)
    reach = max(int(flat.max(initial=0)), -int(flat.min(initial=0)))
    width = 1 if reach < 2**7 else 2 if reach < 2**15 else 4
    differences = flat.astype(f"<i{width}")
    differences[lag:] -= differences[:-lag].copy()
    planes = differences.view(np.uint8).reshape(-1, width).T.tobytes()
    return {"packed": base64.b64encode(zlib.compress(planes, COMPRESSION_LEVEL)).decode(), "width": width, "lag": lag}
