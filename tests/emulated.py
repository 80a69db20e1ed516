"""Hold each kernel against the reference, briefly enough for an emulator. It needs only NumPy.

Run it on a CPU without AVX with: qemu-x86_64 -cpu Nehalem .venv/bin/python tests/emulated.py
"""

import platform

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from sightwalk import _core, contour, reference, visibility
from sightwalk.visibility._input import prepare

MAPS = ["degree_map", "patch_codes", "clustering_map", "neighbor_degree_map"]
PROFILES = ["degree_distribution", "patch_profile", "motif_profile"]
generator = np.random.default_rng(0)


def check_visibility(image, criterion):
    for name in MAPS + PROFILES:
        found = getattr(visibility, name)(image, criterion)
        assert_array_equal(found, getattr(reference.visibility, name)(image, criterion), name)
    patches, counts = visibility.patch_counts(image, criterion)
    found = dict(zip(map(tuple, patches.tolist()), counts.tolist(), strict=True))
    assert found == reference.visibility.patch_counts(image, criterion)


def check_channels(image):
    check_named(visibility.multiplex_measures(image), reference.multiplex.multiplex_measures(image))
    descriptor = _core.TextureDescriptor([1, 2], True, 1)
    grey = image[..., 0]
    found = descriptor.describe([prepare(grey, None, None)], 1).ravel()
    named = dict(zip(["c0_" + name for name in descriptor.names()], found, strict=True))
    check_named(named, reference.texture.features(grey, (1, 2)), 2e-3)


def check_contour(points):
    fractions = [0.1, 0.5]
    for name in ["degrees", "dpsw_signature"]:
        found = getattr(contour, name)(points, fractions)
        assert_array_equal(found, getattr(reference.contour, name)(points, fractions), name)
    assert_array_equal(contour.walks(points, 0.3, 3), reference.contour.walks(points, 0.3, 3))
    found = dict(
        zip(contour.shape_descriptor_names(), contour.shape_descriptors([points])[0], strict=True)
    )
    check_named(found, reference.shape.shape_descriptor(points))


def check_svm():
    """The widest margin between -1 and 1 is that of f(x) = x."""
    columns, truth = np.float32([-1, 1]), np.uint32([0, 1])
    _, (weights, intercept, _) = _core.one_vs_all(columns, truth, 2, (False, 1, 0), 10, 1000)
    assert_allclose([*weights, intercept], [-0.5, 0.5, 0], atol=1e-3)


def check_named(found, expected, tolerance=1e-6):
    assert_allclose([found[name] for name in expected], list(expected.values()), atol=tolerance)


if __name__ == "__main__":
    for dtype, top in [("u1", 256), ("u2", 60_000), ("i8", 10**15), ("f4", 9), ("f8", 999)]:
        pixels = (generator.integers(0, top, (5, 35)) / 1.1).astype(dtype)
        if dtype in ("u1", "f4"):
            pixels = np.ma.array(pixels, mask=generator.random(pixels.shape) < 0.05)
        check_visibility(pixels, "natural")
        check_visibility(pixels, "horizontal")
    check_channels(generator.integers(0, 256, (7, 19, 2), np.uint8))
    angles = np.linspace(0, 2 * np.pi, 70, endpoint=False)
    lobes = (30 + 6 * np.cos(3 * angles) + angles) * [np.cos(angles), np.sin(angles)]
    check_contour(lobes.T)
    check_contour(lobes.T.round().astype(int))
    check_svm()
    print(f"Every kernel agrees on {platform.machine()}, with {_core.available_backends()[0]}.")
