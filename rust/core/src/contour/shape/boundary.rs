//! Puts the vertices in order, by a walk that keeps the outside of the network on its right.
//!
//! On a chain of pixels this is boundary tracing. It also follows thick lines, scattered points
//! and dashes, and passes by whatever is drawn inside.

use num_complex::Complex64 as Point;

use super::frame::Vertex;
use super::proximity::Proximity;
use super::{centroid, direction, length, magnitude, sides};
use crate::{Job, Result};

/// A walk went along both sides of an open line if the band that it encloses is narrower than
/// this share of its radius, and is not hollow as a worm's outline is.
const BAND_SHARE: f64 = 0.1;
/// What a line that is not hollow may enclose: a width in steps, and square steps for each mesh.
const LINE_WIDTH: f64 = 1.5;
const MESH_AREA: f64 = 12.0;
/// The heading at an open end is taken over this share of the line.
const HEADING_SHARE: f64 = 0.04;
const BRIDGE_SIDES: u32 = 16;

pub struct Boundary {
    /// A closed path, counter-clockwise.
    pub path: Vec<Point>,
    /// The median length of the walk's steps.
    pub step: f64,
}

impl Boundary {
    pub fn new(vertices: &[Vertex], job: &Job) -> Result<Self> {
        let Proximity { neighbors, member } = Proximity::new(vertices, job)?;
        let place = |vertex: usize| Point::new(vertices[vertex][0] as _, vertices[vertex][1] as _);
        let reached = hops(&neighbors, member);
        let piece: Vec<usize> = (0..vertices.len()).filter(|&at| reached[at].is_some()).collect();
        let westmost = piece[0];
        let mut path: Vec<Point> = outer_walk(&neighbors, westmost).map(place).collect();

        let mut steps: Vec<f64> = sides(&path).map(|(from, to)| magnitude(to - from)).collect();
        let step = *steps.select_nth_unstable_by(path.len() / 2, f64::total_cmp).1;
        let centre = centroid(&path);
        let radius = path.iter().map(|point| magnitude(point - centre)).fold(0.0, f64::max);
        let links = piece.iter().map(|&vertex| neighbors[vertex].len()).sum::<usize>() / 2;
        let meshes = (links + 1 - piece.len()) as f64;
        let span = length(&path) / 2.0;
        let solid = LINE_WIDTH * step * span + MESH_AREA * step * step * meshes;
        if area(&path) < solid.min(BAND_SHARE * radius * span) {
            let one_end = farthest(&neighbors, westmost);
            let line = outer_side(&path, [one_end, farthest(&neighbors, one_end)].map(place));
            if area(&line) > 2.0 * area(&path) {
                path = bridged(line);
            }
        }
        Ok(Self { path, step })
    }
}

/// At each vertex, leaves by the link that comes next counter-clockwise after the one it came by.
fn outer_walk(neighbors: &[Vec<usize>], westmost: usize) -> impl Iterator<Item = usize> {
    let first = (westmost, neighbors[westmost][0]);
    let following = move |&(from, to): &(usize, usize)| {
        let around = &neighbors[to];
        let back = around.iter().position(|&vertex| vertex == from)?;
        Some((to, around[(back + 1) % around.len()])).filter(|&link| link != first)
    };
    std::iter::successors(Some(first), following).map(|(from, _)| from)
}

/// The fewest links from `start` to each vertex that it can reach.
fn hops(neighbors: &[Vec<usize>], start: usize) -> Vec<Option<u32>> {
    let mut hops = vec![None; neighbors.len()];
    hops[start] = Some(0);
    let mut queue = std::collections::VecDeque::from([(start, 0)]);
    while let Some((vertex, taken)) = queue.pop_front() {
        for &next in &neighbors[vertex] {
            if hops[next].is_none() {
                hops[next] = Some(taken + 1);
                queue.push_back((next, taken + 1));
            }
        }
    }
    hops
}

fn farthest(neighbors: &[Vec<usize>], start: usize) -> usize {
    hops(neighbors, start).into_iter().zip(0..).max().map_or(start, |(_, vertex)| vertex)
}

/// Exact, since the coordinates are whole and small.
fn area(path: &[Point]) -> f64 {
    sides(path).map(|(from, to)| (from.conj() * to).im).sum::<f64>() / 2.0
}

/// Of the walk's two ways between the ends of a line, the one that encloses more.
fn outer_side(walk: &[Point], ends: [Point; 2]) -> Vec<Point> {
    let [first, second] = ends.map(|end| {
        (0..walk.len()).min_by_key(|&index| (walk[index] - end).norm_sqr() as i64).unwrap_or(0)
    });
    let (first, second) = (first.min(second), first.max(second));
    let (there, back) =
        (walk[first..=second].to_vec(), [&walk[second..], &walk[..=first]].concat());
    if area(&there) > area(&back) { there } else { back }
}

/// Closes a line with the cubic Bézier curve that carries on the heading of each end.
fn bridged(mut line: Vec<Point>) -> Vec<Point> {
    let last = line.len() - 1;
    let span = ((line.len() as f64 * HEADING_SHARE) as usize).max(1);
    let (from, to) = (line[last], line[0]);
    let pull = magnitude(to - from) / 3.0;
    let leaving = from + direction(from - line[last - span], 1.0) * pull;
    let arriving = to + direction(to - line[span], 1.0) * pull;
    line.extend((1..BRIDGE_SIDES).map(|index| {
        let done = f64::from(index) / f64::from(BRIDGE_SIDES);
        let left = 1.0 - done;
        (from * left + leaving * 3.0 * done) * left * left
            + (arriving * 3.0 * left + to * done) * done * done
    }));
    line
}
