"""Make the models in saved/. Run it for a new method or format only: old models must keep working.

python tests/evaluation/make_saved.py METHOD...
"""

import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image

import sightwalk as sw
from sightwalk.evaluation import METHODS, examples

SAVED = Path(__file__).with_name("saved")


def drawing(points):
    image = np.zeros(np.ptp(points, axis=0) + 9, np.uint8)
    image[tuple((points - points.min(axis=0) + 4).T)] = 255
    return image


def pictures_of(takes):
    """Five pictures of each of three classes."""
    if takes == "image":
        tiles, labels = examples.texture_tiles(48)
        return np.reshape(tiles, (3, -1, 48, 48))[:, :5], list(dict.fromkeys(labels))
    outlines, labels = examples.generated_outlines(5)
    return [list(map(drawing, outlines[i : i + 5])) for i in (15, 20, 25)], labels[15::5]


for method in sys.argv[1:]:
    takes = METHODS[method].extractor().takes
    pictures, classes = pictures_of(takes)
    (SAVED / takes).mkdir(parents=True, exist_ok=True)
    for own, name in zip(pictures, classes, strict=True):
        Image.fromarray(own[0]).save(SAVED / takes / f"{name}.png")
    known = [picture for own in pictures for picture in own[1:]]
    model = sw.train(known, np.repeat(classes, 4), method=method)
    model.save(SAVED / f"{method}.model")
    answers = model.predict(SAVED / takes).probabilities.round(5).tolist()
    (SAVED / f"{method}.json").write_text(json.dumps(answers) + "\n")
