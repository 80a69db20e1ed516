"""What a row of features describes, and why a file gave none."""

from typing import NamedTuple

PART_COLUMNS = {"page": int, "outline": str, "object": int, "tile": str}


class Row(NamedTuple):
    """Where one row of features came from.

    Attributes
    ----------
    file : str
        The path below the input folder, with forward slashes.
    page : int or None
        The picture's number, from 1, in a file that holds several.
    outline : str or None
        The specimen or ROI in an outline file.
    object : int or None
        The label in a label image, or the number of one of a specimen's several outlines.
    tile : str or None
        Such as "r1c2", counted from 1.
    source : str
        Equal for all rows that are cut from one image, stack or specimen.
    digest : str
        Equal for rows cut from equal pictures or outlines, whatever their names and formats.
    label : str or None
        The class, from the labels table if there is one, else from the folder.
    group : str or None
        From the labels table.
    """

    file: str
    page: int | None = None
    outline: str | None = None
    object: int | None = None
    tile: str | None = None
    source: str = ""
    digest: str = ""
    label: str | None = None
    group: str | None = None

    @property
    def part(self) -> str:
        """Such as "page 2, object 5"; empty for a whole file."""
        parts = ((name, getattr(self, name)) for name in PART_COLUMNS)
        return ", ".join(f"{name} {value}" for name, value in parts if value is not None)


class Failure(NamedTuple):
    """A file, or a `part` of one, that gave no row. As text it is one line with the `cause`."""

    file: str
    part: str
    cause: str

    def __str__(self) -> str:
        return (
            f"{self.file} ({self.part}): {self.cause}"
            if self.part
            else f"{self.file}: {self.cause}"
        )
