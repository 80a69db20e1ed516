"""The file of a saved model: a zip of model.json and .npy arrays, with no pickle in it."""

import json
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sightwalk import batch, features, io
from sightwalk.evaluation.machine import Gaussian, Kernel, Machine
from sightwalk.evaluation.model import Model, Training
from sightwalk.evaluation.scorer import Scorer
from sightwalk.evaluation.setups import parameters_of
from sightwalk.io.errors import StrPath, reading

MODEL_FORMAT = 1

_HEADER = "model.json"
_MAP_ARRAYS = ("centre", "slopes", "offset")
_MACHINE_ARRAYS = ("vectors", "weights", "intercepts", "class_sizes")


def save_model(model: Model, path: StrPath) -> None:
    kind, machine = type(model.extractor), model.scorer.machine
    if _extractor_class(kind.__name__) is not kind:
        raise TypeError(
            f"a saved model must use one of sightwalk's extractors, not {kind.__name__}"
        )
    header = {
        "format": MODEL_FORMAT,
        "method": model.method,
        "classes": model.classes.tolist(),
        "training": asdict(model.training),
        "extractor": kind.__name__,
        "parameters": parameters_of(model.extractor),
        "channels": model.channels,
        "sampling": {name: value for name, value in asdict(model.sampling).items() if value},
        "needs_masks": model.needs_masks,
        "kernel": machine and asdict(machine.kernel),
        "sharpness": model.sharpness,
        "feature_names": model.feature_names,
    }
    arrays = {name: getattr(model.scorer, name) for name in _MAP_ARRAYS}
    if machine:
        arrays |= {name: getattr(machine, name) for name in _MACHINE_ARRAYS}
    with io.replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        # Only the text is worth compressing.
        text = json.dumps(header, indent=1)
        archive.writestr(zipfile.ZipInfo(_HEADER), text, zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def load_model(path: StrPath) -> Model:
    """Read a model that `Model.save` or `sightwalk train` wrote. No code in the file is run."""
    with reading(path), Path(path).open("rb") as file:
        if not zipfile.is_zipfile(file) or _HEADER not in zipfile.ZipFile(file).namelist():
            raise ValueError("it is not a whole sightwalk model; make one with 'sightwalk train'")
        with zipfile.ZipFile(file) as archive:
            header = json.loads(archive.read(_HEADER))
            if header["format"] != MODEL_FORMAT:
                raise ValueError(
                    f"the model has format {header['format']!r}, and this sightwalk reads format "
                    f"{MODEL_FORMAT}; upgrade sightwalk"
                )
            return _model(header, _scorer(archive, header["kernel"]))


def _scorer(archive: zipfile.ZipFile, kernel: dict[str, Any] | None) -> Scorer:
    def read(name: str) -> NDArray[Any]:
        with archive.open(f"{name}.npy") as member:
            array = np.lib.format.read_array(member, allow_pickle=False)
        if not np.isfinite(array).all():
            raise ValueError(f"the model is damaged: its {name} are not all finite")
        return array

    centre, slopes, offset = map(read, _MAP_ARRAYS)
    if not kernel:
        return Scorer(centre, slopes, offset)
    function = Kernel(**kernel) if "degree" in kernel else Gaussian(**kernel)
    return Scorer(centre, slopes, offset, Machine(function, *map(read, _MACHINE_ARRAYS)))


def _model(header: dict[str, Any], scorer: Scorer) -> Model:
    if (kind := _extractor_class(header["extractor"])) is None:
        raise ValueError(f"this sightwalk has no extractor {header['extractor']!r}; upgrade it")
    classes, names = np.array(header["classes"]), header["feature_names"]
    shapes = scorer.centre.shape, scorer.scores(scorer.centre[None]).shape
    if shapes != ((len(names),), (1, len(classes))):
        raise ValueError("the model is damaged: its arrays do not fit its features and classes")
    return Model(
        method=header["method"],
        classes=classes,
        extractor=kind(**header["parameters"]),
        feature_names=names,
        channels=header["channels"],
        sampling=batch.Sampling(**header["sampling"]),
        needs_masks=header["needs_masks"],
        scorer=scorer,
        sharpness=float(header["sharpness"]),
        training=Training(**header["training"]),
    )


def _extractor_class(name: str) -> type[features.Extractor] | None:
    found = getattr(features, name) if name in dir(features) else None
    return found if isinstance(found, type) and issubclass(found, features.Extractor) else None
