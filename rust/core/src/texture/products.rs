//! Sums, over an image, of the products of pairs of maps: all that the features are made from.
//!
//! A map is one measure of one layer at one step. No map is ever held whole: a tile's layers are
//! blurred once for each step, then its pixels are measured and multiplied a few vectors at a time.
//! Tiles, lanes and the order of sums are fixed, so threads and back ends cannot change a result.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::layers::{EMPTY_RUNS, Layer, Layers};
use super::measures::{Lines, MEASURES, Measure};
use crate::visibility::plane::ranges;
use crate::{Job, Result, memory, vectorized};

/// A tile's blurred layers should stay in the second-level cache.
const TILE_SIDE: usize = 160;
/// Each product is summed in this many lanes, whatever the width of the CPU's vectors.
const LANES: usize = 16;
/// Vectors measured before they are multiplied: one map's fit in registers.
const BATCH: usize = 8;

/// The map that is 1 at every node: a product with it is a plain sum.
pub const NODES: usize = 0;

/// A layer and the step at which it is measured.
pub type View = (Layer, usize);

/// Numbers the map of `measure` on the view with this index.
pub fn map_index(view: usize, measure: Measure) -> usize {
    1 + view * MEASURES + measure as usize
}

/// The sum over the nodes of each pair's product. Pairs with one first map should be adjacent.
pub fn sums(layers: &Layers, views: &[View], pairs: &[[usize; 2]], job: &Job) -> Result<Vec<f64>> {
    let (height, width) = layers.shape();
    // Tiles are of even size, and longer in a thin image.
    let side = |length: usize, across: usize| {
        length.div_ceil(length.div_ceil(TILE_SIDE.max(TILE_SIDE * TILE_SIDE / across.max(LANES))))
    };
    let rows = memory::collect(ranges(height, side(height, width)))?;
    let columns = memory::collect(ranges(width, side(width, height).next_multiple_of(LANES)))?;
    let parts = job.map(0..rows.len() * columns.len(), |index| {
        let (rows, columns) = (&rows[index / columns.len()], &columns[index % columns.len()]);
        let mut tile = Tile::new(rows.len(), columns.len(), views)?;
        let mut maps = memory::zeroed(1 + views.len() * MEASURES)?;
        let mut sums: Vec<Vector> = memory::zeroed(pairs.len())?;
        vectorized!(simd => {
            tile.load(layers, rows, columns);
            tile.blur(simd);
            tile.multiply(simd, pairs, &mut maps, &mut sums);
        });
        memory::collect(sums.iter().map(|lanes| lanes.0.map(f64::from).iter().sum::<f64>()))
    })?;
    memory::collect((0..pairs.len()).map(|pair| parts.iter().map(|part| part[pair]).sum()))
}

/// Aligned to a cache line, as wide loads and stores that straddle two are slow.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Vector([f32; LANES]);
type Batch = [Vector; BATCH];

// SAFETY: zero bits are a valid `f32`.
unsafe impl bytemuck::Zeroable for Vector {}
// SAFETY: sixteen `f32` fill the 64 bytes without padding, and any bits are valid.
unsafe impl bytemuck::Pod for Vector {}

/// Part of an image, with a margin as wide as its pixels' measures reach.
struct Tile<'a> {
    rows: usize,
    columns: usize,
    views: &'a [View],
    /// Rows above and below the tile, and columns to each side.
    margin: usize,
    stride: usize,
    /// Values in a plane, with its margins.
    size: usize,
    /// Each layer's planes follow one another: sharp, then blurred once, twice and so on.
    planes: [Range<usize>; 3],
    /// NaN outside the region.
    values: Vec<Vector>,
}

impl<'a> Tile<'a> {
    fn new(rows: usize, columns: usize, views: &'a [View]) -> Result<Self> {
        let mut count = 0;
        let planes = [Layer::Own, Layer::Next, Layer::Difference].map(|layer| {
            let steps = views.iter().filter(|view| view.0 == layer).map(|view| view.1);
            let first = count;
            count += steps.max().map_or(0, |step| step.ilog2() as usize + 1);
            first..count
        });
        let margin = 1 << planes[Layer::Own as usize].len();
        let stride = columns.next_multiple_of(LANES) + 2 * usize::next_multiple_of(margin, LANES);
        let size = (rows + 2 * margin) * stride;
        let values = memory::filled(count * size / LANES, Vector([f32::NAN; LANES]))?;
        Ok(Self { rows, columns, views, margin, stride, size, planes, values })
    }

    /// Where the tile's first pixel is in a plane.
    fn corner(&self) -> usize {
        self.margin * self.stride + self.margin.next_multiple_of(LANES)
    }

    #[inline(always)]
    fn load(&mut self, layers: &Layers, rows: &Range<usize>, columns: &Range<usize>) {
        let ((height, width), margin, corner) = (layers.shape(), self.margin, self.corner());
        let (left, right) = (columns.start.saturating_sub(margin), width.min(columns.end + margin));
        let starts = self.planes.clone().map(|planes| planes.start * self.size);
        let values: &mut [f32] = bytemuck::cast_slice_mut(&mut self.values);
        let mut runs = EMPTY_RUNS;
        for row in rows.start.saturating_sub(margin)..height.min(rows.end + margin) {
            let at = corner + row * self.stride + left - (rows.start * self.stride + columns.start);
            let pixels = row * width + left..row * width + right;
            layers.write(pixels, &mut runs, &mut values[at..], starts);
        }
    }

    /// Blurring at a step gives the plane for twice that step, right on a narrower margin.
    #[inline(always)]
    fn blur<S: Simd>(&mut self, simd: S) {
        let values: &mut [f32] = bytemuck::cast_slice_mut(&mut self.values);
        for planes in &self.planes {
            for (octave, plane) in planes.clone().skip(1).enumerate() {
                let (step, width) = (1 << octave, S::f32s::LEN);
                let (sharp, blurred) = values[(plane - 1) * self.size..].split_at_mut(self.size);
                // Rows run on into each other, which spoils only the outermost columns.
                for at in
                    (2 * step * self.stride..self.size - 2 * step * self.stride).step_by(width)
                {
                    let heights = S::f32s::from_slice(simd, &sharp[at..at + width]);
                    if heights.simd_eq(heights).any_true() {
                        let lines = Lines::around(simd, sharp, self.stride, at, step);
                        lines.smoothed().store_slice(&mut blurred[at..at + width]);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn multiply<S: Simd>(
        &self,
        simd: S,
        pairs: &[[usize; 2]],
        maps: &mut [Batch],
        sums: &mut [Vector],
    ) {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let values: &[f32] = bytemuck::cast_slice(&self.values);
        let mut slot = 0;
        for row in 0..self.rows {
            // Only the image's last vector of a row overhangs its tile, and that is into NaN.
            for column in (0..self.columns).step_by(LANES) {
                let at = self.corner() + row * self.stride + column;
                if values[at..at + LANES].iter().all(|height| height.is_nan()) {
                    continue;
                }
                for lane in (0..LANES).step_by(S::f32s::LEN) {
                    let lanes = lane..lane + S::f32s::LEN;
                    let heights = S::f32s::from_slice(simd, &values[at..][lanes.clone()]);
                    let nodes = heights.simd_eq(heights).select(one, zero);
                    nodes.store_slice(&mut maps[NODES][slot].0[lanes.clone()]);
                    let outputs = maps[NODES + 1..].as_chunks_mut::<MEASURES>().0;
                    for (&(layer, step), out) in self.views.iter().zip(outputs) {
                        let plane = self.planes[layer as usize].start + step.ilog2() as usize;
                        let plane = &values[plane * self.size..];
                        let lines = Lines::around(simd, plane, self.stride, at + lane, step);
                        for (out, measure) in out.iter_mut().zip(&lines.measures()) {
                            measure.store_slice(&mut out[slot].0[lanes.clone()]);
                        }
                    }
                }
                slot = (slot + 1) % BATCH;
                if slot == 0 {
                    add_products(simd, pairs, maps, sums);
                }
            }
        }
        if slot > 0 {
            maps.iter_mut().for_each(|map| map[slot..].fill(Vector([0.0; LANES])));
            add_products(simd, pairs, maps, sums);
        }
    }
}

#[inline(always)]
fn add_products<S: Simd>(simd: S, pairs: &[[usize; 2]], maps: &[Batch], sums: &mut [Vector]) {
    for lane in (0..LANES).step_by(S::f32s::LEN) {
        let lanes = lane..lane + S::f32s::LEN;
        let mut held = usize::MAX;
        let mut first = [S::f32s::splat(simd, 0.0); BATCH];
        for (&[a, b], sum) in pairs.iter().zip(&mut *sums) {
            if a != held {
                held = a;
                for (first, vector) in first.iter_mut().zip(&maps[a]) {
                    *first = S::f32s::from_slice(simd, &vector.0[lanes.clone()]);
                }
            }
            let mut terms = first;
            for (term, second) in terms.iter_mut().zip(&maps[b]) {
                *term *= S::f32s::from_slice(simd, &second.0[lanes.clone()]);
            }
            let [a, b, c, d, e, f, g, h] = terms;
            let sum = &mut sum.0[lanes.clone()];
            let total = ((a + b) + (c + d)) + ((e + f) + (g + h)) + S::f32s::from_slice(simd, sum);
            total.store_slice(sum);
        }
    }
}
