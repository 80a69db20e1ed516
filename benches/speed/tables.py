"""The tables of docs/performance.md."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd

import sightwalk as sw
from sightwalk import contour, visibility

from .. import dpsw_baseline
from . import inputs, peers
from .measure import gigahertz, peak_megabytes, seconds, serial_seconds

Row = dict[str, str]
CRITERIA = ("horizontal", "natural")


def markdown(rows: list[Row] | pd.DataFrame) -> str:
    frame = pd.DataFrame(rows).fillna("")
    lines = [frame.columns, ["---"] * frame.shape[1], *frame.to_numpy()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def figure(value: float, unit: str = "") -> str:
    """Two or three significant digits, or a dash for what was not measured."""
    if np.isnan(value):
        return "-"
    return f"{value:,.{0 if value >= 20 else 1 if value >= 2 else 2}f}{unit}"


def _race(
    job: str, rival: str, races: list[tuple[Callable[[], object], Callable[[], object]]]
) -> Row:
    # Taking turns lets both sides meet the same spells of a busy machine.
    times = [
        np.min([[seconds(call, 0.15) for call in race] for _ in range(3)], axis=0) for race in races
    ]
    return {
        "Job": job,
        "Peer": rival,
        "Peer, ms": ", ".join(figure(1e3 * theirs) for theirs, _ in times),
        "sightwalk, ms": ", ".join(f"{1e3 * ours:.3g}" for _, ours in times),
        "Speed-up": figure(geometric_mean(theirs / ours for theirs, ours in times), "x"),
    }


def headline(data: Path) -> list[Row]:
    photos = inputs.first_files(
        data / "textures",
        "standard_images/cameraman.tif",
        "standard_images/lake.tif",
        "standard_images/pirate.tif",
    )
    images = [photos[0], *inputs.first_files(data / "textures", "kylberg_sample/*/*", "usptex/*/*")]
    drawings = inputs.first_files(
        data / "shapes", "usp_leaves/*/*", "aforo_otolith/*/*", "large_outlines/*"
    )
    outlines = [np.argwhere(drawing) for drawing in drawings]
    for criterion in CRITERIA:
        assert (
            peers.adjacency(images[2], criterion)() != visibility.adjacency(images[2], criterion)
        ).nnz == 0
    np.testing.assert_allclose(
        contour.dpsw_signature(outlines[0]), dpsw_baseline.dpsw_signature(outlines[0])
    )

    jobs = [
        ("degrees", visibility.degree_map, "pyrustygraph", peers.line_graphs, images),
        (
            "patch profile",
            visibility.patch_profile,
            "scikit-image LBP",
            peers.lbp_histogram,
            images,
        ),
        ("adjacency", visibility.adjacency, "pyrustygraph, SciPy", peers.adjacency, photos),
        (
            "neighbour degree",
            visibility.neighbor_degree_map,
            "igraph",
            peers.on_built_graph("knn"),
            photos,
        ),
        (
            "clustering",
            visibility.clustering_map,
            "igraph",
            peers.on_built_graph("transitivity_local_undirected"),
            photos,
        ),
    ]
    rows = []
    for job, function, rival, peer, pictures in jobs:
        for criterion in CRITERIA:
            races = [
                (peer(image, criterion), partial(function, image, criterion, n_jobs=1))
                for image in pictures
            ]
            rows.append(_race(f"{criterion.capitalize()} {job}", rival, races))
    for group in (outlines[:2], outlines[2:]):
        races = [
            (peers.dpsw(points, ""), partial(contour.dpsw_signature, points, n_jobs=1))
            for points in group
        ]
        rows.append(
            _race(
                f"DPSW, {' and '.join(f'{len(p):,}' for p in group)} points",
                "Numba baseline",
                races,
            )
        )
    return rows


def growth(_: Path) -> list[Row]:
    def ratio(function: Callable[..., object], small: object, large: object, *options: str) -> str:
        times = [
            seconds(partial(function, item, *options, n_jobs=1), 0.2) for item in (small, large)
        ]
        return figure(times[1] / times[0], "x")

    rows = []
    for name in ("photograph", "noise", "constant", "ramp", "gradient", "bowl", "spots"):
        pair = inputs.relief(name, 512), inputs.relief(name, 1619)
        links = [visibility.degree_map(image).sum() for image in pair]
        rows.append(
            {
                "Input": name,
                "Patch profile": ratio(visibility.patch_profile, *pair),
                "Horizontal degrees": ratio(visibility.degree_map, *pair, "horizontal"),
                "Natural degrees": ratio(visibility.degree_map, *pair),
                "Natural links": figure(links[1] / links[0], "x"),
            }
        )
    for count in (200, 2000):
        pair = inputs.traced(count), inputs.traced(10 * count)
        rows.append(
            {"Input": f"outline, {count:,} points", "DPSW": ratio(contour.dpsw_signature, *pair)}
        )
    return rows


def threads(_: Path) -> list[Row]:
    large, medium, tiles = inputs.photograph(4096), inputs.photograph(2048), inputs.crops(2000, 128)
    jobs = {
        "Horizontal degrees, 4096 px": partial(visibility.degree_map, large, "horizontal"),
        "Natural degrees, 4096 px": partial(visibility.degree_map, large),
        "Patch profile, 4096 px": partial(visibility.patch_profile, large),
        "Natural adjacency, 2048 px": partial(visibility.adjacency, medium),
        "Natural clustering, 2048 px": partial(visibility.clustering_map, medium),
        "DPSW, 20,000 points": partial(contour.dpsw_signature, inputs.traced(20_000)),
    }
    batches = [
        ("VisibilityFeatures", "2,000 images of 128 px", tiles),
        ("VisibilityFeatures", "10,000 images of 32 px", inputs.crops()),
        ("TextureFeatures", "2,000 images of 128 px", tiles),
        ("DPSWFeatures", "200 outlines", inputs.OUTLINES["200 outlines"]()),
        ("ShapeFeatures", "200 outlines", inputs.OUTLINES["200 outlines"]()),
    ]
    for name, size, items in batches:
        jobs[f"{name}, {size}"] = lambda n_jobs, name=name, items=items: getattr(sw, name)(
            n_jobs=n_jobs
        ).transform(items)
    rows = []
    for name, job in jobs.items():
        one, two = np.min(
            [[seconds(partial(job, n_jobs=n), 0.2) for n in (1, 2)] for _ in range(3)], axis=0
        )
        serial = serial_seconds(partial(job, n_jobs=8)) / one
        rows.append(
            {
                "Job": name,
                "One thread, ms": figure(1e3 * one),
                "Two threads": f"{one / two:.2f}x",
                "Serial share": f"{serial:.1%}",
                "Cap on 32 cores": f"{1 / (serial + (1 - serial) / 32):.0f}x",
            }
        )
    return rows


def kernels(_: Path) -> list[Row]:
    image, hertz = inputs.photograph(), gigahertz() * 1e9
    rows = []
    for function in (
        visibility.patch_profile,
        visibility.degree_map,
        visibility.neighbor_degree_map,
        visibility.adjacency,
        visibility.clustering_map,
    ):
        row = {"Kernel": f"`{function.__name__}`, cycles a pixel"}
        for criterion in CRITERIA:
            cycles = seconds(partial(function, image, criterion, n_jobs=1), 0.3) * hertz
            row[criterion.capitalize()] = figure(cycles / image.size)
        rows.append(row)
    links = {c.capitalize(): figure(visibility.degree_map(image, c).mean() / 2) for c in CRITERIA}
    rows.append({"Kernel": "links a pixel"} | links)
    for count in (1000, 20_000):
        points = inputs.traced(count)
        cycles = seconds(partial(contour.dpsw_signature, points, n_jobs=1), 0.3) * hertz
        rows.append(
            {
                "Kernel": f"`dpsw_signature`, {count:,} points, cycles a walk",
                "DPSW": figure(cycles / (456 * len(points))),
            }
        )
    return rows


def costs(_: Path) -> list[Row]:
    tiny, large = inputs.photograph(3), inputs.photograph(4096)

    def six_filters() -> object:
        measures = ("degree", "clustering", "neighbor_degree")
        return [visibility.filter_image(large, c, measure=m) for c in CRITERIA for m in measures]

    found = {
        "`patch_profile` on 3 x 3 pixels: a call's overhead": figure(
            1e6 * seconds(partial(visibility.patch_profile, tiny)), " µs"
        ),
        "`degree_map` on 3 x 3 pixels": figure(
            1e6 * seconds(partial(visibility.degree_map, tiny)), " µs"
        ),
        "All six filters of a 4096 px photograph, peak memory": figure(
            peak_megabytes(six_filters), " MB"
        ),
    }
    masked = inputs.masked_photograph()
    for function in (visibility.patch_profile, visibility.degree_map, visibility.clustering_map):
        calls = [
            partial(function, masked.data, mask=mask, n_jobs=1) for mask in (~masked.mask, None)
        ]
        found[f"`{function.__name__}` with a mask, over without"] = figure(
            seconds(calls[0]) / seconds(calls[1]), "x"
        )
    return [{"Case": case, "Cost": cost} for case, cost in found.items()]


def matrix_tables(cells: pd.DataFrame) -> str:
    views = {
        "One thread, ns a pixel or point": 1e9 * cells["one"] / cells["size"],
        "Speed-up over the peer": cells["peer"] / cells["one"],
        "Gain from two threads": cells["one"] / cells["two"],
        "AVX2's share of the widest back end's speed": cells["one"] / cells.get("avx2", np.nan),
        "Peak memory, MB": cells["megabytes"],
    }
    sections = []
    for title, values in views.items():
        sections.append(f"## {title}")
        for _, part in cells.assign(value=values).groupby("kind"):
            table = part.pivot_table("value", "feature", "input", sort=False, dropna=False)
            sections.append(markdown(table.dropna(how="all").map(figure).reset_index()))
    return "\n\n".join(sections)
