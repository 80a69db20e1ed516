//! Run-time choice of instruction set.
//!
//! A kernel is one `#[inline(always)]` function, generic over [`fearless_simd::Simd`].
//! [`vectorized!`](crate::vectorized) compiles it for each back end and runs the chosen one.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::Level;

use crate::{Error, Result};

/// The back ends that this CPU has, widest first.
static BACKENDS: LazyLock<Vec<(&str, Level)>> = LazyLock::new(|| {
    #[cfg(target_arch = "x86_64")]
    let detected = [
        ("avx512", Level::new().as_avx512().map(Level::Avx512)),
        ("avx2", Level::new().as_avx2().map(Level::Avx2)),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let detected = [("", None); 0];
    let baseline = if cfg!(target_arch = "aarch64") { "neon" } else { "portable" };
    let found = detected.into_iter().filter_map(|(name, level)| Some((name, level?)));
    found.chain([(baseline, Level::baseline())]).collect()
});

static CHOSEN: AtomicUsize = AtomicUsize::new(0);

pub fn available() -> Vec<&'static str> {
    BACKENDS.iter().map(|&(name, _)| name).collect()
}

/// Makes the whole process use one back end, and returns the previous one's name.
pub fn choose(name: &str) -> Result<&'static str> {
    let names = available();
    let Some(index) = names.iter().position(|&known| known == name) else {
        return Err(Error::Invalid(format!("backend must be one of {names:?}, got {name:?}")));
    };
    Ok(names[CHOSEN.swap(index, Ordering::Relaxed)])
}

#[doc(hidden)]
pub fn level() -> Level {
    BACKENDS[CHOSEN.load(Ordering::Relaxed)].1
}

/// Evaluates `vectorized!(simd => kernel(simd, ...))` with the chosen back end.
///
/// Unlike `fearless_simd::dispatch!`, it compiles no copy for SSE4.2, which few CPUs stop at.
#[macro_export]
macro_rules! vectorized {
    ($simd:pat => $kernel:expr) => {{
        match $crate::simd::level() {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx512(token) => {
                $crate::vectorized!(@with token, $simd => $kernel)
            }
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx2(token) => {
                $crate::vectorized!(@with token, $simd => $kernel)
            }
            #[cfg(target_arch = "x86_64")]
            level => {
                let token = level.as_sse2().expect("every x86-64 CPU has SSE2");
                $crate::vectorized!(@with token, $simd => $kernel)
            }
            #[cfg(not(target_arch = "x86_64"))]
            level => fearless_simd::dispatch!(level, $simd => $kernel),
        }
    }};
    (@with $token:ident, $simd:pat => $kernel:expr) => {
        fearless_simd::Simd::vectorize(
            $token,
            #[inline(always)]
            || {
                let $simd = $token;
                $kernel
            },
        )
    };
}
