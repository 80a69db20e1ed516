//! The four directions of sight, and strips of neighbouring lines.

use std::ops::Range;

use crate::memory;

/// A direction of lines. Along each, pixel numbers rise.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Direction {
    Row,
    Column,
    Diagonal,
    Antidiagonal,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Row, Self::Column, Self::Diagonal, Self::Antidiagonal];

    /// One step along a line, as (rows, columns).
    pub const fn step(self) -> (isize, isize) {
        match self {
            Self::Row => (0, 1),
            Self::Column => (1, 0),
            Self::Diagonal => (1, 1),
            Self::Antidiagonal => (1, -1),
        }
    }

    /// One step along a line, in pixel numbers.
    pub fn stride(self, width: usize) -> usize {
        let (rows, columns) = self.step();
        (rows as usize * width).wrapping_add_signed(columns)
    }

    /// The number of lines in an image, and the length of the longest.
    pub fn extent(self, height: usize, width: usize) -> (usize, usize) {
        match self {
            Self::Row => (height, width),
            Self::Column => (width, height),
            _ => (height + width - 1, height.min(width)),
        }
    }
}

/// Neighbouring lines, one a lane. A *slot* is `position * lanes + lane`.
///
/// Except on rows, the pixels at one position are neighbours in one image row. The corners of a
/// diagonal strip, and the last strip's spare lanes, lie outside the image.
#[derive(Clone, Copy)]
pub struct Strip {
    pub direction: Direction,
    /// A power of two.
    pub lanes: usize,
    /// The number of positions.
    pub length: usize,
    /// Row and column of slot 0.
    origin: (isize, isize),
    height: usize,
    width: usize,
}

impl Strip {
    pub fn new(
        direction: Direction,
        first_line: usize,
        lanes: usize,
        (height, width): (usize, usize),
    ) -> Self {
        let (line, spread) = (first_line as isize, lanes as isize);
        let (rows, columns) = (height as isize, width as isize);
        let (origin, length) = match direction {
            Direction::Row => ((line, 0), columns),
            Direction::Column => ((0, line), rows),
            Direction::Diagonal => {
                let column_at_top = line - (rows - 1);
                let top = (1 - spread - column_at_top).max(0);
                ((top, column_at_top + top), rows.min(columns - column_at_top) - top)
            }
            Direction::Antidiagonal => {
                let top = (line - (columns - 1)).max(0);
                ((top, line - top), rows.min(line + spread) - top)
            }
        };
        Self { direction, lanes, length: length as usize, origin, height, width }
    }

    pub fn slots(&self) -> usize {
        self.length * self.lanes
    }

    /// Row and column, which may lie outside the image.
    #[inline(always)]
    fn place(&self, position: usize, lane: usize) -> (isize, isize) {
        let (position, lane) = (position as isize, lane as isize);
        let (row, column) = self.origin;
        match self.direction {
            Direction::Row => (row + lane, column + position),
            slanted => (row + position, column + position * slanted.step().1 + lane),
        }
    }

    /// The positions at which a lane is inside the image.
    pub fn positions(&self, lane: usize) -> Range<usize> {
        let (row, column) = self.place(0, lane);
        let (length, columns) = (self.length as isize, self.width as isize);
        let (start, end) = match self.direction {
            Direction::Row => (0, if row < self.height as isize { length } else { 0 }),
            Direction::Column => (0, if column < columns { length } else { 0 }),
            Direction::Diagonal => (-column, columns - column),
            Direction::Antidiagonal => (column - columns + 1, column + 1),
        };
        start.clamp(0, length) as usize..end.clamp(0, length) as usize
    }

    /// A function from the slots inside the image to their pixel numbers.
    #[inline(always)]
    pub fn pixel_of_slot(&self) -> impl Fn(u32) -> usize + Copy + use<> {
        let origin = (self.origin.0 * self.width as isize + self.origin.1) as usize;
        let along = self.direction.stride(self.width);
        let across = if self.direction == Direction::Row { self.width } else { 1 };
        let (shift, last_lane) = (self.lanes.ilog2(), self.lanes - 1);
        move |slot| {
            let slot = slot as usize;
            origin.wrapping_add((slot >> shift) * along + (slot & last_lane) * across)
        }
    }

    /// Calls `visit` with each slot inside the image and its entry in `map`, along the map's rows.
    #[inline(always)]
    pub fn for_each_slot<T>(&self, map: &[T], mut visit: impl FnMut(usize, &T)) {
        let step = if self.direction == Direction::Row { self.lanes } else { 1 };
        for index in 0..self.runs() {
            let (first, inside) = self.run(index);
            memory::prefetch(map.as_ptr().wrapping_offset(first + self.lookahead()), self.lanes);
            let lane = self.lane_of_run(index);
            let first_slot = (index - lane) * self.lanes + lane;
            for offset in inside {
                visit(
                    first_slot + offset * step,
                    &map[first.wrapping_add_unsigned(offset) as usize],
                );
            }
        }
    }

    #[inline(always)]
    fn lane_of_run(&self, index: usize) -> usize {
        if self.direction == Direction::Row { index & (self.lanes - 1) } else { 0 }
    }

    /// How many pixels on lies a run that is far enough ahead to prefetch.
    /// The hardware does not foresee steps of a whole image row.
    #[inline(always)]
    pub fn lookahead(&self) -> isize {
        match self.direction {
            Direction::Row => self.lanes as isize,
            slanted => 24 * slanted.stride(self.width) as isize,
        }
    }

    /// The number of runs: one a position, or on rows whole square tiles of them.
    pub fn runs(&self) -> usize {
        match self.direction {
            Direction::Row => self.length.next_multiple_of(self.lanes),
            _ => self.length,
        }
    }

    /// `lanes` consecutive pixels of an image row: the first one's number, and which are inside.
    ///
    /// Run `index` is the strip's position `index`; on rows, once each tile has been transposed.
    #[inline(always)]
    pub fn run(&self, index: usize) -> (isize, Range<usize>) {
        let lane = self.lane_of_run(index);
        let (row, column) = self.place(index - lane, lane);
        let columns = if row < self.height as isize { self.width as isize } else { 0 };
        let clip = |lane: isize| lane.clamp(0, self.lanes as isize) as usize;
        (row * self.width as isize + column, clip(-column)..clip(columns - column))
    }
}
