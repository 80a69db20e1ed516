import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex

import sightwalk as sw
from sightwalk.plot.canvas import GREEN, RED

POINTS = np.array([(0, 0), (0, 1), (0, 3), (2, 3), (3, 0)])


@pytest.fixture(autouse=True)
def no_windows():
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


def test_filters_show_the_image_and_all_six(texture):
    image = texture(1)
    shown = {ax.get_title(): ax.images[0].get_array() for ax in sw.plot.filters(image).axes}
    assert len(shown) == 7
    expected = sw.visibility.filter_image(image, "horizontal", measure="clustering")
    np.testing.assert_array_equal(shown["horizontal clustering"], expected)


def test_noise_lies_on_the_white_noise_law():
    noise = np.random.default_rng(0).random((300, 300))
    measured, law = sw.plot.degree_distribution(noise).axes[0].lines
    np.testing.assert_allclose(measured.get_ydata()[8:20], law.get_ydata()[:12], rtol=0.1)


def test_a_profile_draws_its_commonest_patch_with_an_arc_for_each_bit():
    (ax,) = sw.plot.patch_profile([[1, 0, 1]] * 3, "horizontal").axes
    (inset,) = ax.child_axes
    assert inset.get_title() == str(0b11100011)
    assert sum(line.get_color() == RED for line in inset.lines) == 5


def test_a_network_draws_the_links_of_each_threshold():
    thresholds = (0.3, 0.75)
    for ax, threshold in zip(sw.plot.network(POINTS, thresholds).axes, thresholds, strict=True):
        links = sw.contour.adjacency(POINTS, threshold).nnz // 2
        assert len(ax.collections[0].get_segments()) == links


def test_a_walk_has_an_arrow_for_each_step():
    (ax,) = sw.plot.walk(POINTS, 0.75, 2, "weight", "min", start=4).axes
    assert [to_hex(arrow.get_edgecolor()) for arrow in ax.patches] == [RED] * 3 + [GREEN] * 4


def test_confusions_are_shares_of_the_true_class():
    ax = sw.plot.confusion_matrix([[3, 1], [0, 0]], ["a", "b"]).axes[0]
    assert ax.images[0].get_array().tolist() == [[0.75, 0.25], [0, 0]]


@pytest.mark.parametrize("count", [3, 30])
def test_roc_and_pca_hold_every_class_and_sample(count):
    truth = np.arange(3 * count) % count
    scores = np.eye(count)[truth]
    curves = sw.plot.roc_curves(truth, scores, range(count)).axes[0].collections[0].get_segments()
    assert [curve.tolist() for curve in curves] == [[[0, 0], [0, 1], [1, 1]]] * count
    assert len(sw.plot.pca_scatter(scores, truth).axes[0].collections[0].get_offsets()) == len(
        truth
    )


def test_a_colour_image_is_refused_by_its_shape():
    with pytest.raises(ValueError, match=r"\(8, 8, 3\)"):
        sw.plot.filters(np.zeros((8, 8, 3)))
