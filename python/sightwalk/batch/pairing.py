"""Which mask belongs to which image."""

import os
import re
from collections import Counter, defaultdict
from pathlib import Path, PurePosixPath

from sightwalk.batch.discovery import File, find_files
from sightwalk.batch.rows import Failure
from sightwalk.io.errors import StrPath
from sightwalk.io.images import IMAGE_SUFFIXES

_WORDS = r"(?:cp_)?(?:masks?|labels?|seg|segmentation)"
_MASK_AFFIX = re.compile(rf"^{_WORDS}[ _.-]|[ _.-]{_WORDS}$")


def pair_masks(files: list[File], masks: StrPath) -> tuple[dict[File, File], list[Failure]]:
    """Return each image's mask, and the images that have none or several.

    Masks that lie among the images are not images themselves, unless there is nothing else.
    """
    listed = find_files(masks, IMAGE_SUFFIXES).files
    mask_paths = {mask.path for mask in listed}
    images = [file for file in files if file.path not in mask_paths]
    if Path(masks).is_file():
        return dict.fromkeys(images or files, listed[0]), []
    if not images:
        images = [file for file in files if _stem(file) == _bare_stem(file)]
        if len(images) in (0, len(files)):
            return {file: file for file in files}, []

    image_paths = {image.path for image in images}
    candidates: dict[tuple[str | None, str], list[File]] = defaultdict(list)
    for mask in listed:
        if mask.path not in image_paths:
            for stem in {_stem(mask), _bare_stem(mask)}:
                candidates[_folder(mask), stem].append(mask)
                candidates[None, stem].append(mask)

    namesakes = Counter(map(_stem, images))
    paired, failures = {}, []
    for image in images:
        found = candidates.get((_folder(image), _stem(image)), [])
        # Folders may differ, but only where the name alone leaves no doubt.
        if not found and namesakes[_stem(image)] == 1:
            found = candidates.get((None, _stem(image)), [])
        if len(found) == 1:
            paired[image] = found[0]
            continue
        wanted = PurePosixPath(image.name).with_suffix("")
        cause = f"no mask named {wanted}.* or {wanted}_mask.* in {os.fspath(masks)}"
        if found:
            cause = f"several masks fit: {found[0].name} and {found[1].name}; keep one"
        failures.append(Failure(image.name, "", cause))
    return paired, failures


def _folder(file: File) -> str:
    return file.name.rpartition("/")[0].casefold()


def _stem(file: File) -> str:
    return PurePosixPath(file.name).stem.casefold().removesuffix(".ome")


def _bare_stem(file: File) -> str:
    return _MASK_AFFIX.sub("", _stem(file), count=1)
