import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from skimage import data

import sightwalk as sw
from sightwalk import _core, reference, testing
from sightwalk.evaluation import METHODS

# Single precision, under a square root, can move a feature this far in a tiny or flat image.
TOLERANCE = 0.03
# The reference is slow, so it gets a fifth of the profile's examples.
fewer = settings(max_examples=settings.default.max_examples // 5)


def texture(shape, seed=0):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).random(shape), 0.8)
    return np.rint(np.interp(noise, (noise.min(), noise.max()), (10, 240))).astype(np.uint8)


def describe(image, **options):
    features, names = sw.TextureFeatures(**options).extract([image])
    return dict(zip(names, features[0], strict=True))


def on_every_backend(image, **options):
    results = []
    for name in _core.available_backends():
        previous = _core.choose_backend(name)
        results.append(describe(image, **options))
        _core.choose_backend(previous)
    assert all(result == results[0] for result in results)
    return results[0]


def check_against_reference(image, steps, tolerance):
    found = on_every_backend(image, steps=steps)
    expected = dict.fromkeys(found, 0.0) | reference.texture.features(image, steps)
    assert found == pytest.approx(expected, abs=tolerance)


def representable(image):
    """Subnormal doubles underflow when sums are guarded against overflow."""
    values = np.ma.masked_invalid(image).compressed().astype(float)
    return not ((values != 0) & (np.abs(values) < 1e-290)).any()


STEPS = st.sampled_from([(1,), (2,), (1, 2), (1, 4), (1, 2, 4, 8)])


@fewer
@given((testing.images() | testing.masked_images()).filter(representable), STEPS)
def test_grey_images_match_the_reference(image, steps):
    check_against_reference(image, steps, TOLERANCE)


@fewer
@given(st.data(), st.integers(2, 4), STEPS)
def test_channels_with_masks_of_their_own_match_the_reference(draw, channels, steps):
    shape = draw.draw(st.tuples(st.integers(1, 7), st.integers(1, 7)))
    planes = testing.images([draw.draw(st.sampled_from(["u1", "i2", "u2"]))], st.just(shape))
    layers = [draw.draw(planes | testing.masked_images(planes)) for _ in range(channels)]
    check_against_reference(np.ma.dstack(layers), steps, TOLERANCE)


@pytest.mark.parametrize(
    ("shape", "steps"), [((19, 21), (1, 2, 4, 8)), ((10, 17, 3), (1, 2, 4, 8)), ((2, 70), (4, 32))]
)
def test_photograph_like_images_match_the_reference_closely(shape, steps):
    check_against_reference(texture(shape), steps, 2e-3)


@pytest.mark.parametrize("steps", [(1, 2, 4, 8), (1,), (2, 32)])
@pytest.mark.parametrize("corner", [(0, 0), (95, 107), (150, 40)])
def test_a_masked_region_equals_its_crop_wherever_the_tiles_fall(corner, steps):
    crop = texture((50, 60, 2))
    canvas = np.ma.masked_all((230, 210, 2), np.uint8)
    canvas[corner[0] : corner[0] + 50, corner[1] : corner[1] + 60] = crop
    assert describe(canvas, steps=steps) == pytest.approx(describe(crop, steps=steps), abs=1e-4)


def test_horizontal_links_are_those_of_the_visibility_graph():
    image = texture((20, 20))
    # The padding is too low to end a link. The bits are those of the lines through the centre.
    codes = sw.visibility.patch_codes(np.pad(image, 1), "horizontal")
    links = np.bitwise_count(codes & 0b01001011).sum()
    mean = np.exp(describe(image)["c0_horizontal1_mean"]) - 0.01
    assert mean * image.size == pytest.approx(links)


@pytest.mark.parametrize(
    "convert",
    [
        lambda image: image / 255,
        lambda image: (image / 255).astype(np.float32),
        lambda image: image.astype(np.float16),
        lambda image: image.astype(">u2") * 257,
        lambda image: image.astype(np.int64) << 50,
        lambda image: image * 1e305,
        lambda image: image * 1e-280,
        np.asfortranarray,
    ],
)
def test_pixel_type_and_gain_do_not_matter(convert):
    image = texture((40, 37, 3))
    assert describe(convert(image)) == pytest.approx(describe(image), abs=2e-3)


def test_an_offset_changes_only_the_contrast():
    image = texture((30, 30))
    plain, lifted = describe(image), describe(image.astype(np.int64) + 2**60)
    assert lifted.pop("c0_contrast") < plain.pop("c0_contrast") - 5
    assert lifted == pytest.approx(plain, abs=1e-3)


@pytest.mark.parametrize("turn", [np.rot90, np.fliplr, lambda image: image.swapaxes(0, 1)])
def test_orientation_free_features_survive_turns_and_mirrors(turn):
    image = np.ma.masked_less(texture((41, 50, 3)).cumsum(axis=0), 200)
    free = describe(image, oriented=False)
    assert describe(turn(image), oriented=False) == pytest.approx(free, abs=2e-3)
    assert describe(turn(image)) != pytest.approx(describe(image), abs=2e-3)
    assert free.items() <= describe(image).items()


def test_threads_and_back_ends_give_identical_results_on_a_large_image():
    image = texture((330, 170, 2))
    assert on_every_backend(image, n_jobs=2) == describe(image, n_jobs=1)


@pytest.mark.parametrize(
    "image",
    [
        np.full((9, 9, 3), 0.1),
        np.zeros((1, 1)),
        np.arange(4000).reshape(1, -1),
        np.arange(4000).reshape(-1, 1),
        np.indices((40, 40)).sum(axis=0) % 2 == 0,
        np.array([[-1.7e308, 1.7e308], [5e-324, 0]]),
        np.eye(5) * 5e-324,
        np.dstack([np.eye(5) * 1e300, np.eye(5) * 1e-300]),
    ],
)
def test_degenerate_images_give_finite_features(image):
    assert np.isfinite(list(describe(image).values())).all()


def test_a_hot_pixel_barely_moves_the_measures_of_dim_data():
    image = texture((128, 128)).astype(np.uint16)
    hot = image.copy()
    hot[5, 5] = 65535
    before, after = describe(image), describe(hot)
    assert after["c0_horizontal1_mean"] == pytest.approx(before["c0_horizontal1_mean"], abs=0.01)


@pytest.mark.parametrize("steps", [(), (3,), (2, 1), (1, 1), (64,), (0,), (2**70,), 4, (1.5,)])
def test_bad_steps_are_named(steps):
    with pytest.raises((TypeError, ValueError), match="step"):
        describe(np.eye(4), steps=steps)


def test_the_method_tells_real_textures_apart_from_two_samples_each():
    pictures = [data.brick(), data.grass(), data.gravel()]
    tiles = np.array([p.reshape(8, 64, 8, 64).swapaxes(1, 2).reshape(-1, 64, 64) for p in pictures])
    method = METHODS["texture"]
    train, test = (method.extractor().transform(np.vstack(t)) for t in np.split(tiles, [2], axis=1))
    classifier = method.classifier().fit(train, np.repeat(range(3), 2))
    assert classifier.score(test, np.repeat(range(3), 62)) > 0.95
