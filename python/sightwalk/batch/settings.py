"""What a user chooses for a batch: how files are cut into rows, and the methods' options."""

import copy
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, get_args

from sightwalk._options import one_of, whole_number
from sightwalk.contour.tracing import Kind
from sightwalk.io.errors import StrPath
from sightwalk.io.pages import PAGE_ROLES, PageRole

if TYPE_CHECKING:
    from sightwalk.features.base import Extractor


@dataclass(frozen=True, kw_only=True)
class Sampling:
    """How files become rows. `dataclasses.asdict` of it can be written as JSON.

    Attributes
    ----------
    tiles : int, optional
        Cut each image into `tiles` x `tiles` parts, one row each.
    tile_size : int, optional
        Cut each image into squares of this many pixels a side, leaving out the remainder.
    pages : {"channels", "samples"}, optional
        What the pages of a multi-page file are, where its metadata does not say.
    kind : {"auto", "drawing", "silhouette"}
        How shape methods trace a picture; see `contour.outline`.
    masks : str or path, optional
        A folder of masks or label images named like the images, or one file for them all.
    labels : str or path, optional
        A table of file or outline names with their class, and perhaps their group.
    class_column, group_column : str, optional
        The titles of those columns, if they are not "class" and "group".
    """

    tiles: int | None = None
    tile_size: int | None = None
    pages: PageRole | None = None
    kind: Kind = "auto"
    masks: StrPath | None = None
    labels: StrPath | None = None
    class_column: str | None = None
    group_column: str | None = None

    def __post_init__(self) -> None:
        for name, least in (("tiles", 1), ("tile_size", 3)):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, whole_number(name, value, least))
        for name in ("masks", "labels"):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, os.fspath(value))
        if self.tiles and self.tile_size:
            raise ValueError("give a number of tiles or a tile size, not both")
        if self.pages is not None:
            one_of("pages", self.pages, PAGE_ROLES)
        one_of("kind", self.kind, get_args(Kind))
        if self.labels is None and (column := self.class_column or self.group_column):
            raise ValueError(f"the column {column!r} needs a table: give one with --labels")


def configured(extractors: Sequence["Extractor"], options: Mapping[str, Any]) -> list["Extractor"]:
    """Return copies of `extractors`, each with those of `options` that are its parameters."""
    known = [extractor.get_params(deep=False) for extractor in extractors]
    for name in options:
        one_of("the option's name", name, sorted({name for names in known for name in names}))
    return [
        copy.copy(extractor).set_params(**{name: options[name] for name in options if name in own})
        for extractor, own in zip(extractors, known, strict=True)
    ]
