"""An entry's signature as C sees it."""

import inspect
from typing import Any, NamedTuple, get_args, get_type_hints

from microvolve.compiler import Routine


class Signature(NamedTuple):
    name: str
    result: str  # a C type
    arguments: dict[str, str]  # the C type of each
    doc: str


def signature_of(entry: Routine[..., Any]) -> Signature:
    hints = get_type_hints(entry.python, include_extras=True)
    kinds = {name: get_args(hint)[1] for name, hint in hints.items() if get_args(hint)}
    return Signature(entry.python.__name__, kinds.pop("return"), kinds, inspect.getdoc(entry.python) or "")
