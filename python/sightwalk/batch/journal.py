"""Finished chunks, kept on disk beside the output so that a rerun resumes."""

import hashlib
import json
import pickle
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from sightwalk import _core
from sightwalk.batch.chunks import Chunk, Outcome, Recipe
from sightwalk.batch.rows import Row
from sightwalk.io.errors import StrPath


class Journal:
    """Entries are named after all that they depend on, so a stale one is never found."""

    def __init__(self, output: StrPath) -> None:
        target = Path(output).resolve()
        self.folder = target.with_name(f".{target.name}.partial")

    def entries(self, recipe: Recipe, chunks: list[Chunk]) -> list[Path]:
        (extractor,) = recipe.extractors
        parameters = {**extractor.get_params(), "n_jobs": None}
        method = type(extractor).__module__, type(extractor).__qualname__, parameters
        # Pickled for its bytes alone: unlike repr, it never shortens an array.
        settings = pickle.dumps((_core.__version__, method, recipe.channels))
        settings += repr(recipe.sampling).encode()
        return [
            self.folder / f"{hashlib.sha256(settings + ascii(chunk).encode()).hexdigest()[:32]}.npz"
            for chunk in chunks
        ]

    def save(self, entry: Path, outcome: Outcome) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        notes = json.dumps([outcome.rows, outcome.skipped, not outcome.failures])
        np.savez(entry, *outcome.features, notes=np.frombuffer(notes.encode(), np.uint8))

    def load(self, entry: Path) -> tuple[Outcome, bool]:
        """Return a chunk's rows and features, and whether it had no failure."""
        with entry.open("rb") as file, np.load(file, allow_pickle=False) as saved:
            rows, skipped, complete = json.loads(saved["notes"].tobytes())
            features = [saved["arr_0"]] if rows else []
        return Outcome([Row(*row) for row in rows], features, skipped=skipped), complete

    def resume(self, entry: Path) -> Outcome | None:
        """Return a saved chunk, unless its checksum shows it cut short or it had failures."""
        with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            outcome, complete = self.load(entry)
            return outcome if complete else None
        return None

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
