//! No image may panic or overflow, and each result must be that of a naive loop on exact numbers.

#![no_main]

use arbitrary::Arbitrary;
use ethnum::I256;
use ndarray::ArrayView3;
use num_traits::Float;
use sightwalk_core::visibility::{self, Criterion, Direction, Image, Pixels};
use sightwalk_core::{Job, Result, simd, texture};

#[derive(Arbitrary, Debug)]
struct Case<'a> {
    backend: u8,
    natural: bool,
    measure: u8,
    width: u8,
    /// Bytes with this value are outside the mask.
    hole: Option<u8>,
    scale: Scale,
    bytes: &'a [u8],
}

/// Arbitrary numbers almost never tie, so pixels are made from bytes. A byte's two low bits nudge
/// a float by so many steps of its last place.
#[derive(Arbitrary, Debug)]
enum Scale {
    Bytes,
    Integers { gain: u16, shift: u8, origin: i64 },
    Singles { gain: f32, origin: f32, nudge: u8 },
    Doubles { gain: f64, origin: f64, nudge: u8 },
}

/// The bottom and top of each node's margin, all scaled by one factor to be whole.
type Heights = Vec<Option<(I256, I256)>>;

libfuzzer_sys::fuzz_target!(|case: Case| {
    let backends = simd::available();
    simd::choose(backends[case.backend as usize % backends.len()]).unwrap();
    let width = 1 + case.width as usize;
    let shape = (case.bytes.len() / width, width, 1);
    let bytes = &case.bytes[..shape.0 * width];
    let inside = Vec::from_iter(bytes.iter().map(|&byte| u8::from(Some(byte) != case.hole)));
    let mask = case.hole.map(|_| ArrayView3::from_shape(shape, &inside).unwrap());
    macro_rules! check {
        ($variant:ident, $pixel:expr, $heights:expr) => {{
            let values = Vec::from_iter(bytes.iter().copied().map($pixel));
            let nodes = values.iter().zip(&inside).map(|(&x, &inside)| (inside != 0).then_some(x));
            let pixels = Pixels::$variant(ArrayView3::from_shape(shape, &values).unwrap());
            if let Ok(image) = Image::new(pixels, mask) {
                check(&case, &image, $heights(nodes.collect(), case.natural)).unwrap();
            }
        }};
    }
    macro_rules! nudged {
        ($float:ty, $gain:ident, $origin:ident, $nudge:ident) => {
            |byte| {
                let bits = (<$float>::from(byte >> 2) * $gain + $origin).to_bits();
                <$float>::from_bits(bits.wrapping_add((u16::from(byte & 3) * $nudge as u16).into()))
            }
        };
    }
    match case.scale {
        Scale::Bytes => check!(U8, |byte| byte, whole),
        Scale::Integers { gain, shift, origin } => {
            let pixel = |byte| (i64::from(byte) * i64::from(gain)) << (shift % 48);
            check!(I64, |byte| pixel(byte).wrapping_add(origin), whole)
        }
        Scale::Singles { gain, origin, nudge } => {
            check!(F32, nudged!(f32, gain, origin, nudge), fractions::<f32, 23, 24>)
        }
        Scale::Doubles { gain, origin, nudge } => {
            check!(F64, nudged!(f64, gain, origin, nudge), fractions::<f64, 46, 53>)
        }
    }
});

fn whole<T: Into<I256>>(nodes: Vec<Option<T>>, _natural: bool) -> Option<Heights> {
    Some(nodes.into_iter().map(|node| node.map(|x| x.into()).map(|x| (x, x))).collect())
}

/// `None` if the magnitudes lie too far apart for 256 bits.
fn fractions<T: Float, const MARGIN_BITS: u32, const WHOLE_BITS: i32>(
    mut nodes: Vec<Option<T>>,
    natural: bool,
) -> Option<Heights> {
    nodes.iter_mut().for_each(|node| *node = node.filter(|x| !x.is_nan()));
    let values = || nodes.iter().flatten().filter(|x| !x.is_zero());
    let exponents = || values().map(|x| x.integer_decode().1);
    let (least, most) = (exponents().min().unwrap_or(0), exponents().max().unwrap_or(0));
    let is_whole = |x: &T| x.fract().is_zero() && x.abs() < T::from(2).unwrap().powi(WHOLE_BITS);
    let has_margin = natural && !values().all(is_whole);
    let height = |x: T| {
        let (mantissa, exponent, sign) = x.integer_decode();
        let size =
            if x.is_zero() { I256::ZERO } else { I256::from(mantissa) << (exponent - least) };
        let (value, margin) = ((size << MARGIN_BITS) * sign as i128, size * has_margin as i128);
        (value - margin, value + margin)
    };
    (most - least <= 140).then(|| nodes.iter().map(|node| node.map(height)).collect())
}

/// Each pixel's neighbours, in rising order.
fn naive_graph(heights: &Heights, width: usize, natural: bool) -> Vec<Vec<usize>> {
    let mut graph = vec![Vec::new(); heights.len()];
    for (pixel, direction) in (0..heights.len()).flat_map(|at| Direction::ALL.map(|d| (at, d))) {
        let Some((start, _)) = heights[pixel] else { continue };
        // The rise to the top of what hides the most, and its distance.
        let mut horizon = None;
        for steps in 1.. {
            let Some(other) = along(pixel, direction, steps, width) else { break };
            let Some(&Some((bottom, top))) = heights.get(other) else { break };
            let clears = |height: I256| match horizon {
                None => true,
                Some((rise, run)) if natural => (height - start) * run > rise * steps as i128,
                Some((rise, _)) => height - start > rise && rise < 0,
            };
            if clears(bottom) {
                graph[pixel].push(other);
                graph[other].push(pixel);
            }
            if clears(top) {
                horizon = Some((top - start, steps as i128));
            }
        }
    }
    graph.iter_mut().for_each(|neighbors| neighbors.sort());
    graph
}

fn along(pixel: usize, direction: Direction, steps: isize, width: usize) -> Option<usize> {
    let (down, right) = direction.step();
    let column = (pixel % width).checked_add_signed(steps * right).filter(|&x| x < width)?;
    Some((pixel / width + (steps * down) as usize) * width + column)
}

fn check(case: &Case, image: &Image, heights: Option<Heights>) -> Result<()> {
    let job = &Job::serial();
    let criterion = if case.natural { Criterion::Natural } else { Criterion::Horizontal };
    // Infinity is refused.
    let Ok(plane) = &image.plane(0, job) else { return Ok(()) };
    let (pixels, width) = (plane.pixels(), plane.width);
    let listed = visibility::adjacency(plane, criterion, job)?;
    let row = |pixel| Vec::from_iter(listed.row(pixel).iter().map(|&other| other as usize));
    let graph = Vec::from_iter((0..pixels).map(row));
    if let Some(heights) = heights {
        assert_eq!(graph, naive_graph(&heights, width, case.natural));
    }
    let linked = |from: usize, to: usize| graph[from].binary_search(&to).is_ok();
    let assert_map = |map: Vec<f64>, ratio: &dyn Fn(&[usize]) -> (usize, usize)| {
        let ratios = graph.iter().map(|seen| ratio(seen));
        assert_eq!(map, Vec::from_iter(ratios.map(|(a, b)| a as f64 / b.max(1) as f64)));
    };
    let mut map = vec![0.0; pixels];
    match case.measure % 6 {
        0 => {
            visibility::neighbor_degree_map(plane, criterion, &mut map, job)?;
            assert_map(map, &|seen| (seen.iter().map(|&at| graph[at].len()).sum(), seen.len()));
        }
        1 => {
            visibility::clustering_map(plane, criterion, &mut map, job)?;
            assert_map(map, &|seen| {
                let closed = |&from: &usize| seen.iter().filter(|&&to| linked(from, to)).count();
                (seen.iter().map(closed).sum(), seen.len() * seen.len().saturating_sub(1))
            });
        }
        2 if plane.height.min(width) >= 3 => {
            let (codes, whole) = visibility::patch_codes(image, criterion, job)?;
            for (index, &code) in codes.iter().enumerate() {
                let at =
                    |cell: usize| index + index / (width - 2) * 2 + cell / 3 * width + cell % 3;
                let is_whole = (0..9).all(|cell| plane.is_node(at(cell)));
                let ends = [(0, 2), (3, 5), (6, 8), (0, 6), (1, 7), (2, 8), (0, 8), (2, 6)];
                let bits = ends.map(|(from, to)| is_whole && linked(at(from), at(to)));
                assert_eq!(code, bits.iter().fold(0, |code, &bit| code << 1 | u8::from(bit)));
                assert_eq!(is_whole, whole.as_ref().is_none_or(|whole| whole[index] != 0));
            }
            visibility::patch_profile(plane, criterion, 1 + width % 3, &mut [0.0; 256], job)?;
        }
        3 => {
            let mut shares = [[0.0; 8]; 4];
            visibility::motif_profile(plane, criterion, shares.as_flattened_mut(), job)?;
            for (direction, shares) in Direction::ALL.into_iter().zip(shares) {
                let mut counts = [0_u32; 8];
                for pixel in 0..pixels {
                    let line = (0..4).filter_map(|steps| along(pixel, direction, steps, width));
                    let line = Vec::from_iter(line.filter(|&at| at < pixels && plane.is_node(at)));
                    if let [a, b, c, d] = line[..] {
                        let bits = [linked(a, c), linked(a, d), linked(b, d)].map(usize::from);
                        counts[bits[0] << 2 | bits[1] << 1 | bits[2]] += 1;
                    }
                }
                let total = counts.iter().sum::<u32>().max(1);
                assert_eq!(shares, counts.map(|count| f64::from(count) / f64::from(total)));
            }
        }
        4 => {
            let order = 3 + case.measure as usize / 16;
            if let Ok(found) = visibility::patch_counts(plane, criterion, order, job) {
                let corners = (0..=pixels - order * width + width - order)
                    .filter(|corner| corner % width + order <= width);
                let is_whole = |corner: &usize| {
                    (0..order * order)
                        .all(|at| plane.is_node(corner + at / order * width + at % order))
                };
                assert_eq!(
                    found.counts.iter().sum::<i64>(),
                    corners.filter(is_whole).count() as i64
                );
            }
        }
        5 if case.measure > 200 => {
            let descriptor = texture::Descriptor::new(vec![1, 4], case.natural, 1)?;
            let features = descriptor.describe(std::slice::from_ref(image), job)?;
            assert!(features.iter().all(|feature| feature.is_finite()));
        }
        _ => {}
    }
    Ok(())
}
