import numpy as np
import pandas as pd
import pytest

from sightwalk.batch import Row
from sightwalk.evaluation.folds import make_folds
from sightwalk.evaluation.groups import find_groups


def test_folds_are_stratified_and_differ_between_repeats():
    labels = np.repeat(["a", "b", "c"], [23, 10, 41])
    plan = make_folds(labels, folds=5, repeats=3)
    for folds in plan.assignment:
        assert np.ptp(np.bincount(folds)) <= 1
        for name in "abc":
            assert np.ptp(np.bincount(folds[labels == name], minlength=5)) <= 1
    assert len({tuple(test) for _, test in plan.splits()}) == 15
    assert not plan.notes


def test_groups_that_mix_classes_stay_whole():
    generator = np.random.default_rng(0)
    labels, groups = generator.integers(0, 4, 300), generator.integers(0, 25, 300)
    splits = list(make_folds(labels, groups, folds=5, repeats=2).splits())
    for train, test in splits:
        assert not set(groups[train]) & set(groups[test])
        assert set(labels[test]) == {0, 1, 2, 3}
    assert sorted(np.concatenate([test for _, test in splits[:5]])) == list(range(300))


def test_small_classes_lower_the_folds_and_a_lone_sample_is_not_scored():
    plan = make_folds(["a"] * 9 + ["b"] * 12 + ["lone"])
    assert plan.count == 9
    assert plan.scored.tolist() == [True] * 21 + [False]
    assert "'lone'" in plan.notes[0]
    assert "9 folds, not 10" in plan.notes[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"labels": list("aaa")}, "at least 2 classes, got 'a'"),
        ({"labels": list("aab")}, "only one: 'b'"),
        ({"labels": list("aabb"), "groups": [1, 1, 2, 2]}, "independent groups"),
        ({"labels": list("aabb"), "groups": [1, 2]}, r"groups .* \(4,\), got shape \(2,\)"),
        ({"labels": ["a", "a", np.nan, "b"]}, "item 2: labels must not be missing"),
        ({"labels": pd.Series(["a", None, "b"], dtype="string")}, "item 1: labels"),
        ({"labels": list("aabb"), "folds": 1}, "folds must be at least 2, got 1"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(ValueError, match=message):
        make_folds(**arguments)


def tiled(*images):
    """Two tiles of each (file, digest, class, group)."""
    rows = [
        Row(file, tile=tile, source=file, digest=digest, label=label, group=group)
        for file, digest, label, group in images
        for tile in "12"
    ]
    return find_groups(rows, np.array([row.label for row in rows]))


def test_sources_copies_and_stated_groups_chain_together():
    found = tiled(
        ("1", "x", "a", None),
        ("2", "x", "a", "fish"),
        ("3", "y", "a", "fish"),
        ("4", "z", "b", None),
    )
    assert found.groups.tolist() == [0] * 6 + [1] * 2
    assert not found.within_image


def test_within_one_image_a_copied_tile_stays_with_its_twin():
    found = tiled(("1", "x", "a", None), ("copy", "x", "a", None), ("2", "y", "b", None))
    assert found.groups.tolist() == [0, 1, 0, 1, 2, 3]
    assert found.within_image
