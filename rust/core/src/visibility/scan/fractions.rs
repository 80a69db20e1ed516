//! The natural criterion on vectors of fractions, which have margins.
//!
//! As for whole numbers, a viewer's horizon is the steepest slope that it has met: from the bottom
//! of its own margin to the top of another's. Slopes are computed to a small relative error. A
//! comparison closer than that puts its lane in doubt, and the line is then redone exactly.
//! Margins push ties well clear of that error, so this is rare.

use fearless_simd::prelude::*;

use super::natural::{steepest, veil};
use super::sweep::Sight;

/// Magnitudes at which slopes neither underflow nor overflow. Others put their lane in doubt.
const TAME: std::ops::Range<f64> = 1e-250..1e250;

/// The relative error of a comparison of slopes: nine roundings of half an epsilon, and one spare.
const ERROR: f64 = 5.0 * f64::EPSILON;

#[derive(Clone, Copy)]
pub struct Fractions {
    pub margin: f64,
}

#[derive(Clone, Copy)]
pub struct Viewer<S: Simd> {
    height: S::f64s,
    margin: S::f64s,
    /// The absolute error of a slope in which margins cancel the rise.
    noise: S::f64s,
    horizon: S::f64s,
    /// The steepest slope to the bottom of a margin, from which the viewer's bound comes.
    reach: S::f64s,
    doubt: S::mask64s,
}

impl Fractions {
    /// The rise to the bottom of a target's margin, and the whole depth of that margin.
    #[inline(always)]
    fn rise<S: Simd>(self, viewer: &Viewer<S>, target: S::f64s) -> (S::f64s, S::f64s) {
        // Finite even for a hole, so that no sum is NaN.
        let margin = target.abs().min(f64::MAX) * self.margin;
        ((target - viewer.height) + (viewer.margin - margin), margin + margin)
    }
}

/// At least the exact value of a rounded slope, with room for the error of another.
#[inline(always)]
fn inflated<S: Simd>(slope: S::f64s) -> S::f64s {
    (slope * (1.0 + 2.0 * ERROR)).max(slope * (1.0 - 2.0 * ERROR))
}

impl<S: Simd> Sight<S> for Fractions {
    type Lane = f64;
    type Viewer = Viewer<S>;

    #[inline(always)]
    fn viewer(self, value: S::f64s) -> Viewer<S> {
        let splat = |number| S::f64s::splat(value.token(), number);
        let height = value.simd_eq(f64::NEG_INFINITY).select(splat(0.0), value);
        let size = height.abs();
        let margin = size * self.margin;
        let doubt = (size.simd_gt(0.0) & size.simd_lt(TAME.start)) | size.simd_gt(TAME.end);
        let lowest = splat(f64::NEG_INFINITY);
        Viewer {
            height,
            margin,
            noise: margin * (4.0 * ERROR),
            horizon: lowest,
            reach: lowest,
            doubt,
        }
    }

    #[inline(always)]
    fn blind(self, viewer: &mut Viewer<S>, lanes: S::mask64s) {
        let highest = S::f64s::splat(lanes.token(), f64::INFINITY);
        viewer.horizon = lanes.select(highest, viewer.horizon);
        viewer.reach = lanes.select(highest, viewer.reach);
    }

    #[inline(always)]
    fn veil(self, value: S::f64s, limit: S::f64s) -> S::f64s {
        veil::<S, f64>(value, limit)
    }

    #[inline(always)]
    fn look(self, viewer: &mut Viewer<S>, target: S::f64s, nearness: f64) -> S::mask64s {
        let (rise, depth) = self.rise(viewer, target);
        let slope = rise * nearness;
        let error = slope.abs().mul_add(ERROR, viewer.noise);
        viewer.doubt |= (slope - viewer.horizon).abs().simd_lt(error);
        let seen = slope.simd_gt(viewer.horizon);
        viewer.horizon = viewer.horizon.max(depth.mul_add(nearness, slope));
        viewer.reach = viewer.reach.max(slope);
        seen
    }

    #[inline(always)]
    fn is_open(self, viewer: &Viewer<S>, limit: S::f64s) -> S::mask64s {
        (limit + viewer.noise).simd_gt(viewer.horizon)
    }

    #[inline(always)]
    fn may_see(
        self,
        viewer: &Viewer<S>,
        top: S::f64s,
        nearness: [f64; 2],
        limit: S::f64s,
    ) -> S::mask64s {
        let (rise, depth) = self.rise(viewer, top);
        let slope = inflated::<S>(steepest::<S, f64>(rise + depth, nearness));
        self.is_open(viewer, slope.min(limit))
    }

    #[inline(always)]
    fn skip(self, viewer: &mut Viewer<S>, top: S::f64s, nearness: [f64; 2], limit: S::f64s) {
        let slope = steepest::<S, f64>(self.rise(viewer, top).0, nearness);
        viewer.reach = viewer.reach.max(slope.min(limit));
    }

    #[inline(always)]
    fn early_bound(self, value: S::f64s, _: S::f64s) -> S::f64s {
        S::f64s::splat(value.token(), f64::INFINITY)
    }

    #[inline(always)]
    fn late_bound(self, viewer: &Viewer<S>, limit: S::f64s) -> S::f64s {
        inflated::<S>(viewer.reach).max(limit)
    }

    #[inline(always)]
    fn doubts(self, viewer: &Viewer<S>) -> u64 {
        viewer.doubt.to_bitmask()
    }
}
