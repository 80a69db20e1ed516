//! One channel of an image, in the form that every kernel reads.

use std::borrow::Cow;
use std::ops::Range;

/// Pixel numbers and degrees must fit an `i32`.
pub const MOST_PIXELS: usize = i32::MAX as usize;

/// Pixels a task in passes that do a few operations on each.
pub const BAND_PIXELS: usize = 1 << 15;

/// Row-major pixel values.
///
/// Adding a constant changes no graph, so whole numbers of any type are held unsigned and narrow.
/// `F32` and `F64` hold fractions, to which the natural criterion gives a margin.
pub enum Values<'a> {
    U8(Cow<'a, [u8]>),
    U16(Cow<'a, [u16]>),
    U64(Cow<'a, [u64]>),
    F32(Cow<'a, [f32]>),
    F64(Cow<'a, [f64]>),
}

/// Evaluates an expression with a plane's values as a slice of their own type.
macro_rules! with_values {
    ($plane:expr, $values:ident => $body:expr) => {
        match &$plane.values {
            $crate::visibility::Values::U8($values) => $body,
            $crate::visibility::Values::U16($values) => $body,
            $crate::visibility::Values::U64($values) => $body,
            $crate::visibility::Values::F32($values) => $body,
            $crate::visibility::Values::F64($values) => $body,
        }
    };
}
pub(crate) use with_values;

pub struct Plane<'a> {
    pub height: usize,
    pub width: usize,
    pub values: Values<'a>,
    /// No two whole values differ by more than this.
    pub span: u64,
    /// 1 for a node and 0 for a hole, whose value is arbitrary. `None` if there are no holes.
    pub present: Option<Cow<'a, [u8]>>,
}

impl Plane<'_> {
    pub fn pixels(&self) -> usize {
        self.height * self.width
    }

    pub fn is_node(&self, pixel: usize) -> bool {
        self.present.as_ref().is_none_or(|present| present[pixel] != 0)
    }
}

/// Rows a task, for rows of this width.
pub fn band_height(width: usize) -> usize {
    (BAND_PIXELS / width.max(1)).max(1)
}

/// Cuts `0..len` into consecutive ranges of `size`.
pub fn ranges(len: usize, size: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
    (0..len).step_by(size).map(move |start| start..len.min(start + size))
}

/// Cuts `0..pixels` into one range a task.
pub fn bands(pixels: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
    ranges(pixels, BAND_PIXELS)
}

/// Cuts a value a pixel into one part a task, each with its range.
pub fn bands_mut<T>(map: &mut [T]) -> impl ExactSizeIterator<Item = (Range<usize>, &mut [T])> {
    bands(map.len()).zip(map.chunks_mut(BAND_PIXELS))
}
