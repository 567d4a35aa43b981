"""Writing the C header, from the records, the entries and the catalogue."""

import inspect
import re
import textwrap
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import jinja2

from microvolve import __version__, limits
from microvolve.bridges.live.bwapi_orders import CommandType
from microvolve.bridges.live.records import FIRST_KIND, UNKNOWN, Complaint, Directive, Fault, Sighting, SpellSighting
from microvolve.bridges.live.states import EFFECTS
from microvolve.bridges.prediction.forecasting import TO_THE_END, Question
from microvolve.bridges.prediction.summing import Figure, Forecast, SideForecast
from microvolve.compiler import Record
from microvolve.engine import RULES_VERSION
from microvolve.engine.model.roster import FIRST_TECH_CODE, type_codes
from microvolve.engine.model.unit_types import Rectangle
from microvolve.engine.view.world import ORDER_NAMES
from microvolve.native.codes import Refusal
from microvolve.native.comments import comments_of
from microvolve.native.emitting import Program
from microvolve.native.entries import ENTRIES
from microvolve.native.signatures import signature_of
from microvolve.scenario.catalogue import catalogue
from microvolve.scenario.schema import TASKS
from microvolve.scenario.specs import UnitSpec

LINE_CHARACTERS = 116
STRUCTS: dict[str, type[Record]] = {
    "mv_unit": Sighting,
    "mv_spell": SpellSighting,
    "mv_order": Directive,
    "mv_box": Rectangle,
    "mv_question": Question,
    "mv_figure": Figure,
    "mv_side_forecast": SideForecast,
    "mv_forecast": Forecast,
    "mv_complaint": Complaint,
}
_C_NAMES = {
    **{f"`{record.__name__}`": name for name, record in STRUCTS.items()},
    **{"UNKNOWN": "MV_UNKNOWN", "USE": "MV_ORDER_USE", "REVERT": "MV_ORDER_REVERT", "`": ""},
}


@cache
def interface() -> int:
    """A checksum of all that a program which was built with a header relies on, but for its players and own types."""
    layouts = [(name, record.dtype.descr) for name, record in STRUCTS.items()]
    functions = [signature_of(entry)[:3] for entry in ENTRIES]
    return zlib.crc32(repr((layouts, functions, EFFECTS, ORDER_NAMES, TASKS)).encode()) >> 1


def constants(prefix: str, values: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
    """Any name becomes one that C allows and that no other has."""
    named: dict[str, int] = {}
    for name, value in values:
        identifier = f"MV_{prefix}_" + (re.sub("[^A-Za-z0-9]+", "_", name).strip("_").upper()[:60] or str(value))
        while identifier in named:
            identifier += f"_{value}"
        named[identifier] = value
    return list(named.items())


def type_constants(own_types: Mapping[str, UnitSpec]) -> dict[str, str]:
    """By the name of each type."""
    codes = type_codes(own_types)
    return {name: constant for name, (constant, _) in zip(codes, constants("TYPE", codes.items()), strict=True)}


def render(template: str, **values: Any) -> str:
    loader = jinja2.PackageLoader("microvolve.native")
    options: dict[str, Any] = dict.fromkeys(("trim_blocks", "lstrip_blocks", "keep_trailing_newline"), True)
    environment = jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined, **options)
    environment.filters |= {"comment": _comment, "declare": _declare, "wrap": _wrap}
    return environment.get_template(template).render(values)


def header(entries: Sequence[Program], players: list[tuple[str, int]], pilots: int, own: Mapping[str, UnitSpec]) -> str:
    """`players` are constants, of which the first few are the `pilots`."""
    abilities = [*catalogue().abilities.values(), *(ability for kind in own.values() for ability in kind.abilities)]
    errors = {name: text for kind in (Fault, Refusal) for name, text in comments_of(kind).items() if name != "NONE"}
    codes = {**Fault.__members__, **Refusal.__members__}
    return render(
        "microvolve.h.j2",
        version=__version__,
        rules=RULES_VERSION,
        interface=interface(),
        limits=limits,
        unknown=UNKNOWN,
        first_kind=FIRST_KIND,
        first_tech_code=FIRST_TECH_CODE,
        to_the_end=TO_THE_END,
        no_command=int(CommandType.NONE),
        pilots=pilots,
        errors=[(f"MV_ERROR_{name}", -int(codes[name]), text) for name, text in errors.items()],
        players=players,
        orders=constants("ORDER", ((name, number) for number, name in enumerate(ORDER_NAMES))),
        tasks=constants("TASK", ((name, number) for number, name in enumerate(TASKS))),
        statuses=constants("STATUS", EFFECTS.items()),
        types=constants("TYPE", type_codes(own).items()),
        upgrades=constants("UPGRADE", ((name, each.bwapi_id) for name, each in catalogue().upgrades.items())),
        techs=constants("TECH", {ability.name: ability.tech for ability in abilities}.items()),
        structs=[_struct(name, record) for name, record in STRUCTS.items()],
        functions=[signature_of(entry) for entry in entries],
    )


def _struct(name: str, record: type[Record]) -> dict[str, Any]:
    c_types = {"<i8": "int64_t", "<f8": "double"}
    nested = {each.dtype: c_name for c_name, each in STRUCTS.items()}
    fields = [
        (c_types.get(record.dtype[field].str) or nested[record.dtype[field]], field, comment)
        for field, comment in comments_of(record).items()
    ]
    return {"name": name, "doc": inspect.getdoc(record), "fields": fields, "size": record.dtype.itemsize}


def _comment(text: str) -> str:
    """The text is our own. Users' names reach a header only as identifiers."""
    for python_name, c_name in _C_NAMES.items():
        text = text.replace(python_name, c_name)
    paragraphs = [textwrap.fill(each, LINE_CHARACTERS - len("/*  */")) for each in text.split("\n\n")]
    return "/* " + "\n".join(paragraphs).replace("\n", "\n   ") + " */"


def _declare(c_type: str, name: str) -> str:
    return c_type + ("" if c_type.endswith("*") else " ") + name


def _wrap(items: Iterable[str], first: str, last: str) -> str:
    """A list with commas, which breaks only between its items."""
    lines = [first]
    for item in (pieces := list(items)):
        text = item + (last if item is pieces[-1] else ", ")
        if len(lines[-1] + text) > LINE_CHARACTERS:
            lines.append("    ")
        lines[-1] += text
    return "\n".join(line.rstrip() for line in lines)
