//! Triangles whose sides lie in three directions.
//!
//! They are right and isosceles, so each has one of eight shapes and a size. Small ones are many:
//! they are read from a bit mask of each pixel's short links, a vector of pixels at a time. Large
//! ones are few: long links are bucketed by length, as many lengths at once as memory allows.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::shared::Shared;
use crate::visibility::lines::Strip;
use crate::visibility::plane::bands_mut;
use crate::visibility::scan::{Link, for_each_strip};
use crate::visibility::{Criterion, Direction, Plane};
use crate::{Job, Result, memory, vectorized};

/// The sides of triangles of size 1: a direction and a number of steps.
const SIDES: [(Direction, usize); 6] = [
    (Direction::Row, 1),
    (Direction::Column, 1),
    (Direction::Diagonal, 1),
    (Direction::Antidiagonal, 1),
    (Direction::Row, 2),
    (Direction::Column, 2),
];

/// Going back from a triangle's last pixel along the first side, then along the second, is the
/// same as going back along the third.
const SHAPES: [[usize; 3]; 8] =
    [[0, 3, 1], [0, 1, 2], [4, 3, 2], [1, 0, 2], [3, 0, 1], [3, 4, 2], [2, 3, 5], [3, 2, 5]];

/// The largest size whose sides all fit a mask.
const SMALL: usize = u16::BITS as usize / 2;

/// Long links held at once: so many a pixel, and so many at least.
const HELD_A_PIXEL: usize = 12;
const LEAST_HELD: usize = 1 << 26;

/// What the first pass over the links leaves for counting these triangles.
pub struct Corners<'a> {
    plane: &'a Plane<'a>,
    /// No triangle is this large.
    sizes: usize,
    /// By direction, bit `d - 1` says that a pixel sees the one `d` steps back.
    /// Each has `padding` zeros at both ends.
    short: [Vec<u16>; 4],
    padding: usize,
    /// The number of links that are each side of a large triangle, by size.
    long: Vec<[AtomicUsize; 6]>,
}

impl<'a> Corners<'a> {
    pub fn new(plane: &'a Plane<'a>) -> Result<Self> {
        let sizes = plane.height.min(plane.width);
        let padding = 2 * SMALL.min(sizes - 1) * (plane.width + 1);
        let masks = || memory::zeroed(plane.pixels() + 2 * padding);
        let long = memory::collect((0..sizes).map(|_| Default::default()))?;
        Ok(Self { plane, sizes, short: [masks()?, masks()?, masks()?, masks()?], padding, long })
    }

    /// A function that must be given all the links in one direction.
    pub fn recorder(
        &mut self,
        direction: Direction,
        job: &Job,
    ) -> impl Fn(&Strip, &[Link]) -> Result<()> + Sync {
        let masks = u16::share(&mut self.short[direction as usize][self.padding..]);
        let (long, sizes) = (&self.long, self.sizes);
        move |strip, links| {
            let pixel = strip.pixel_of_slot();
            let mut counts = memory::zeroed::<usize>(strip.length)?;
            job.for_each(links, |link| {
                let distance = link.distance(strip);
                let bit = (1_u32 << (distance - 1).min(16)) as u16;
                u16::update(&masks[pixel(link.later)], |mask| mask | bit);
                counts[distance] += 1;
            })?;
            for (side, steps) in sides_along(direction) {
                for (size, &count) in
                    counts.iter().step_by(steps).enumerate().take(sizes).skip(SMALL + 1)
                {
                    if count > 0 {
                        long[size][side].fetch_add(count, Relaxed);
                    }
                }
            }
            Ok(())
        }
    }

    /// Adds each pixel's triangles.
    pub fn count(self, criterion: Criterion, triangles: &mut [u64], job: &Job) -> Result<()> {
        job.map(bands_mut(triangles), |(band, triangles)| self.count_small(band.start, triangles))?;
        let Self { plane, sizes, short, long, .. } = self;
        drop(short);
        let counts =
            memory::collect(long.into_iter().map(|counts| counts.map(AtomicUsize::into_inner)))?;
        let most_held = LEAST_HELD.max(HELD_A_PIXEL * plane.pixels());
        let mut start = SMALL + 1;
        while start < sizes {
            let (mut end, mut held) = (start, 0);
            while end < sizes && held < most_held {
                held += counts[end].iter().sum::<usize>();
                end += 1;
            }
            if held > 0 {
                let buckets =
                    Buckets::fill(plane, criterion, start..end, &counts[start..end], job)?;
                buckets.count_large(plane, u64::share(triangles), job)?;
            }
            start = end;
        }
        Ok(())
    }

    fn count_small(&self, first_pixel: usize, triangles: &mut [u64]) -> Result<()> {
        let mut counts = memory::zeroed::<u16>(triangles.len())?;
        for size in 1..self.sizes.min(SMALL + 1) {
            for [first, second, third] in SHAPES {
                let [to_middle, to_start] = [first, third].map(|side| span(side, size, self.plane));
                for last in [0, to_middle, to_start].map(|ahead| self.padding + first_pixel + ahead)
                {
                    let side = |side: usize, pixel: usize| {
                        let (direction, steps) = SIDES[side];
                        (
                            &self.short[direction as usize][pixel..][..counts.len()],
                            1 << (steps * size - 1),
                        )
                    };
                    let (a, b, c) =
                        (side(first, last), side(second, last - to_middle), side(third, last));
                    vectorized!(_ => for (((count, x), y), z) in counts.iter_mut().zip(a.0).zip(b.0).zip(c.0) {
                        *count += u16::from((x & a.1 != 0) & (y & b.1 != 0) & (z & c.1 != 0));
                    });
                }
            }
        }
        triangles.iter_mut().zip(counts).for_each(|(total, count)| *total += u64::from(count));
        Ok(())
    }
}

fn sides_along(direction: Direction) -> impl Iterator<Item = (usize, usize)> {
    (0..SIDES.len())
        .filter(move |&side| SIDES[side].0 == direction)
        .map(|side| (side, SIDES[side].1))
}

/// The difference between the pixel numbers of a side's ends.
fn span(side: usize, size: usize, plane: &Plane) -> usize {
    let (direction, steps) = SIDES[side];
    direction.stride(plane.width) * steps * size
}

/// The later pixel of each link, by size and then by side.
struct Buckets {
    sizes: Range<usize>,
    starts: Vec<usize>,
    pixels: Vec<u32>,
}

impl Buckets {
    fn fill(
        plane: &Plane,
        criterion: Criterion,
        sizes: Range<usize>,
        counts: &[[usize; 6]],
        job: &Job,
    ) -> Result<Self> {
        let mut starts = memory::zeroed::<usize>(counts.len() * SIDES.len() + 1)?;
        for (bucket, count) in counts.as_flattened().iter().enumerate() {
            starts[bucket + 1] = starts[bucket] + count;
        }
        let mut pixels = memory::zeroed(starts[starts.len() - 1])?;
        let cells = u32::share(&mut pixels);
        let cursors = memory::collect(starts.iter().map(|&start| AtomicUsize::new(start)))?;
        for direction in Direction::ALL {
            let distances = sizes.start..sizes.end * sides_along(direction).count();
            for_each_strip(plane, criterion, direction, distances, job, &|strip, links| {
                let pixel = strip.pixel_of_slot();
                let mut counts = memory::zeroed::<usize>(strip.length)?;
                job.for_each(links, |link| counts[link.distance(strip)] += 1)?;
                for (side, steps) in sides_along(direction) {
                    // Where the strip's next link of each length goes, if it is wanted.
                    let mut places = memory::filled(strip.length, usize::MAX / 2)?;
                    for size in sizes.start..sizes.end.min(strip.length.div_ceil(steps)) {
                        let cursor = &cursors[(size - sizes.start) * SIDES.len() + side];
                        if counts[size * steps] > 0 {
                            places[size * steps] = cursor.fetch_add(counts[size * steps], Relaxed);
                        }
                    }
                    job.for_each(links, |link| {
                        let place = &mut places[link.distance(strip)];
                        if let Some(cell) = cells.get(*place) {
                            cell.store(pixel(link.later) as u32, Relaxed);
                            *place += 1;
                        }
                    })?;
                }
                Ok(())
            })?;
        }
        Ok(Self { sizes, starts, pixels })
    }

    fn bucket(&self, size: usize, side: usize) -> impl Iterator<Item = usize> {
        let bucket = (size - self.sizes.start) * SIDES.len() + side;
        self.pixels[self.starts[bucket]..self.starts[bucket + 1]]
            .iter()
            .map(|&pixel| pixel as usize)
    }

    fn count_large(&self, plane: &Plane, triangles: &[AtomicU64], job: &Job) -> Result<()> {
        let next_size = AtomicUsize::new(self.sizes.start);
        job.map(0..job.threads(), |_| {
            // Bit `side` says that the pixel ends such a side, of the size in hand.
            let mut ends = memory::zeroed::<u8>(plane.pixels())?;
            loop {
                let size = next_size.fetch_add(1, Relaxed);
                if size >= self.sizes.end {
                    return Ok(());
                }
                for side in 0..SIDES.len() {
                    job.check()?;
                    self.bucket(size, side).for_each(|pixel| ends[pixel] |= 1 << side);
                }
                for [first, second, third] in SHAPES {
                    job.check()?;
                    let [to_middle, to_start] = [first, third].map(|side| span(side, size, plane));
                    for last in self.bucket(size, first) {
                        if (ends[last] >> third) & (ends[last - to_middle] >> second) & 1 != 0 {
                            for pixel in [last, last - to_middle, last - to_start] {
                                triangles[pixel].fetch_add(1, Relaxed);
                            }
                        }
                    }
                }
                (0..SIDES.len())
                    .for_each(|side| self.bucket(size, side).for_each(|pixel| ends[pixel] = 0));
            }
        })?;
        Ok(())
    }
}
