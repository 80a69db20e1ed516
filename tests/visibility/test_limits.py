"""Bad input, and input at the edge of what counters and lanes hold."""

import numpy as np
import pytest

from sightwalk import reference, visibility

IMAGE = np.zeros((4, 5), np.uint8)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: visibility.degree_map(IMAGE, "vertical"), ValueError, "'horizontal'.*'vertical'"),
        (lambda: visibility.degree_map(np.zeros(4)), ValueError, r"\(4,\)"),
        (lambda: visibility.degree_map(np.zeros((4, 4, 3))), ValueError, "channel_axis"),
        (lambda: visibility.degree_map(IMAGE, channel_axis=0), ValueError, r"\(4, 5\)"),
        (lambda: visibility.degree_map(np.ones((2, 2, 2)), channel_axis=3), ValueError, "got 3"),
        (lambda: visibility.degree_map(np.zeros((0, 4))), ValueError, r"empty.*\(0, 4\)"),
        (lambda: visibility.degree_map(IMAGE + 0j), TypeError, "complex"),
        (lambda: visibility.degree_map([[1, np.nan, -np.inf]]), ValueError, r"-inf at \(0, 2\)"),
        (lambda: visibility.degree_map(IMAGE, mask=IMAGE.T), ValueError, r"\(5, 4\)"),
        (lambda: visibility.degree_map(IMAGE, n_jobs=0), ValueError, "n_jobs.*0"),
        (lambda: visibility.degree_map(IMAGE, n_jobs=1.5), TypeError, "n_jobs.*1.5"),
        (lambda: visibility.degree_map(np.broadcast_to(0, (10**5,) * 2)), ValueError, "limit"),
        (lambda: visibility.degree_distribution(IMAGE, max_degree=-1), ValueError, "-1"),
        (lambda: visibility.degree_distribution(IMAGE, max_degree=10**30), ValueError, "at most"),
        (lambda: visibility.patch_profile(IMAGE[:2]), ValueError, "2 x 5"),
        (lambda: visibility.patch_codes(IMAGE[:, :2]), ValueError, "4 x 2"),
        (lambda: visibility.patch_profile(IMAGE, stride=0), ValueError, "stride.*0"),
        (lambda: visibility.patch_counts(IMAGE, order=5), ValueError, "5 x 5.*4 x 5"),
        (lambda: visibility.filter_image(IMAGE, measure="mean"), ValueError, "'mean'"),
        (lambda: visibility.filter_image(IMAGE, cutoff=0), ValueError, "cutoff.*0"),
        (lambda: visibility.Multiplex(IMAGE[..., None]), ValueError, "got 1"),
        (lambda: visibility.histograms([IMAGE], ["degrees"]), TypeError, "Block.*'degrees'"),
        (lambda: visibility.noise_robustness([[2**62, 2**62 + 1]]), ValueError, "two grey levels"),
        (lambda: visibility.to_matlab([3, 256]), ValueError, "256"),
        (lambda: visibility.link_overlap(IMAGE, IMAGE.T), ValueError, r"\(5, 4\)"),
    ],
)
def test_errors_name_the_value(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    ("bad", "message"),
    [(np.zeros((4, 4, 3)), "3 channels"), (IMAGE[:2], "2 x 5"), (IMAGE + np.inf, "inf")],
)
def test_errors_in_a_batch_name_the_item(bad, message):
    with pytest.raises(ValueError, match=f"item 2: .*{message}"):
        visibility.histograms([IMAGE, IMAGE, bad], [visibility.Block("patches", "natural")])


@pytest.mark.parametrize("function", [visibility.adjacency, visibility.clustering_map])
def test_a_graph_that_cannot_fit_is_refused(function):
    squares = np.arange(1500, dtype=np.int32) ** 2
    with pytest.raises(ValueError, match="limit of"):
        function(squares[:, None] + squares)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_a_pixel_can_see_every_level_on_both_sides(backend, dtype):
    levels = np.arange(256, dtype=dtype) * (np.iinfo(dtype).max // 255)
    valleys = np.concatenate([levels[::-1], levels[-1:], levels])
    assert visibility.degree_map([valleys], "horizontal")[0, 256] == 512


@pytest.mark.parametrize("criterion", ["natural", "horizontal"])
def test_degrees_above_65535(criterion):
    line = np.arange(70_000, 0, -1)
    line[-1] = 10**7
    assert visibility.degree_map([line], criterion)[0, -1] == 69_999


@pytest.mark.parametrize(
    ("length", "dtype"), [(6400, np.uint8), (7000, np.uint8), (24, np.uint16), (3000, np.uint16)]
)
def test_the_least_clearance_on_the_longest_lines(backend, length, dtype):
    """A chord that clears a pixel by 1 / distance, beside the chord that does not."""
    top = int(np.iinfo(dtype).max)
    for rise in (top, top - 1, top - 2):
        distance = next(d for d in range(length - 1, 0, -1) if np.gcd(rise, d) == 1)
        place = pow(rise, -1, distance)
        for extra, linked in ((0, 1), (1, 0)):
            line = np.zeros(length, dtype)
            line[place], line[distance] = rise * place // distance + extra, rise
            for image, ends in (
                (line, (0, distance)),
                (line[::-1], (length - 1, length - 1 - distance)),
            ):
                assert visibility.adjacency([image])[ends] == linked


def test_fractions_exactly_on_the_edge_of_their_margins(backend):
    for dtype, margin in ((np.float32, 2.0**-23), (np.float64, 2.0**-46)):
        for nudge in range(-3, 4):
            middle = 0.75 * (1 - 2 * margin) + nudge * float(np.finfo(dtype).eps) / 2
            for image in (
                [[0.75, middle, 0.75]],
                [[1 - margin, 0, -1 + 3 * margin * nudge]],
                [[1 + margin, 0, -1 + margin]],
            ):
                image = np.array(image * 3, dtype)
                for name in ("degree_map", "patch_codes"):
                    expected = getattr(reference.visibility, name)(image)
                    np.testing.assert_array_equal(getattr(visibility, name)(image), expected)
