//! The features of one channel: which there are, their names, and how sums become their values.

use super::layers::{Layer, Tones};
use super::measures::Measure::{self, *};
use super::products::{NODES, View, map_index};

/// Added to a mean before taking its logarithm or root, and its square to a variance.
const FLOOR: f64 = 1e-2;
/// Added to a variance, as a share of the mean square, to drown the rounding of its sums.
const RELATIVE_FLOOR: f64 = 1e-2;
/// Added to a ratio of spreads or levels before taking its logarithm.
const LEAST_RATIO: f64 = 1e-5;

/// How many steps take part in the correlations within a channel, and in those across channels.
const CORRELATED_STEPS: usize = 3;

const LINK_MEASURES: [Measure; 6] = [Natural, NaturalNeg, Slope, Horizontal, HorizontalNeg, Graze];
const DIRECTED: [[Measure; 2]; 3] = [
    [NaturalAxial, NaturalDiagonal],
    [NaturalNegAxial, NaturalNegDiagonal],
    [SlopeAxial, SlopeDiagonal],
];

#[derive(Clone, Copy)]
pub struct Map {
    layer: Layer,
    step: usize,
    measure: Measure,
    index: usize,
}

impl Map {
    fn name(self) -> String {
        let layer = match self.layer {
            Layer::Own => "",
            Layer::Next => "next_",
            Layer::Difference => "diff_",
        };
        let measure = match self.measure {
            Height => "height",
            Natural | NaturalAxial | NaturalDiagonal => "natural",
            NaturalNeg | NaturalNegAxial | NaturalNegDiagonal => "neg_natural",
            Slope | SlopeAxial | SlopeDiagonal => "slope",
            Horizontal => "horizontal",
            HorizontalNeg => "neg_horizontal",
            Graze => "graze",
        };
        format!("{layer}{measure}{}", self.step)
    }
}

#[derive(Clone, Copy)]
pub enum Column {
    Contrast,
    DifferenceContrast,
    Balance,
    Mean(Map),
    Correlation(Map, Map),
    Axial(Map),
    Diagonal(Map),
    Anisotropy([Map; 2]),
    Alignment([Map; 2], [Map; 2]),
}

/// Lists what the columns measure. A `coloured` image has more than one channel.
pub fn views(steps: &[usize], coloured: bool) -> Vec<View> {
    let mut views: Vec<_> = steps.iter().map(|&step| (Layer::Own, step)).collect();
    if coloured {
        for layer in [Layer::Next, Layer::Difference] {
            views.extend(colour_steps(steps).iter().map(|&step| (layer, step)));
        }
    }
    views
}

/// The longest steps: between adjacent pixels, colour is mostly noise and the camera's artefacts.
fn colour_steps(steps: &[usize]) -> &[usize] {
    &steps[steps.len().saturating_sub(CORRELATED_STEPS)..]
}

/// Lists a channel's columns.
pub fn columns(steps: &[usize], oriented: bool, coloured: bool) -> Vec<Column> {
    let views = views(steps, coloured);
    let map = |layer, step, measure| {
        let view = views.iter().take_while(|&&view| view != (layer, step)).count();
        Map { layer, step, measure, index: map_index(view, measure) }
    };
    let links = |layer, steps: &[usize]| -> Vec<Map> {
        let at = |&step| LINK_MEASURES.map(|measure| map(layer, step, measure));
        steps.iter().flat_map(at).collect()
    };
    let vectors = |layer, steps: &[usize]| -> Vec<[Map; 2]> {
        let at = |&step| DIRECTED.map(|parts| parts.map(|measure| map(layer, step, measure)));
        steps.iter().flat_map(at).collect()
    };
    let levels = |layer, steps| {
        let mut columns: Vec<_> = links(layer, steps).into_iter().map(Column::Mean).collect();
        for vector @ [axial, diagonal] in vectors(layer, steps) {
            columns.push(Column::Anisotropy(vector));
            if oriented {
                columns.extend([Column::Axial(axial), Column::Diagonal(diagonal)]);
            }
        }
        columns
    };

    // Longer steps have too few independent pixels for so many correlations to be steady.
    let fine = &steps[..steps.len().min(CORRELATED_STEPS)];
    let own = [vec![map(Layer::Own, steps[0], Height)], links(Layer::Own, fine)].concat();
    let mut columns = vec![Column::Contrast];
    columns.extend(levels(Layer::Own, steps));
    columns.extend(pairs(&own).map(|(a, b)| Column::Correlation(a, b)));
    columns.extend(pairs(&vectors(Layer::Own, fine)).map(|(a, b)| Column::Alignment(a, b)));
    if coloured {
        let coarse = colour_steps(steps);
        columns.extend([Column::DifferenceContrast, Column::Balance]);
        columns.extend(levels(Layer::Difference, coarse));
        for other in [Layer::Next, Layer::Difference] {
            let heights = coarse.iter().map(|&step| map(Layer::Own, step, Height));
            for own in heights.chain(links(Layer::Own, coarse)) {
                columns.push(Column::Correlation(own, map(other, own.step, own.measure)));
            }
        }
    }
    columns
}

fn pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = (T, T)> {
    items.iter().enumerate().flat_map(|(index, &a)| items[index + 1..].iter().map(move |&b| (a, b)))
}

impl Column {
    pub fn name(self) -> String {
        match self {
            Self::Contrast => "contrast".into(),
            Self::DifferenceContrast => "diff_contrast".into(),
            Self::Balance => "balance".into(),
            Self::Mean(map) => format!("{}_mean", map.name()),
            Self::Correlation(a, b) => format!("{}_with_{}", a.name(), b.name()),
            Self::Axial(map) => format!("{}_axial", map.name()),
            Self::Diagonal(map) => format!("{}_diagonal", map.name()),
            Self::Anisotropy([map, _]) => format!("{}_anisotropy", map.name()),
            Self::Alignment([a, _], [b, _]) => format!("{}_along_{}", a.name(), b.name()),
        }
    }

    /// The value of a column that describes maps, given the mean of the product of any two.
    pub fn of_maps(self, mut product: impl FnMut(usize, usize) -> f64) -> Option<f64> {
        let mut moments = |map: Map| {
            let (mean, square) = (product(NODES, map.index), product(map.index, map.index));
            (mean, square - mean * mean + RELATIVE_FLOOR * square + FLOOR * FLOOR)
        };
        Some(match self {
            Self::Contrast | Self::DifferenceContrast | Self::Balance => return None,
            Self::Mean(map) => (product(NODES, map.index) + FLOOR).ln(),
            Self::Correlation(a, b) => {
                let ((mean_a, variance_a), (mean_b, variance_b)) = (moments(a), moments(b));
                fisher(product(a.index, b.index) - mean_a * mean_b, variance_a, variance_b)
            }
            Self::Axial(map) | Self::Diagonal(map) => product(NODES, map.index),
            Self::Anisotropy(parts) => {
                let [axial, diagonal] = parts.map(|map| product(NODES, map.index));
                ((axial * axial + diagonal * diagonal).sqrt() + FLOOR).sqrt()
            }
            Self::Alignment(a, b) => {
                let mut dot = |a: [Map; 2], b: [Map; 2]| {
                    product(a[0].index, b[0].index) + product(a[1].index, b[1].index)
                };
                let floored = |square: f64| square * (1.0 + RELATIVE_FLOOR) + FLOOR * FLOOR;
                fisher(dot(a, b), floored(dot(a, a)), floored(dot(b, b)))
            }
        })
    }

    /// The value of a column that describes the layers' tones.
    pub fn of_tones(self, tones: &Tones) -> f64 {
        let ([own, next], [spread, _, difference]) = (tones.levels, tones.spreads);
        let log_share = |part: f64, whole: f64| {
            let share = if whole > 0.0 { part / whole } else { 0.0 };
            (share + LEAST_RATIO).ln()
        };
        match self {
            Self::Contrast => log_share(spread, own),
            Self::DifferenceContrast => log_share(difference, own + next),
            _ => log_share(own, own + next) - log_share(next, own + next),
        }
    }
}

/// Fisher's z of a correlation, which spreads out the values near 1 that colour channels have.
fn fisher(covariance: f64, variance_a: f64, variance_b: f64) -> f64 {
    let scale = (variance_a * variance_b).sqrt();
    ((scale + covariance) / (scale - covariance)).ln() / 2.0
}
