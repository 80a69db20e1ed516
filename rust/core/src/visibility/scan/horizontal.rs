//! The horizontal criterion on vectors.
//!
//! A viewer's horizon is the highest pixel that it has passed, and a pixel's bound is the highest
//! one behind it. Only order matters, so lanes are as narrow as the pixels.

use std::marker::PhantomData;

use fearless_simd::prelude::*;

use super::lane::{Lane, Mask, Vector};
use super::sweep::Sight;

#[derive(Clone, Copy, Default)]
pub struct Horizontal<L>(PhantomData<L>);

#[derive(Clone, Copy)]
pub struct Viewer<V> {
    height: V,
    horizon: V,
}

impl<S: Simd, L: Lane> Sight<S> for Horizontal<L> {
    type Lane = L;
    type Viewer = Viewer<Vector<L, S>>;

    #[inline(always)]
    fn viewer(self, height: Vector<L, S>) -> Self::Viewer {
        Viewer { height, horizon: Vector::<L, S>::splat(height.token(), L::BOTTOM) }
    }

    #[inline(always)]
    fn blind(self, viewer: &mut Self::Viewer, lanes: Mask<L, S>) {
        viewer.horizon = lanes.select(viewer.height, viewer.horizon);
    }

    #[inline(always)]
    fn veil(self, value: Vector<L, S>, limit: Vector<L, S>) -> Vector<L, S> {
        value.min(limit)
    }

    #[inline(always)]
    fn look(self, viewer: &mut Self::Viewer, target: Vector<L, S>, _: L) -> Mask<L, S> {
        // Capped at the viewer's height, the horizon rises exactly when there is a link.
        let capped = target.min(viewer.height);
        let seen = capped.simd_gt(viewer.horizon);
        viewer.horizon = viewer.horizon.max(capped);
        seen
    }

    #[inline(always)]
    fn is_open(self, viewer: &Self::Viewer, limit: Vector<L, S>) -> Mask<L, S> {
        viewer.height.min(limit).simd_gt(viewer.horizon)
    }

    #[inline(always)]
    fn may_see(
        self,
        viewer: &Self::Viewer,
        top: Vector<L, S>,
        _: [L; 2],
        limit: Vector<L, S>,
    ) -> Mask<L, S> {
        Sight::<S>::is_open(self, viewer, top.min(limit))
    }

    #[inline(always)]
    fn early_bound(self, value: Vector<L, S>, bound: Vector<L, S>) -> Vector<L, S> {
        value.max(bound)
    }

    #[inline(always)]
    fn late_bound(self, _: &Self::Viewer, limit: Vector<L, S>) -> Vector<L, S> {
        Vector::<L, S>::splat(limit.token(), L::TOP)
    }
}
