"""Reading users' files strictly, with one clear error, and writing ours so that none is ever half there."""

import io
import json
import os
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, ClassVar, Self, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from microvolve.errors import InputError, brief
from microvolve.limits import MAX_FILE_BYTES, MAX_NESTING
from microvolve.names import choose, fold, match, one_line, unknown

# Pydantic's words, and ours.
_WORDING = {
    "Input should": "must",
    "List should": "must",
    "Dictionary should": "must",
    "String should": "must",
    " after validation": "",
    "a valid integer": "a whole number",
    "a valid boolean": "true or false",
    "a valid ": "a ",
    "greater than or equal to": "at least",
    "less than or equal to": "at most",
}
_KEY_PART = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_OVERLONG_KEY = re.compile(rf"(?:\.[ \t]*+(?:{_KEY_PART})[ \t]*+){{{MAX_NESTING}}}")


class Document(BaseModel):
    """A table in a file. Keys are matched as names are, and 500.0 is whole. Unknown keys and wrong types are errors."""

    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        matched = {}
        for key, value in table.items():
            field = key if key in cls.model_fields else match(str(key), cls.model_fields)
            if field is None:
                raise ValueError(unknown("key", str(key), cls.model_fields))
            if field in matched:
                raise ValueError(f"the key {field!r} is given twice")
            matched[field] = _as_whole(as_plain(value)) if field in _whole_number_fields(cls) else as_plain(value)
        return matched

    @classmethod
    def check(cls, table: object, source: str) -> Self:
        try:
            return cls.model_validate(table)
        except ValidationError as failure:
            raise InputError(f"{source}: {_describe(failure)}") from None
        except RecursionError:
            raise InputError(f"{source}: is nested too deeply") from None


class Versioned(Document):
    """The top table of a stored format."""

    FORMAT: ClassVar[int]

    version: int = Field(ge=1)

    @classmethod
    def check(cls, table: object, source: str) -> Self:
        """The version comes first, since a newer format explains every other fault."""
        entries = table.items() if isinstance(table, dict) else ()
        version = next((_as_whole(value) for key, value in entries if fold(str(key)) == "version"), None)
        if isinstance(version, int) and version > cls.FORMAT:
            raise InputError(f"{source}: version: this file has format {brief(version)}, and needs a newer microvolve")
        return super().check(table, source)


def as_plain(value: Any) -> Any:
    """Tuples and NumPy's arrays and numbers, as the lists and numbers that a file would hold."""
    if isinstance(value, list | tuple):
        return [as_plain(each) for each in value]
    return value.tolist() if hasattr(value, "tolist") else value


def one_of(what: str, *names: str) -> AfterValidator:
    return AfterValidator(lambda name: choose(what, name, names))


def exactly(count: int) -> Any:
    return Field(min_length=count, max_length=count)


@contextmanager
def blame(place: str) -> Iterator[None]:
    """Put a file or field in front of the errors raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


@contextmanager
def file_errors(lead: str) -> Iterator[None]:
    """Turn the system's refusal of a path into bad input. A path that holds a NUL raises ValueError."""
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"{one_line(lead)}: {getattr(error, 'strerror', None) or error}") from None


def as_text(what: str, name: object) -> str:
    """A name or a path, as text."""
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"{what}: must be a name or a path, not {brief(name)}")
    return os.fsdecode(name)


def looks_like_a_file(text: str, folder: Path = Path()) -> bool:
    """Whether text that is no built-in name is meant as a path, and is not a misspelling."""
    path = Path(text)
    return bool(path.suffix) or path.name != text or (text != "" and os.path.lexists(folder / path))


def read_bytes(path: Path, max_bytes: int) -> bytes:
    with file_errors(f"{path}: cannot be read"), path.open("rb") as file:
        content = file.read(max_bytes + 1)
    if len(content) > max_bytes:
        raise InputError(f"{path}: is larger than the limit of {max_bytes:,} bytes")
    return content


def decode_text(content: bytes, source: object) -> str:
    """Without a BOM, and with every kind of line ending as a line feed."""
    try:
        return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError(f"{source}: is not UTF-8 text; save it as UTF-8") from None


def read_toml(path: Path) -> Any:
    return _read(path, _parse_toml, "TOML", MAX_FILE_BYTES, MAX_NESTING)


def read_json(path: Path, max_bytes: int = MAX_FILE_BYTES, max_nesting: int = MAX_NESTING) -> Any:
    return _read(path, partial(json.loads, object_pairs_hook=_without_repeats), "JSON", max_bytes, max_nesting)


def json_text(document: object) -> str:
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def check_replaceable(path: Path) -> None:
    """Refuse a folder or a device. Call it inside `file_errors`, which names the path."""
    if path.exists() and not path.is_file():
        raise ValueError("it is not a plain file")


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """After a crash at any moment, the path holds either what it held before or all of the content."""
    path = Path(path)
    draft = path.parent / f".{path.name}.part"
    with file_errors(f"{path}: cannot be written"):
        check_replaceable(path)
        try:
            with draft.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@cache
def _whole_number_fields(document: type[Document]) -> set[str]:
    def holds_them(annotation: object) -> bool:
        return annotation is int or any(map(holds_them, get_args(annotation)))

    return {name for name, field in document.model_fields.items() if holds_them(field.annotation)}


def _as_whole(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_whole(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _read(path: Path, parse: Callable[[str], Any], language: str, max_bytes: int, max_nesting: int) -> Any:
    text = decode_text(read_bytes(path, max_bytes), path)
    try:
        document = parse(text)
        _check_nesting(document, max_nesting)
        return document
    except RecursionError:
        raise InputError(f"{path}: is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{path}: is not valid {language}: {error}{_quoted_line(text, error)}") from None


def _quoted_line(text: str, error: ValueError) -> str:
    """The line that a parser names, escaped, since a curly quote or a no-break space is hard to see in an editor."""
    place = re.search(r"line (\d+),? column", str(error))
    lines = text.split("\n")[int(place[1]) - 1 :] if place else []
    return f", in {brief(lines[0].strip(' ')).encode('ascii', 'backslashreplace').decode()}" if lines else ""


def _parse_toml(text: str) -> Any:
    """The parser's time and memory grow with the square of a dotted key's length, so that is checked first."""
    if _OVERLONG_KEY.search(text):
        raise RecursionError
    return tomllib.loads(text)


def _check_nesting(value: object, levels: int) -> None:
    """The parsers accept more depth than the code that prints or stores a document can follow."""
    if isinstance(value, dict | list):
        if not levels:
            raise RecursionError
        for inner in value.values() if isinstance(value, dict) else value:
            _check_nesting(inner, levels - 1)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {brief(key)} is given twice")
        table[key] = value
    return table


def _describe(failure: ValidationError) -> str:
    error = failure.errors()[0]
    parts = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"] if part != "[key]")
    field = one_line("".join(parts).removeprefix("."))
    if error["type"] == "value_error":
        cause = str(error["ctx"]["error"])
    elif error["type"] == "missing":
        cause = "is required"
    else:
        rule = "must be a table" if error["type"] in ("model_type", "dict_type") else error["msg"]
        for theirs, ours in _WORDING.items():
            rule = rule.replace(theirs, ours)
        cause = rule if error["type"].startswith("too_") else f"{rule}, not {brief(error['input'])}"
    return f"{field}: {cause}" if field else cause
