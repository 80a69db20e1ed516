//! Images as callers hold them, and their conversion to planes without any loss.

use std::borrow::Cow;

use bytemuck::Pod;
use ndarray::{ArrayView2, ArrayView3, Axis};
use num_traits::AsPrimitive;

use super::plane::{MOST_PIXELS, Plane, Values, band_height, bands, bands_mut};
use super::sample::Sample;
use crate::{Error, Job, Result, ensure, memory, vectorized};

/// Pixels as (row, column, channel), with any strides.
pub enum Pixels<'a> {
    U8(ArrayView3<'a, u8>),
    I8(ArrayView3<'a, i8>),
    U16(ArrayView3<'a, u16>),
    I16(ArrayView3<'a, i16>),
    U32(ArrayView3<'a, u32>),
    I32(ArrayView3<'a, i32>),
    U64(ArrayView3<'a, u64>),
    I64(ArrayView3<'a, i64>),
    F32(ArrayView3<'a, f32>),
    F64(ArrayView3<'a, f64>),
}

macro_rules! with_view {
    ($pixels:expr, $view:ident => $body:expr) => {
        with_view!($pixels, $view => $body, U8 I8 U16 I16 U32 I32 U64 I64 F32 F64)
    };
    ($pixels:expr, $view:ident => $body:expr, $($variant:ident)+) => {
        match $pixels { $(Pixels::$variant($view) => $body,)+ }
    };
}

pub struct Image<'a> {
    pixels: Pixels<'a>,
    /// Not 0 inside. It has one channel, or as many as the pixels.
    mask: Option<ArrayView3<'a, u8>>,
}

impl<'a> Image<'a> {
    pub fn new(pixels: Pixels<'a>, mask: Option<ArrayView3<'a, u8>>) -> Result<Self> {
        let image = Self { pixels, mask };
        let (height, width, channels) = image.shape();
        ensure!(height * width * channels > 0, "image is empty: its shape is {:?}", image.shape());
        ensure!(
            height * width <= MOST_PIXELS,
            "image has {height} x {width} pixels; the limit is {MOST_PIXELS}"
        );
        if let Some(shape) = mask.map(|mask| mask.dim()) {
            ensure!(
                shape == (height, width, 1) || shape == image.shape(),
                "mask has shape {shape:?}, but the image has {:?}",
                image.shape()
            );
        }
        Ok(image)
    }

    /// Height, width and number of channels.
    pub fn shape(&self) -> (usize, usize, usize) {
        with_view!(&self.pixels, view => view.dim())
    }

    /// One pixel as the caller gave it; a plane's values may be shifted.
    pub(crate) fn value(&self, row: usize, column: usize, channel: usize) -> f64 {
        with_view!(&self.pixels, view => view[(row, column, channel)].as_())
    }

    /// One channel, in which NaN and what is outside the mask are holes. Infinity is an error.
    pub fn plane(&self, channel: usize, job: &Job) -> Result<Plane<'a>> {
        let (height, width, _) = self.shape();
        let mut present = None;
        if let Some(mask) = self.mask {
            let inside = contiguous(mask, channel.min(mask.dim().2 - 1), job)?;
            let bits = job.map(bands(inside.len()), |band| {
                Ok(vectorized!(_ => inside[band].iter().fold(0, |bits, byte| bits | byte)))
            })?;
            // A bool's byte need not be 1: Pillow's is 255.
            let clean = bits.iter().all(|&bits| bits <= 1);
            present = Some(if clean {
                inside
            } else {
                convert(&inside, job, |byte| u8::from(byte != 0))?
            });
        }
        let (values, span) = with_view!(&self.pixels, view => {
            classify(contiguous(*view, channel, job)?, &mut present, width, job)?
        });
        Ok(Plane { height, width, values, span, present })
    }

    /// Calls `work` with each channel and its equal part of `out`.
    pub fn for_each_channel<T>(
        &self,
        out: &mut [T],
        job: &Job,
        work: impl Fn(&Plane, &mut [T]) -> Result<()>,
    ) -> Result<()> {
        let size = (out.len() / self.shape().2).max(1);
        out.chunks_mut(size)
            .enumerate()
            .try_for_each(|(channel, out)| work(&self.plane(channel, job)?, out))
    }
}

/// A channel in row-major order, borrowed if it already is.
fn contiguous<'a, T: Pod + Send + Sync>(
    view: ArrayView3<'a, T>,
    channel: usize,
    job: &Job,
) -> Result<Cow<'a, [T]>> {
    if let Some(values) = view.index_axis_move(Axis(2), channel).to_slice() {
        return Ok(Cow::Borrowed(values));
    }
    let (height, width, channels) = view.dim();
    let mut values = memory::zeroed(height * width)?;
    let rows = band_height(width).next_multiple_of(16);
    let bands = view.axis_chunks_iter(Axis(0), rows).zip(values.chunks_mut(rows * width));
    job.map(bands, |(band, out)| {
        match (band.as_slice(), channels) {
            (Some(pixels), 3) => deinterleave::<T, 3>(pixels, channel, out),
            (Some(pixels), 4) => deinterleave::<T, 4>(pixels, channel, out),
            _ => copy_strided(band.index_axis(Axis(2), channel), out),
        }
        Ok(())
    })?;
    Ok(Cow::Owned(values))
}

fn deinterleave<T: Copy, const CHANNELS: usize>(pixels: &[T], channel: usize, out: &mut [T]) {
    vectorized!(_ => {
        // Starting at the channel gives the compiler a fixed pattern to vectorise.
        let (whole, last) = pixels[channel..].as_chunks::<CHANNELS>();
        for (out, pixel) in out.iter_mut().zip(whole) {
            *out = pixel[0];
        }
        if let Some(&value) = last.first() {
            out[whole.len()] = value;
        }
    })
}

fn copy_strided<T: Copy>(band: ArrayView2<T>, out: &mut [T]) {
    let out = ndarray::ArrayViewMut2::from_shape(band.dim(), out);
    out.expect("the band and its output have one size").assign(&band);
}

fn convert<T: Copy + Sync, U: Pod + Send>(
    values: &[T],
    job: &Job,
    change: impl Fn(T) -> U + Sync + Copy,
) -> Result<Cow<'static, [U]>> {
    let mut converted = memory::zeroed(values.len())?;
    job.map(bands_mut(&mut converted), |(band, out)| {
        vectorized!(_ => for (out, &value) in out.iter_mut().zip(&values[band]) {
            *out = change(value);
        });
        Ok(())
    })?;
    Ok(Cow::Owned(converted))
}

/// Chooses how to hold `values`, and adds NaN to the holes. Returns them with their span.
fn classify<'a, T: Sample>(
    values: Cow<'a, [T]>,
    present: &mut Option<Cow<'a, [u8]>>,
    width: usize,
    job: &Job,
) -> Result<(Values<'a>, u64)> {
    if size_of::<T>() == 1 {
        return narrow(values, T::of_rank(T::FIRST_RANK), 255, job);
    }
    let mut found = survey(&values, present.as_deref(), job)?;
    if !found.is_finite() {
        let mut numbers = convert(&values, job, |value| u8::from(!value.is_nan()))?;
        for (number, inside) in numbers.to_mut().iter_mut().zip(present.as_deref().unwrap_or(&[])) {
            *number &= inside;
        }
        found = survey(&values, Some(&numbers), job)?;
        if !found.is_finite() {
            let infinite = |(value, &inside): (&T, _)| inside != 0 && !value.is_finite();
            let pixel = values.iter().zip(numbers.iter()).position(infinite).unwrap_or(0);
            let (value, row, column) = (values[pixel], pixel / width, pixel % width);
            return Err(Error::Invalid(format!("image has {value} at ({row}, {column})")));
        }
        *present = Some(numbers);
    }
    let (least, most) = found.range();
    if found.fraction > T::zeroed().rank() || !least.is_dense() || !most.is_dense() {
        return Ok((T::fractions(values), 0));
    }
    narrow(values, least, most.above(least), job)
}

fn narrow<'a, T: Sample>(
    values: Cow<'a, [T]>,
    least: T,
    span: u64,
    job: &Job,
) -> Result<(Values<'a>, u64)> {
    fn shifted<'a, T: Sample, U: Pod + Send>(
        values: Cow<'a, [T]>,
        least: T,
        job: &Job,
    ) -> Result<Cow<'a, [U]>>
    where
        u64: AsPrimitive<U>,
    {
        // Narrow unsigned values are exact in every kernel as they stand.
        if T::UNSIGNED && size_of::<T>() == size_of::<U>() && size_of::<T>() <= 2 {
            return Ok(super::sample::cast(values));
        }
        convert(&values, job, move |value| value.above(least).as_())
    }
    let values = match span {
        0..=0xff => Values::U8(shifted(values, least, job)?),
        0x100..=0xffff => Values::U16(shifted(values, least, job)?),
        _ => Values::U64(shifted(values, least, job)?),
    };
    Ok((values, span))
}

/// What one pass learns about the nodes' values.
#[derive(Clone, Copy)]
struct Survey<T: Sample> {
    least: T::Rank,
    most: T::Rank,
    /// The rank of the greatest fractional part.
    fraction: T::Rank,
}

impl<T: Sample> Survey<T> {
    const EMPTY: Self = Self { least: T::LAST_RANK, most: T::FIRST_RANK, fraction: T::FIRST_RANK };

    #[inline(always)]
    fn of(value: T, is_node: bool) -> Self {
        Self {
            least: if is_node { value.rank() } else { T::LAST_RANK },
            most: if is_node { value.rank() } else { T::FIRST_RANK },
            fraction: if is_node { value.fraction().rank() } else { T::FIRST_RANK },
        }
    }

    #[inline(always)]
    fn join(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
            fraction: self.fraction.max(other.fraction),
        }
    }

    /// The least and greatest value; zeros if there are no nodes.
    fn range(&self) -> (T, T) {
        let zeros = (T::zeroed(), T::zeroed());
        if self.least > self.most { zeros } else { (T::of_rank(self.least), T::of_rank(self.most)) }
    }

    fn is_finite(&self) -> bool {
        let (least, most) = self.range();
        least.is_finite() && most.is_finite()
    }
}

fn survey<T: Sample>(values: &[T], present: Option<&[u8]>, job: &Job) -> Result<Survey<T>> {
    let parts = job.map(bands(values.len()), |band| {
        let found = vectorized!(_ => {
            let mut found = Survey::EMPTY;
            match present {
                None => for &value in &values[band] {
                    found = Survey::of(value, true).join(found);
                },
                Some(present) => for (&value, &inside) in values[band.clone()].iter().zip(&present[band]) {
                    found = Survey::of(value, inside != 0).join(found);
                },
            }
            found
        });
        Ok(found)
    })?;
    Ok(parts.into_iter().fold(Survey::EMPTY, Survey::join))
}
