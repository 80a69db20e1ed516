import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal

import sightwalk as sw
from sightwalk.batch import Sampling, collect, configured

IMAGE = np.random.default_rng(0).integers(1, 256, (20, 27), dtype=np.uint8)
LABELS = np.zeros((20, 27), np.uint16)
LABELS[:9, :9], LABELS[3:6, 3:6], LABELS[10:, 12:], LABELS[0, 26] = 485, 2, 1, 5


def described(image):
    return [image.size, int(image.sum())]


def parts(inputs, extractor, **sampling):
    dataset = collect(inputs, [extractor], Sampling(**sampling))
    assert not dataset.failures
    return dict(zip((row.part for row in dataset.rows), dataset.features[0].tolist(), strict=True))


def test_tiles_cover_the_image(save, sums):
    assert parts(save("a.png", IMAGE), sums, tiles=2) == {
        "tile r1c1": described(IMAGE[:10, :13]),
        "tile r1c2": described(IMAGE[:10, 13:]),
        "tile r2c1": described(IMAGE[10:, :13]),
        "tile r2c2": described(IMAGE[10:, 13:]),
    }


def test_tiles_of_a_size_are_all_whole(save, sums):
    assert parts(save("a.png", IMAGE), sums, tile_size=12) == {
        "tile r1c1": described(IMAGE[:12, :12]),
        "tile r1c2": described(IMAGE[:12, 12:24]),
    }
    with pytest.raises(ValueError, match="27 x 20 pixels is less than one tile of 21"):
        parts(save("a.png", IMAGE), sums, tile_size=21)


def test_a_transparent_tile_gives_no_row(save, sums):
    alpha = np.where(np.arange(27) < 13, 0, 255).astype(np.uint8) + 0 * IMAGE
    assert list(parts(save("a.png", np.dstack([IMAGE, alpha])), sums, tiles=2)) == [
        "tile r1c2",
        "tile r2c2",
    ]


def test_each_object_has_a_row_under_its_own_label(tmp_path, save, sums):
    save("masks/a.png", LABELS)
    found = parts(save("images/a.png", IMAGE), sums, masks=tmp_path / "masks")
    assert found == {f"object {n}": described(IMAGE[n == LABELS]) for n in (1, 2, 5, 485)}


def test_huge_labels_cost_nothing(tmp_path, save, sums):
    np.save(tmp_path / "mask.npy", (LABELS == 2) * 2**40)
    found = parts(save("a.png", IMAGE), sums, masks=tmp_path / "mask.npy")
    assert found == {f"object {2**40}": described(IMAGE[LABELS == 2])}


def test_tiles_within_a_mask(save, sums):
    found = parts(save("a.png", IMAGE), sums, masks=save("m.png", LABELS == 1), tiles=2)
    assert found == {
        "object 1, tile r2c1": described(IMAGE[10:, 12:13]),
        "object 1, tile r2c2": described(IMAGE[10:, 13:]),
    }


def test_objects_give_their_outlines_to_shape_methods(save):
    labels = save("labels.png", np.where(LABELS == 5, 0, LABELS))
    dataset = collect(labels, [sw.DPSWFeatures()], Sampling(masks=labels))
    rims = [sw.contour.outline(np.pad(n == LABELS, 1), "silhouette") for n in (1, 2, 485)]
    assert_array_equal(dataset.features[0], sw.DPSWFeatures().transform(rims))


def test_the_kind_of_outline_can_be_stated(save):
    path, dpsw = save("a.png", np.pad(np.ones((12, 12), bool), 4)), sw.DPSWFeatures()
    every_pixel = dpsw.transform([np.argwhere(np.ones((12, 12)))])[0].tolist()
    assert parts(path, dpsw, kind="drawing")[""] == every_pixel != parts(path, dpsw)[""]


@pytest.mark.parametrize(
    ("folder", "pattern"),
    [
        ("masks", "masks/{}/a.tif"),
        ("masks", "masks/{}/A_mask.PNG"),
        ("images", "images/{}/a_cp_masks.png"),
        ("images/masks", "images/masks/{}/a.png"),
    ],
)
def test_masks_pair_by_folder_and_name(tmp_path, save, sums, folder, pattern):
    for name, label in (("elm", 2), ("oak", 1)):
        save(f"images/{name}/a.png", IMAGE)
        save(pattern.format(name), label == LABELS)
    dataset = collect(tmp_path / "images", [sums], Sampling(masks=tmp_path / folder))
    assert [row.file for row in dataset.rows] == ["elm/a.png", "oak/a.png"]
    assert dataset.features[0].tolist() == [described(IMAGE[n == LABELS]) for n in (2, 1)]


def test_faults_of_masks_are_named(tmp_path, save, sums):
    for name in ("good", "lonely", "twice", "small", "blank", "broken", "x/same", "y/same"):
        save(f"images/{name}.png", IMAGE)
    for name in ("good", "twice", "twice_mask", "same"):
        save(f"masks/{name}.png", LABELS == 1)
    save("masks/small.png", 1)
    save("masks/blank.png", LABELS * 0)
    (tmp_path / "masks/broken.png").touch()
    dataset = collect(tmp_path / "images", [sums], Sampling(masks=tmp_path / "masks"))
    assert [row.file for row in dataset.rows] == ["good.png"]
    causes = {failure.file: failure.cause[:26] for failure in dataset.failures}
    assert causes == {
        "lonely.png": "no mask named lonely.* or ",
        "x/same.png": "no mask named x/same.* or ",
        "y/same.png": "no mask named y/same.* or ",
        "twice.png": "several masks fit: twice.p",
        "small.png": "the image is 27 x 20 pixel",
        "blank.png": "its mask is empty",
        "broken.png": "its mask broken.png: the f",
    }


def test_pages_as_samples_share_one_mask_or_have_one_each(tmp_path, save, sums):
    tifffile.imwrite(path := tmp_path / "a.tif", np.stack([IMAGE, IMAGE // 2]))
    found = parts(path, sums, pages="samples", masks=save("m.png", LABELS == 2))
    assert found["page 2, object 1"] == described(IMAGE[LABELS == 2] // 2)
    tifffile.imwrite(
        masks := tmp_path / "m.tif", np.stack([LABELS * (n == LABELS) for n in (2, 485)])
    )
    assert list(parts(path, sums, pages="samples", masks=masks)) == [
        "page 1, object 2",
        "page 2, object 485",
    ]
    assert parts(path, sums, pages="channels") == {"": [*described(IMAGE), (IMAGE // 2).sum()]}


def test_a_mask_must_have_as_many_pages_as_its_image(tmp_path, save, sums):
    tifffile.imwrite(masks := tmp_path / "m.tif", np.stack([LABELS, LABELS]))
    (failure,) = collect(save("a.png", IMAGE), [sums], Sampling(masks=masks)).failures
    assert failure.cause == "its mask has more pages than it"


def test_a_sample_that_is_refused_costs_only_its_own_row(tmp_path, save, sums):
    sums.refuses = 1
    dataset = collect(save("a.png", IMAGE), [sums], Sampling(masks=save("m.png", LABELS)))
    assert [row.object for row in dataset.rows] == [1, 2, 485]
    assert dataset.features[0][:, 0].tolist() == [150, 9, 72]
    assert list(map(str, dataset.failures)) == ["a.png (object 5): it has 1 pixels"]


def test_pictures_can_be_read_again(save, sums):
    dataset = collect(save("a.png", IMAGE), [sums], Sampling(tiles=2))
    ((index, picture),) = dataset.pictures([3])
    assert index == 3
    assert_array_equal(picture, IMAGE[10:, 13:])


def test_options_go_to_the_extractors_that_have_them(sums):
    first, second = configured([sums, sw.DPSWFeatures()], {"gain": 2, "n_bins": 3})
    assert (first.gain, second.n_bins, sums.gain) == (2, 3, 1)
    with pytest.raises(ValueError, match=r"'gain'.*got 'gian'"):
        configured([sums], {"gian": 2})


@pytest.mark.parametrize(
    "options", [{"tiles": 0}, {"tiles": 2, "tile_size": 8}, {"pages": "rgb"}, {"kind": "blob"}]
)
def test_bad_sampling(options):
    with pytest.raises(ValueError, match=r"tile|pages|kind"):
        Sampling(**options)
