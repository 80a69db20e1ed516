//! Small windows slid over a plane, each giving a byte: the common part of patches and motifs.
//!
//! The plane is treated as one long row, so that loops are long and vectorise whatever the width.
//! Windows that wrap round the edge get a code too, and are dropped afterwards.

use std::ops::Range;

use super::Criterion;
use super::chord::{Guess, Height, Triple};
use super::plane::{Plane, band_height, ranges, with_values};
use crate::{Job, Result, memory, vectorized};

/// A window of `N` pixels.
pub trait Window<const N: usize>: Copy + Sync {
    /// Rows and columns of the pixels, within their bounding box.
    fn places(self) -> [(usize, usize); N];

    /// The window's code, where `clear(triple)` says that the middle pixel does not block the view.
    fn code<T: Copy>(pixels: [T; N], clear: impl FnMut(Triple<T>) -> bool) -> u8;
}

/// The windows whose top rows are `rows`, numbered from the first one's first pixel.
pub struct Band {
    /// 0 where the window is not whole.
    pub codes: Vec<u8>,
    /// 1 for windows without holes; empty if the plane has none.
    pub whole: Vec<u8>,
}

/// The number of rows and columns of windows.
pub fn grid<const N: usize>(plane: &Plane, window: impl Window<N>) -> (usize, usize) {
    let (rows, columns) =
        window.places().into_iter().fold((0, 0), |most, (y, x)| (y.max(most.0), x.max(most.1)));
    (plane.height.saturating_sub(rows), plane.width.saturating_sub(columns))
}

pub fn band<const N: usize, W: Window<N>>(
    plane: &Plane,
    criterion: Criterion,
    window: W,
    rows: Range<usize>,
) -> Result<Band> {
    let len = (rows.len() - 1) * plane.width + grid(plane, window).1;
    let starts = window.places().map(|(row, column)| (rows.start + row) * plane.width + column);
    let mut codes = memory::zeroed(len)?;
    with_values!(plane, values => encode::<N, W, _>(values, starts, criterion, &mut codes));
    let Some(present) = &plane.present else {
        return Ok(Band { codes, whole: Vec::new() });
    };
    let mut whole = memory::zeroed(len)?;
    vectorized!(_ => {
        slide(present, starts, &mut whole, #[inline(always)] |nodes| (nodes.into_iter().fold(1, |a, b| a & b), false));
        for (code, whole) in codes.iter_mut().zip(&whole) {
            *code &= whole.wrapping_neg();
        }
    });
    Ok(Band { codes, whole })
}

fn encode<const N: usize, W: Window<N>, T: Height>(
    values: &[T],
    starts: [usize; N],
    criterion: Criterion,
    codes: &mut [u8],
) {
    if criterion == Criterion::Horizontal {
        vectorized!(_ => slide(values, starts, codes, #[inline(always)] |pixels| {
            (W::code(pixels, Triple::is_dip), false)
        }));
        return;
    }
    // In pieces, so that an unsure window sends few others the slow way.
    const PIECE: usize = 1024;
    for (piece, codes) in
        codes.chunks_mut(if size_of::<T>() > 2 { PIECE } else { usize::MAX }).enumerate()
    {
        let values = &values[piece * PIECE..];
        let unsure = vectorized!(_ => slide(values, starts, codes, #[inline(always)] |pixels| {
            let mut any_unsure = false;
            let code = W::code(pixels, #[inline(always)] |triple| {
                let Guess { clear, unsure } = T::guess(triple);
                any_unsure |= unsure;
                clear
            });
            (code, any_unsure)
        }));
        if unsure {
            slide(values, starts, codes, |pixels| (W::code(pixels, T::clear), false));
        }
    }
}

/// Writes each window's code, and returns whether any was unsure.
#[inline(always)]
fn slide<const N: usize, T: Copy>(
    values: &[T],
    starts: [usize; N],
    codes: &mut [u8],
    code: impl Fn([T; N]) -> (u8, bool),
) -> bool {
    let len = codes.len();
    let mut rows = [values; N];
    for (row, start) in rows.iter_mut().zip(starts) {
        *row = &values[start..][..len];
    }
    let mut unsure = false;
    for (index, out) in codes.iter_mut().enumerate() {
        let mut pixels = [values[0]; N];
        for (pixel, row) in pixels.iter_mut().zip(rows) {
            // SAFETY: every row is as long as `codes`. A check here would keep the loop scalar.
            *pixel = unsafe { *row.get_unchecked(index) };
        }
        let (code, is_unsure) = code(pixels);
        *out = code;
        unsure |= is_unsure;
    }
    unsure
}

/// Writes the share of whole windows with each code, taking every `stride`-th row and column.
/// Zeros if there is no such window.
pub fn shares<const N: usize>(
    plane: &Plane,
    criterion: Criterion,
    window: impl Window<N>,
    stride: usize,
    shares: &mut [f64],
    job: &Job,
) -> Result<()> {
    let (rows, columns) = grid(plane, window);
    let height = band_height(plane.width).saturating_mul(stride).min(rows.max(1));
    let parts = job.map(ranges(if columns == 0 { 0 } else { rows }, height), |rows| {
        if stride == 1 {
            let Band { codes, whole } = band(plane, criterion, window, rows)?;
            return Ok(histogram(&codes, &whole, plane.width, columns));
        }
        let mut counts = [0; 256];
        for row in rows.step_by(stride) {
            let Band { codes, whole } = band(plane, criterion, window, row..row + 1)?;
            for (column, &code) in codes.iter().enumerate().step_by(stride) {
                counts[usize::from(code)] += whole.get(column).map_or(1, |&whole| whole.into());
            }
        }
        Ok(counts)
    })?;
    let mut counts = [0_u32; 256];
    for part in &parts {
        counts.iter_mut().zip(part).for_each(|(count, more)| *count += more);
    }
    let total = f64::from(counts.iter().sum::<u32>().max(1));
    shares.iter_mut().zip(counts).for_each(|(share, count)| *share = f64::from(count) / total);
    Ok(())
}

/// Counts the codes of whole windows among the first `columns` of each `width`.
fn histogram(codes: &[u8], whole: &[u8], width: usize, columns: usize) -> [u32; 256] {
    // Several tables keep equal neighbours from waiting on one counter.
    const TABLES: usize = 4;
    let mut tables = [[0_u32; 256]; TABLES];
    let (eights, rest) = codes.as_chunks::<8>();
    for eight in eights {
        for (index, &code) in eight.iter().enumerate() {
            tables[index % TABLES][usize::from(code)] += 1;
        }
    }
    rest.iter().for_each(|&code| tables[0][usize::from(code)] += 1);
    let mut counts: [u32; 256] =
        std::array::from_fn(|code| tables.iter().map(|table| table[code]).sum());
    counts[0] -= vectorized!(_ => whole.iter().map(|&whole| u32::from(1 - whole)).sum::<u32>());
    for start in (columns..codes.len()).step_by(width) {
        for wrapped in start..start + width - columns {
            counts[usize::from(codes[wrapped])] -=
                whole.get(wrapped).map_or(1, |&whole| whole.into());
        }
    }
    counts
}
