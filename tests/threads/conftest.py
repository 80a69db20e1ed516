from functools import partial

import numpy as np
import pytest
from skimage import data

from sightwalk import contour, visibility
from sightwalk.features import TextureFeatures

# Each is large enough to go to the pool, and to be cut into several tasks there.
PHOTO = data.camera()[100:290, 150:351]
FRACTIONS = np.where(PHOTO % 61 == 0, np.nan, PHOTO / 255)
LARGE = np.ma.masked_equal(np.tile(PHOTO, (6, 6)), 30)
COLOUR = data.astronaut()[:48, :70]
THIN = np.tile(PHOTO[:2], 170)
POINTS = np.random.default_rng(0).integers(0, 1000, (3000, 2))
CONTOURS = np.split(POINTS[:600], 4)
BLOCKS = [visibility.Block(kind, "natural") for kind in ("degrees", "patches", "motifs")]


def texture(images, n_jobs):
    return TextureFeatures(n_jobs=n_jobs).transform(images)


CALLS = {
    "degree_map": partial(visibility.degree_map, PHOTO),
    "degree_map of fractions": partial(visibility.degree_map, FRACTIONS),
    "degree_map of long lines": partial(visibility.degree_map, THIN, "horizontal"),
    "degree_distribution": partial(visibility.degree_distribution, LARGE[:400], "horizontal"),
    "patch_codes": partial(visibility.patch_codes, LARGE),
    "patch_profile": partial(visibility.patch_profile, LARGE),
    "patch_profile with a stride": partial(visibility.patch_profile, LARGE, stride=3),
    "motif_profile": partial(visibility.motif_profile, LARGE[:400]),
    "patch_counts": partial(visibility.patch_counts, PHOTO),
    "histograms": partial(visibility.histograms, [PHOTO, FRACTIONS, PHOTO[:9]], BLOCKS),
    "adjacency": partial(visibility.adjacency, PHOTO),
    "clustering_map": partial(visibility.clustering_map, PHOTO),
    "neighbor_degree_map": partial(visibility.neighbor_degree_map, FRACTIONS),
    "filter_image": partial(visibility.filter_image, PHOTO, "horizontal", measure="clustering"),
    "link_overlap": partial(visibility.link_overlap, PHOTO, PHOTO[::-1], "horizontal"),
    "multiplex_measures": partial(visibility.multiplex_measures, COLOUR),
    "texture": partial(texture, [FRACTIONS, PHOTO]),
    "contour degrees": partial(contour.degrees, POINTS, [0.1, 0.5]),
    "contour adjacency": partial(contour.adjacency, POINTS, 0.1),
    "walks": partial(contour.walks, POINTS, 0.3),
    "dpsw_signature": partial(contour.dpsw_signature, POINTS[:500]),
    "dpsw_signatures": partial(contour.dpsw_signatures, CONTOURS),
    "shape_descriptors": partial(contour.shape_descriptors, CONTOURS),
}


@pytest.fixture(params=CALLS)
def call(request):
    """Each function that passes the gateway, with all its arguments but `n_jobs`."""
    return CALLS[request.param]


@pytest.fixture(scope="session")
def calls():
    """The calls that another process can unpickle."""
    return [call for call in CALLS.values() if call.func is not texture]


@pytest.fixture(scope="session")
def fingerprint():
    """Bytes that are equal when two results are equal in every bit."""

    def fingerprint(result):
        if isinstance(result, tuple):
            return b"".join(map(fingerprint, result))
        if isinstance(result, dict):
            return fingerprint(tuple(result.values()))
        if hasattr(result, "indptr"):
            return fingerprint((result.indptr, result.indices, result.data))
        return np.asarray(result).tobytes() + np.ma.getmaskarray(result).tobytes()

    return fingerprint
