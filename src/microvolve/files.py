"""Reading users' files strictly, with one clear error, and writing ours so that none is ever half there."""

import json
import os
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from microvolve.errors import InputError
from microvolve.limits import MAX_FILE_BYTES
from microvolve.names import choose, match, unknown


class Document(BaseModel):
    """A table in a file. Keys are matched as names are; unknown keys and wrong types are errors."""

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
            matched[field] = value
        return matched

    @classmethod
    def check(cls, table: object, source: str) -> Self:
        try:
            return cls.model_validate(table)
        except ValidationError as failure:
            raise InputError(f"{source}: {_describe(failure)}") from None


def one_of(what: str, *names: str) -> AfterValidator:
    return AfterValidator(lambda name: choose(what, name, names))


def exactly(count: int) -> Any:
    return Field(min_length=count, max_length=count)


def format_version(current: int) -> Any:
    def check(version: object) -> object:
        if type(version) is int and version > current:
            raise ValueError(f"this file has format {version}, and needs a newer microvolve")
        return version

    return Annotated[int, Field(ge=1), BeforeValidator(check)]


@contextmanager
def blame(place: str) -> Iterator[None]:
    """Put a file or field in front of the errors raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def read_toml(path: Path) -> Any:
    return _read(path, tomllib.loads, "TOML", MAX_FILE_BYTES)


def read_json(path: Path, max_bytes: int = MAX_FILE_BYTES) -> Any:
    return _read(path, lambda text: json.loads(text, object_pairs_hook=_without_repeats), "JSON", max_bytes)


def json_text(document: object) -> str:
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """After a crash at any moment, the path holds either what it held before or all of the content."""
    path = Path(path)
    draft = path.parent / f".{path.name}.part"
    try:
        try:
            with draft.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def _read(path: Path, parse: Callable[[str], Any], language: str, max_bytes: int) -> Any:
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(content) > max_bytes:
        raise InputError(f"{path}: is larger than the limit of {max_bytes:,} bytes")
    try:
        return parse(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path}: is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: is not valid {language}: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {key!r} is given twice")
        table[key] = value
    return table


def _describe(failure: ValidationError) -> str:
    error = failure.errors()[0]
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"]).lstrip(".")
    if error["type"] == "value_error":
        cause = str(error["ctx"]["error"])
    elif error["type"] == "missing":
        cause = "is required"
    else:
        rule = "must be a table" if error["type"] in ("model_type", "dict_type") else error["msg"]
        rule = rule.replace("Input should", "must").replace(" after validation", "")
        cause = rule if error["type"].startswith("too_") else f"{rule}, not {error['input']!r:.60}"
    return f"{field}: {cause}" if field else cause
