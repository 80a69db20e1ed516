//! The natural criterion on vectors of whole numbers.
//!
//! A viewer's horizon is the steepest slope that it has met. A pixel's bound is its own final
//! horizon, the slope to its predecessor on the upper hull, so a scan ends at that predecessor.
//!
//! Slopes are rounded, yet the result is exact. On lines of `n` pixels, a target that truly clears
//! the horizon does so by at least `1 / n`, so lowering it by half that separates it from ties,
//! provided that rounding moves it by less. [`Natural::new`] checks this.

use fearless_simd::prelude::*;
use num_traits::Float;

use super::lane::{Lane, Mask, Vector};
use super::sweep::Sight;

#[derive(Clone, Copy)]
pub struct Natural<L> {
    /// Minus half the least clearance.
    drop: L,
}

impl<L: Lane + Float> Natural<L> {
    /// `None` if `L` is too coarse for lines of this length whose values differ by `span`.
    pub fn new(length: usize, span: u64) -> Option<Self> {
        // A comparison has five roundings, each of half an epsilon of up to `span`.
        let error = 5.125 * f64::of(L::epsilon().to_f64()?) / 2.0 * span.max(1) as f64;
        let half_clearance = 0.5 / length as f64;
        (error < half_clearance).then(|| Self { drop: L::of(-half_clearance) })
    }
}

#[derive(Clone, Copy)]
pub struct Viewer<V> {
    height: V,
    horizon: V,
}

/// A slope is bounded by nothing but a hole.
#[inline(always)]
pub fn veil<S: Simd, L: Lane>(value: Vector<L, S>, limit: Vector<L, S>) -> Vector<L, S> {
    limit.simd_eq(L::BOTTOM).select(limit, value)
}

/// The steepest slope to a rise at either end of a block.
#[inline(always)]
pub fn steepest<S: Simd, L: Lane>(rise: Vector<L, S>, [near, far]: [L; 2]) -> Vector<L, S> {
    (rise * near).max(rise * far)
}

impl<S: Simd, L: Lane + Float> Sight<S> for Natural<L>
where
    Vector<L, S>: SimdFloat<S>,
{
    type Lane = L;
    type Viewer = Viewer<Vector<L, S>>;

    #[inline(always)]
    fn viewer(self, value: Vector<L, S>) -> Self::Viewer {
        // A hole's height is made finite, so that no difference is NaN.
        let horizon = Vector::<L, S>::splat(value.token(), L::BOTTOM);
        Viewer { height: value.max(L::zero()), horizon }
    }

    #[inline(always)]
    fn blind(self, viewer: &mut Self::Viewer, lanes: Mask<L, S>) {
        viewer.horizon = lanes.select(Vector::<L, S>::splat(lanes.token(), L::TOP), viewer.horizon);
    }

    #[inline(always)]
    fn veil(self, value: Vector<L, S>, limit: Vector<L, S>) -> Vector<L, S> {
        veil::<S, L>(value, limit)
    }

    #[inline(always)]
    fn look(self, viewer: &mut Self::Viewer, target: Vector<L, S>, nearness: L) -> Mask<L, S> {
        let nearness = Vector::<L, S>::splat(target.token(), nearness);
        let slope = (target - viewer.height) * nearness;
        let seen = nearness.mul_add(self.drop, slope).simd_gt(viewer.horizon);
        viewer.horizon = viewer.horizon.max(slope);
        seen
    }

    #[inline(always)]
    fn is_open(self, viewer: &Self::Viewer, limit: Vector<L, S>) -> Mask<L, S> {
        limit.simd_gt(viewer.horizon)
    }

    #[inline(always)]
    fn may_see(
        self,
        viewer: &Self::Viewer,
        top: Vector<L, S>,
        nearness: [L; 2],
        limit: Vector<L, S>,
    ) -> Mask<L, S> {
        steepest::<S, L>(top - viewer.height, nearness).min(limit).simd_gt(viewer.horizon)
    }

    #[inline(always)]
    fn early_bound(self, value: Vector<L, S>, _: Vector<L, S>) -> Vector<L, S> {
        Vector::<L, S>::splat(value.token(), L::TOP)
    }

    #[inline(always)]
    fn late_bound(self, viewer: &Self::Viewer, _: Vector<L, S>) -> Vector<L, S> {
        // Lowered past rounding, so that equal slopes end a scan. Unequal ones differ by more.
        let slack = L::of(2_u8) * L::epsilon();
        (viewer.horizon * (L::one() - slack)).min(viewer.horizon * (L::one() + slack))
    }
}
