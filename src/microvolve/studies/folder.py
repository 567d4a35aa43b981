"""A study's folder: its tables, and a folder for each job with the rows that the job gave."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from microvolve.errors import InputError
from microvolve.files import Versioned, file_errors, json_text, read_json, write_atomically
from microvolve.games.flat_tables import FlatTable, csv_text
from microvolve.search.folder import digest_of, file_name
from microvolve.studies.jobs import Job
from microvolve.studies.rows import TABLE_NAMES, Tables

STUDY_FORMAT = 1  # of the index, and of the jobs' rows
STUDY_FILE, JOBS_FOLDER, ROWS_FILE = "study.json", "jobs", "rows.npz"
_WORDS = ":words"  # a column of text is stored as its distinct words, under this ending, and each row's number


class _Index(Versioned):
    FORMAT = STUDY_FORMAT

    written: dict[str, list[str]] = Field(default={})  # by file, the digests of what the study may have left in it


class StudyFolder:
    """A job's folder is named for all that decides its results, so a job that has changed is simply a new one."""

    def __init__(self, path: Path, force: bool) -> None:
        self.path, self._force, index = path, force, path / STUDY_FILE
        self._written = dict(_Index.check(read_json(index), str(index)).written) if index.exists() else {}
        self._refuse_edits()
        self._save_index()

    def folder_of(self, job: Job) -> Path:
        return self.path / JOBS_FOLDER / f"{file_name(job.keys.label)}-{job.digest}"

    def strangers(self, jobs: Sequence[Job]) -> int:
        """How many jobs it holds that are not among these."""
        return len(set(self.path.glob(f"{JOBS_FOLDER}/*/")) - set(map(self.folder_of, jobs)))

    def save_rows(self, job: Job, tables: Tables) -> None:
        folder = self.folder_of(job)
        with file_errors(f"{folder}: cannot be written"):
            folder.mkdir(parents=True, exist_ok=True)
        write_rows(folder / ROWS_FILE, tables)

    def rows_of(self, job: Job) -> Tables | None:
        """None if the job has yet to finish."""
        path = self.folder_of(job) / ROWS_FILE
        return read_rows(path) if path.exists() else None

    def save_tables(self, tables: dict[str, FlatTable]) -> None:
        """The index goes first and vouches for both texts, so that a crash in between looks like no edit."""
        self._refuse_edits()
        for name, table in tables.items():
            path, text = self.path / f"{name}.csv", csv_text(table).encode()
            self._written[path.name] = sorted({digest_of(text), self._present(path) or digest_of(text)})
            self._save_index()
            if table:
                write_atomically(path, text)
            else:
                path.unlink(missing_ok=True)

    def _refuse_edits(self) -> None:
        for path in (self.path / f"{name}.csv" for name in TABLE_NAMES):
            if not self._force and self._present(path) not in (None, *self._written.get(path.name, [])):
                raise InputError(
                    f"{path}: has been changed since the study wrote it; move it away, or add --force to replace it"
                )

    def _present(self, path: Path) -> str | None:
        with file_errors(f"{path}: cannot be written"):
            return digest_of(path.read_bytes()) if path.exists() else None

    def _save_index(self) -> None:
        write_atomically(self.path / STUDY_FILE, json_text({"version": STUDY_FORMAT, "written": self._written}))


def write_rows(path: Path, tables: Tables) -> None:
    arrays: dict[str, Any] = {}
    for name, table in tables.items():
        for heading, column in table.items():
            key = f"{name}.{heading}"
            arrays[key] = column
            if column.dtype.kind in "OU":
                numbers: dict[str, int] = {}
                arrays[key] = np.array([numbers.setdefault(word, len(numbers)) for word in column.tolist()])
                arrays[key + _WORDS] = np.array(list(numbers))
    np.savez_compressed(content := io.BytesIO(), **arrays)
    write_atomically(path, content.getvalue())


def read_rows(path: Path) -> Tables:
    tables: Tables = {}
    try:
        with np.load(path, allow_pickle=False) as arrays:
            for key in (each for each in arrays if not each.endswith(_WORDS)):
                name, _, heading = key.partition(".")
                column = arrays[key + _WORDS].astype(object)[arrays[key]] if key + _WORDS in arrays else arrays[key]
                tables.setdefault(name, {})[heading] = column
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{path}: is damaged; delete it, and the study will play this job again") from None
    return tables
