//! Triangles whose three pixels lie on one line, counted in time linear in the links.
//!
//! Take a pixel `middle` and a later one `last` that it sees. If `last` sees anything beyond
//! `middle`, it also sees all that `middle` sees beyond that, because two lines of sight that cross
//! imply a third over both. So the pixels that close a triangle with the pair are the far end of
//! `middle`'s list, and that end only grows as `last` moves on.

use crate::visibility::scan::Link;
use crate::{Job, Result, memory};

/// What a slot sees behind it is `seen[start..end]`, nearest first.
#[derive(Clone, Copy, Default)]
struct View {
    start: usize,
    end: usize,
    /// The start of the far end.
    far: usize,
    /// The later slots that see this one and have yet to be visited.
    waiting: u64,
}

/// The triangles at each slot of a strip.
pub fn triangles(slots: usize, links: &[Link], job: &Job) -> Result<Vec<u64>> {
    let mut views = memory::filled(slots, View::default())?;
    job.for_each(links, |link| {
        views[link.later as usize].far += 1;
        views[link.earlier as usize].waiting += 1;
    })?;
    let mut next = 0;
    for view in &mut views {
        (view.start, view.end) = (next, next);
        next += view.far;
        view.far = next;
    }
    let mut seen = memory::zeroed::<u32>(links.len())?;
    job.for_each(links, |link| {
        let view = &mut views[link.later as usize];
        seen[view.end] = link.earlier;
        view.end += 1;
    })?;

    let mut triangles = memory::zeroed::<u64>(slots)?;
    for last in 0..slots {
        let View { start, end, .. } = views[last];
        if start >> 16 != end >> 16 {
            job.check()?;
        }
        for index in start..end {
            let middle = seen[index] as usize;
            let view = &mut views[middle];
            if index + 1 < end {
                while view.far > view.start && seen[view.far - 1] <= seen[index + 1] {
                    view.far -= 1;
                    triangles[seen[view.far] as usize] += view.waiting;
                }
                let closed = (view.end - view.far) as u64;
                triangles[middle] += closed;
                triangles[last] += closed;
            }
            view.waiting -= 1;
        }
    }
    Ok(triangles)
}
