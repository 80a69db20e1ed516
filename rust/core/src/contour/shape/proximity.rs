//! The contour network just past the threshold at which it holds together, made planar.
//!
//! A link is kept when no third vertex is nearer to both its ends (the relative neighbourhood
//! graph). Such links never cross, and they connect all that the whole network connects.
//!
//! There are at most a few thousand vertices, so memory here does not grow with the input.

use super::frame::{CELL, Vertex};
use crate::{Job, Result};

/// The network holds together when one piece has this share of the vertices. The rest is dust.
const HELD_SHARE: f64 = 0.95;
/// The squared threshold goes this far past that, to close the last gap and take in diagonals.
const SLACK: f64 = 2.1;

/// A link's squared length and its ends.
type Link = (i64, usize, usize);

pub struct Proximity {
    /// Each vertex's neighbours, counter-clockwise from the west.
    pub neighbors: Vec<Vec<usize>>,
    /// A vertex of the main piece.
    pub member: usize,
}

impl Proximity {
    pub fn new(vertices: &[Vertex], job: &Job) -> Result<Self> {
        let mut reach = (3 * CELL).pow(2);
        loop {
            let mut links = links_within(vertices, reach, job)?;
            let Some((gap, member)) = holding_link(&links, vertices.len()) else {
                reach *= 9;
                continue;
            };
            let threshold = (gap as f64 * SLACK) as i64;
            if threshold <= reach {
                links.retain(|link| link.0 <= threshold);
                return Ok(Self { neighbors: by_angle(&links, vertices), member });
            }
            reach = threshold;
        }
    }
}

fn gap(a: Vertex, b: Vertex) -> i64 {
    (a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2)
}

/// The links of squared length up to `reach`, shortest first.
fn links_within(vertices: &[Vertex], reach: i64, job: &Job) -> Result<Vec<Link>> {
    let width = reach.isqrt();
    let (mut links, mut near) = (Vec::new(), Vec::new());
    for (from, &here) in vertices.iter().enumerate() {
        if from % 256 == 255 {
            job.check()?;
        }
        let start = vertices.partition_point(|at| at[0] < here[0] - width);
        let window =
            (start..).zip(&vertices[start..]).take_while(|(_, at)| at[0] <= here[0] + width);
        near.clear();
        near.extend(window.map(|(to, &at)| (gap(here, at), to)).filter(|&(gap, _)| gap <= reach));

        // A nearer vertex within 45 degrees always rules a link out, which leaves few to test.
        let octant = |to: usize| {
            let [x, y] = [0, 1].map(|axis| vertices[to][axis] - here[axis]);
            4 * usize::from(x < 0) + 2 * usize::from(y < 0) + usize::from(x.abs() < y.abs())
        };
        let mut nearest = [i64::MAX; 8];
        for &(length, to) in near.iter().filter(|&&(_, to)| to > from) {
            nearest[octant(to)] = nearest[octant(to)].min(length);
        }
        for &(length, to) in near.iter().filter(|&&(_, to)| to > from) {
            let blocks = |&(first_leg, third): &(i64, usize)| {
                first_leg < length && gap(vertices[third], vertices[to]) < length
            };
            if length == nearest[octant(to)] && !near.iter().any(blocks) {
                links.push((length, from, to));
            }
        }
    }
    links.sort_unstable();
    Ok(links)
}

/// Adds links until the network holds together; returns the last one's squared length and an end.
fn holding_link(links: &[Link], count: usize) -> Option<(i64, usize)> {
    let mut parents: Vec<usize> = (0..count).collect();
    let mut sizes = vec![1_u32; count];
    links.iter().find_map(|&(length, from, to)| {
        let mut roots = [from, to].map(|mut vertex| {
            while parents[vertex] != vertex {
                vertex = parents[vertex];
            }
            vertex
        });
        roots.sort_unstable_by_key(|&root| sizes[root]);
        let [small, large] = roots;
        if small != large {
            parents[small] = large;
            sizes[large] += sizes[small];
        }
        (f64::from(sizes[large]) >= HELD_SHARE * count as f64).then_some((length, from))
    })
}

fn by_angle(links: &[Link], vertices: &[Vertex]) -> Vec<Vec<usize>> {
    let mut neighbors = vec![Vec::new(); vertices.len()];
    for &(_, from, to) in links {
        neighbors[from].push(to);
        neighbors[to].push(from);
    }
    for (around, here) in neighbors.iter_mut().zip(vertices) {
        let offset = |to: usize| [0, 1].map(|axis| vertices[to][axis] - here[axis]);
        around.sort_unstable_by(|&first, &second| {
            let ([x1, y1], [x2, y2]) = (offset(first), offset(second));
            let upper_half = |x: i64, y: i64| (y, -x) > (0, 0);
            upper_half(x1, y1).cmp(&upper_half(x2, y2)).then((y1 * x2).cmp(&(x1 * y2)))
        });
    }
    neighbors
}
