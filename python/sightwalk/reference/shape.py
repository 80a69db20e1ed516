"""The shape descriptor and ADCN's angles, straight from their definitions, in floating point."""

import cmath
import math
from bisect import bisect_right
from collections import Counter
from fractions import Fraction
from itertools import accumulate, combinations, pairwise
from statistics import fmean

from .boundary import Pairs, Path, boundary, direction, length, sides

THRESHOLDS = [0.08, 0.13, 0.22, 0.36, 0.6, 1.0, 1.6, 2.7]
BANDS = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24, 31, 41, 65]


def _resampled(path: Path, count: int) -> Path:
    segments = sides(path)
    along = list(accumulate((abs(b - a) for a, b in segments), initial=0.0))
    samples = []
    for distance in (index * along[-1] / count for index in range(count)):
        side = bisect_right(along, distance) - 1
        a, b = segments[side]
        samples.append(a + (b - a) * (distance - along[side]) / abs(b - a))
    return samples


def _smoothed(path: Path, width: float) -> Path:
    width = min(width, 16)
    reach = int(6 * width) + 1
    weights = {shift: math.exp(-((shift / width) ** 2) / 2) for shift in range(-reach, reach + 1)}
    total = sum(weights.values())
    return [
        sum(weight * path[(index + shift) % len(path)] for shift, weight in weights.items()) / total
        for index in range(len(path))
    ]


def ring(points: Pairs) -> Path:
    """Return 256 even vertices of the smoothed boundary, at a root-mean-square radius of 1."""
    path, step = boundary(points)
    samples, step = _resampled(path, 512), 512 * step / length(path)
    jaggedness = length(path) / length(_smoothed(samples, 2.4 * step)) - 1
    clean = _smoothed(samples, step * (0.8 + 4.5 * jaggedness))
    places = _resampled(_smoothed(_resampled(clean, 512), 2.5), 256)
    centre = sum(places) / 256
    radius = math.sqrt(fmean(abs(place - centre) ** 2 for place in places))
    return [(place - centre) / radius for place in places]


def measures(places: Path) -> dict[str, list[float]]:
    """Return each measure at each threshold, as a series along the ring."""
    tangents = [direction(places[(i + 2) % 256] - places[i - 2], 1e-3) for i in range(256)]
    series: dict[str, list[float]] = {}
    for threshold in THRESHOLDS:
        for here, tangent in zip(places, tangents, strict=True):
            links = [
                ((1 - abs(arm) ** 2) ** 2, arm, heading)
                for there, heading in zip(places, tangents, strict=True)
                if abs(arm := (there - here) / threshold) < 1
            ]
            degree = sum(weight for weight, _, _ in links)
            flow = sum(weight * heading for weight, _, heading in links) / degree
            offset = sum(weight * arm for weight, arm, _ in links) / degree
            spread = sum(weight * abs(arm - offset) ** 2 for weight, arm, _ in links) / degree
            squares = sum(weight * (arm - offset) ** 2 for weight, arm, _ in links) / degree
            elongation = squares / (spread + 1e-3)
            to_tangent, to_ray = tangent.conjugate(), direction(here, 0.1).conjugate()
            values = {
                "flow": (flow * to_tangent).real,
                "bend": (offset * to_tangent).imag,
                "lean": (elongation * to_tangent**2).imag,
                "pull": (offset * to_ray).real,
                "stretch": (elongation * to_ray**2).real,
            }
            for name, value in values.items():
                series.setdefault(f"{name}_t{threshold}", []).append(value)
    return {f"{name}_t{t}": series[f"{name}_t{t}"] for name in values for t in THRESHOLDS}


def _harmonic(values: list[float] | Path, order: int) -> complex:
    return sum(x * cmath.rect(1, -cmath.tau * order * i / 256) for i, x in enumerate(values)) / 256


def _alignment(places: Path, order: int) -> complex:
    forward, backward = _harmonic(places, 1), _harmonic(places, -1)
    doubled = direction(forward.conjugate() * backward, 0.01)
    shift = cmath.rect(1, cmath.phase(doubled) / 2)
    upright = [place * cmath.rect(1, -cmath.phase(forward * shift)) for place in places]
    moment, width = fmean(z.real * z.imag**2 for z in upright), fmean(z.imag**2 for z in upright)
    bluntness = math.tanh(moment / (width + 1e-6) / 0.03)
    return shift**order * abs(doubled) * (bluntness if order % 2 else 1)


def shape_descriptor(points: Pairs) -> dict[str, float]:
    """Return the features of `ShapeFeatures`, by name."""
    places = ring(points)
    alignments = {order: _alignment(places, order) for order in range(1, 13)}
    features: dict[str, float] = {}
    scores = {}
    for name, values in measures(places).items():
        mean = fmean(values)
        deviation = math.sqrt(fmean((value - mean) ** 2 for value in values)) + 1e-3
        scores[name] = [(value - mean) / deviation for value in values]
        statistics = {"mean": mean, "spread": math.log(deviation)}
        for octile in range(9):
            statistics[f"octile{octile}"] = sorted(scores[name])[min(32 * octile, 255)]
        for low, end in pairwise(BANDS):
            power = sum(abs(_harmonic(values, order)) ** 2 for order in range(low, end))
            band = f"{low}to{end - 1}" if end > low + 1 else low
            statistics[f"power{band}"] = math.log(power + 1e-6)
        for order, alignment in alignments.items():
            wave = _harmonic(values, order)
            wave *= alignment / math.sqrt(abs(wave) + 1e-6)
            statistics |= {f"cos{order}": wave.real, f"sin{order}": wave.imag}
        features |= {f"{statistic}_{name}": value for statistic, value in statistics.items()}
    for first, second in combinations(scores, 2):
        correlation = fmean(a * b for a, b in zip(scores[first], scores[second], strict=True))
        features[f"correlation_{first}_{second}"] = math.atanh(0.98 * abs(correlation))
    return features


def angle_counts(points: list[tuple[int, int]], threshold: Fraction) -> Counter[int]:
    """Count the angles, in whole degrees, between each vertex's consecutive neighbours."""
    places = sorted(set(points))
    gaps = [[(x - u) ** 2 + (y - v) ** 2 for u, v in places] for x, y in places]
    limit = threshold**2 * max(map(max, gaps))
    counts: Counter[int] = Counter()
    for here, row in zip(places, gaps, strict=True):
        linked = sorted(pair for pair in zip(row, places, strict=True) if 0 < pair[0] <= limit)
        arms = [complex(*there) - complex(*here) for _, there in linked]
        counts.update(round(math.degrees(abs(cmath.phase(b / a)))) for a, b in pairwise(arms))
    return counts
