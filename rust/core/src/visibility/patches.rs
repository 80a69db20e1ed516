//! Patches of order 3: the code of each 3x3 window, and their profile.

use super::chord::Triple;
use super::plane::{Plane, band_height, ranges};
use super::windows::{self, Window};
use super::{Criterion, Image};
use crate::{Job, Result, ensure, memory};

pub const PATCH_CODES: usize = 256;

#[derive(Clone, Copy)]
struct Patch;

impl Window<9> for Patch {
    fn places(self) -> [(usize, usize); 9] {
        std::array::from_fn(|pixel| (pixel / 3, pixel % 3))
    }

    #[inline(always)]
    fn code<T: Copy>(
        [a, b, c, d, e, f, g, h, i]: [T; 9],
        mut clear: impl FnMut(Triple<T>) -> bool,
    ) -> u8 {
        let mut code = 0;
        macro_rules! bits {
            ($(($first:ident, $middle:ident, $last:ident)),+) => {$(
                let triple = Triple { first: $first, middle: $middle, last: $last, steps: (1, 1) };
                code = code << 1 | u8::from(clear(triple));
            )+};
        }
        bits!(
            (a, b, c),
            (d, e, f),
            (g, h, i),
            (a, d, g),
            (b, e, h),
            (c, f, i),
            (a, e, i),
            (c, e, g)
        );
        code
    }
}

/// Each window's code, as (channel, row, column), and 1 for each window that is free of holes,
/// unless no channel has any. The code of a window with a hole is 0.
pub fn patch_codes(
    image: &Image,
    criterion: Criterion,
    job: &Job,
) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let (height, width, channels) = image.shape();
    ensure!(
        height >= 3 && width >= 3,
        "patches need at least 3 x 3 pixels, got {height} x {width}"
    );
    let size = (height - 2) * (width - 2);
    let mut codes = memory::zeroed(size * channels)?;
    let mut whole = None;
    for (channel, codes) in codes.chunks_mut(size).enumerate() {
        let plane = image.plane(channel, job)?;
        if plane.present.is_some() && whole.is_none() {
            whole = Some(memory::filled(size * channels, 1)?);
        }
        let whole = whole.as_mut().and_then(|whole| whole.chunks_mut(size).nth(channel));
        write_codes(&plane, criterion, codes, whole.unwrap_or_default(), job)?;
    }
    Ok((codes, whole))
}

fn write_codes(
    plane: &Plane,
    criterion: Criterion,
    codes: &mut [u8],
    whole: &mut [u8],
    job: &Job,
) -> Result<()> {
    let (rows, columns) = windows::grid(plane, Patch);
    let height = band_height(plane.width);
    let mut whole = whole.chunks_mut(height * columns);
    let outputs =
        codes.chunks_mut(height * columns).map(|codes| (codes, whole.next().unwrap_or_default()));
    job.map(ranges(rows, height).zip(outputs), |(rows, (codes, whole))| {
        let band = windows::band(plane, criterion, Patch, rows)?;
        for (out, wide) in [(codes, band.codes), (whole, band.whole)] {
            for (out, row) in out.chunks_mut(columns).zip(wide.chunks(plane.width)) {
                out.copy_from_slice(&row[..columns]);
            }
        }
        Ok(())
    })?;
    Ok(())
}

/// Writes the share of whole windows with each code; zeros if there is none.
pub fn patch_profile(
    plane: &Plane,
    criterion: Criterion,
    stride: usize,
    shares: &mut [f64],
    job: &Job,
) -> Result<()> {
    windows::shares(plane, criterion, Patch, stride, shares, job)
}
