"""The comments beside a class's fields, so that the C header says what the source says."""

import inspect
import re

_FIELD = re.compile(r"^    (\w+)(?::| =)[^#\n]*(?:# (.*))?$", re.MULTILINE)


def comments_of(kind: type) -> dict[str, str]:
    """By the name of each field or member, with "" for one that has none."""
    return dict(_FIELD.findall(inspect.getsource(kind)))
