"""Any parameter table as a string of bits: each parameter in plain binary, most significant bit first."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from microvolve.controllers.definition import Controller, Parameter


def genes_of(controller: Controller) -> dict[str, Parameter]:
    """The parameters that a genome spells. Those with `needs` are later additions to the paper's."""
    return {name: parameter for name, parameter in controller.parameters.items() if not parameter.needs}


def bit_widths(table: Sequence[Parameter]) -> list[int]:
    return [max((parameter.levels - 1).bit_length(), 1) for parameter in table]


def decode(bits: NDArray[np.uint8], widths: Sequence[int]) -> NDArray[np.float64]:
    """Rows of bits, to each parameter's share of the way from its lowest value to its highest."""
    fields = np.split(bits, np.cumsum(widths)[:-1], axis=1)
    shares = [field @ 2.0 ** np.arange(field.shape[1])[::-1] / (2 ** field.shape[1] - 1) for field in fields]
    return np.stack(shares, axis=1)


def from_hex(digits: str, table: Sequence[Parameter]) -> list[float]:
    widths = bit_widths(table)
    bits = np.array([[int(bit) for bit in f"{int(digits, 16):0{sum(widths)}b}"]], np.uint8)
    return [parameter.at(share) for parameter, share in zip(table, decode(bits, widths)[0], strict=True)]


def to_hex(values: Sequence[float], table: Sequence[Parameter]) -> str:
    """The nearest genome to these values."""
    number, widths = 0, bit_widths(table)
    for value, parameter, width in zip(values, table, widths, strict=True):
        number = number << width | round(parameter.share(value) * (2**width - 1))
    return f"{number:0{-(-sum(widths) // 4)}x}"
