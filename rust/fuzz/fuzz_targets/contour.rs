//! No contour may panic or overflow, and the separate ways to each result must agree.

#![no_main]

use arbitrary::Arbitrary;
use sightwalk_core::contour::{
    Criterion, Network, Points, Rule, Signature, Threshold, Walk, shape,
};
use sightwalk_core::{Job, Result, simd};

#[derive(Arbitrary, Debug)]
struct Case {
    backend: u8,
    threshold: (u32, u32),
    memory: u8,
    bins: u8,
    rule: u8,
    contour: Contour,
}

/// Arbitrary numbers almost never tie, so small ones are also scaled up.
#[derive(Arbitrary, Debug)]
enum Contour {
    Integers(Vec<[i64; 2]>),
    Floats(Vec<[f64; 2]>),
    ScaledIntegers { shift: u8, origin: i64, bytes: Vec<[u8; 2]> },
    ScaledFloats { unit: f64, origin: f64, bytes: Vec<[u8; 2]> },
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let backends = simd::available();
    simd::choose(backends[case.backend as usize % backends.len()]).unwrap();
    // Refusals are fine.
    let _ = match &case.contour {
        Contour::Integers(points) => check(&case, Points::Integer(points)),
        Contour::Floats(points) => check(&case, Points::Float(points)),
        Contour::ScaledIntegers { shift, origin, bytes } => {
            let scale = |x: u8| (i64::from(x) << (shift % 57)).wrapping_add(*origin);
            check(&case, Points::Integer(&Vec::from_iter(bytes.iter().map(|at| at.map(scale)))))
        }
        Contour::ScaledFloats { unit, origin, bytes } => {
            let scale = |x: u8| f64::from(x) * unit + origin;
            check(&case, Points::Float(&Vec::from_iter(bytes.iter().map(|at| at.map(scale)))))
        }
    };
});

fn check(case: &Case, points: Points) -> Result<()> {
    let job = &Job::serial();
    // It is much slower than the rest, so only some cases try it.
    if case.rule == u8::MAX
        && case.bins % 4 == 0
        && let Ok(features) = shape::describe_each(&[points], job)
    {
        assert!(features.iter().all(|feature| feature.is_finite()));
    }
    let threshold = Threshold::new(case.threshold.0, case.threshold.1)?;
    let network = Network::new(points, job)?;
    let count = network.vertex_count();

    let degrees = network.degrees(&[threshold], job)?;
    let (offsets, columns) = network.adjacency(threshold, job)?;
    let row = |vertex: usize| &columns[offsets[vertex] as usize..offsets[vertex + 1] as usize];
    let linked = |from: usize, to: usize| row(from).binary_search(&(to as i32)).is_ok();
    for vertex in 0..count {
        assert!(row(vertex).is_sorted_by(|a, b| a < b) && !linked(vertex, vertex));
        assert!(row(vertex).first().is_none_or(|&other| linked(other as usize, vertex)));
    }

    let (memory, bins, rule) = (case.memory as usize % 6, case.bins as usize % 35, case.rule % 4);
    let criterion = if rule < 2 { Criterion::Degree } else { Criterion::Weight };
    let walk = Walk { threshold, memory, rule: Rule { criterion, greatest: rule % 2 == 1 } };
    let outcomes = network.walks(walk, job)?;
    let (path, outcome) = network.trajectory(walk, count / 2, job)?;
    assert_eq!(outcome, outcomes[count / 2]);
    assert!(path.windows(2).all(|step| linked(step[0] as usize, step[1] as usize)));
    if let (Criterion::Degree, 1, &[from, to, ..]) = (criterion, memory, &path[..]) {
        let offered = row(from as usize).iter().map(|&other| degrees[other as usize]);
        let best = if walk.rule.greatest { offered.max() } else { offered.min() };
        assert_eq!(best, Some(degrees[to as usize]));
    }

    let shares = Signature::new(&[threshold], memory, bins)?.of(points, job)?;
    for (bin, &share) in shares[(memory * 4 + rule as usize) * bins..][..bins].iter().enumerate() {
        let walks =
            outcomes.iter().filter(|end| end.period > 0 && end.length() == memory + 1 + bin);
        assert_eq!(share, walks.count() as f64 / count as f64);
    }
    Ok(())
}
