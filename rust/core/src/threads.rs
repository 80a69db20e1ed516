//! The one way to threads: a pool that survives `fork`, and jobs that can be interrupted.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result, cushion, ensure, memory};

/// How often a running job asks its caller whether to stop.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// Below this many nanoseconds of work, waking threads costs more than it saves.
const WORTH_THREADS_NS: u64 = 200_000;
/// More threads a core than this only waste memory.
const MOST_THREADS_A_CORE: usize = 4;

static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));

/// The last pool used, with the id of the process that built it.
static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);

/// Resolves `n_jobs`: -1 is all cores (or `OMP_NUM_THREADS`), -2 all but one, and so on.
pub fn thread_count(n_jobs: i64) -> Result<usize> {
    ensure!(n_jobs != 0, "n_jobs must be positive, or -1 for all cores, got 0");
    let magnitude = usize::try_from(n_jobs.unsigned_abs()).unwrap_or(usize::MAX);
    if n_jobs > 0 {
        return Ok(magnitude.min(MOST_THREADS_A_CORE * *CORES));
    }
    let allowed = std::env::var("OMP_NUM_THREADS")
        .ok()
        .and_then(|levels| levels.split(',').next()?.trim().parse::<NonZero<usize>>().ok())
        .map_or(*CORES, |limit| limit.get().min(*CORES));
    Ok(allowed.saturating_sub(magnitude - 1).max(1))
}

/// The threads that one call runs on: a pool, or the calling thread alone.
pub struct Workers(Option<Arc<ThreadPool>>);

impl Workers {
    /// Chooses threads for work that would take one of them roughly `estimate_ns`.
    ///
    /// Call it where no other thread can `fork` (in Python, with the GIL): it takes a lock.
    pub fn new(n_jobs: i64, estimate_ns: u64) -> Result<Self> {
        cushion::check()?;
        if n_jobs != 0 && estimate_ns < WORTH_THREADS_NS {
            return Ok(Self(None));
        }
        match thread_count(n_jobs)? {
            1 => Ok(Self(None)),
            threads => Ok(Self(Some(pool(threads)?))),
        }
    }

    /// Runs `work`, while the calling thread polls `should_stop`.
    pub fn run<T: Send>(
        &self,
        should_stop: &(dyn Fn() -> bool + Sync),
        work: impl FnOnce(&Job) -> Result<T> + Send,
    ) -> Result<T> {
        let Some(pool) = &self.0 else {
            return work(&Job::new(1, Some((should_stop, Mutex::new(Instant::now())))));
        };
        let job = &Job::new(pool.current_num_threads(), None);
        let (sender, receiver) = mpsc::channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work(job))));
            loop {
                match receiver.recv_timeout(POLL_INTERVAL) {
                    Ok(result) => return result,
                    // The work panicked, and leaving the scope resumes that panic.
                    Err(RecvTimeoutError::Disconnected) => return Err(Error::Interrupted),
                    Err(RecvTimeoutError::Timeout) => job.poll(should_stop),
                }
            }
        })
    }
}

fn pool(threads: usize) -> Result<Arc<ThreadPool>> {
    let process = std::process::id();
    let mut cached = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    // Queued behind another thread's call, this one could not be interrupted.
    let suits = |pool: &Arc<ThreadPool>| {
        pool.current_num_threads() == threads && Arc::strong_count(pool) == 1
    };
    let pool = match cached.take() {
        Some((owner, pool)) if owner == process && suits(&pool) => pool,
        stale => {
            // A forked child has none of the pool's threads: dropping it could wait on their locks.
            std::mem::forget(stale.filter(|(owner, _)| *owner != process));
            Arc::new(start(threads)?)
        }
    };
    *cached = Some((process, Arc::clone(&pool)));
    Ok(pool)
}

/// The C library aborts if a new thread gets its stack but not its first small allocations.
/// So this looks for room to spare, and waits until all have started before work can use it up.
fn start(threads: usize) -> Result<ThreadPool> {
    let mut room = Vec::<u8>::new();
    memory::reserve(&mut room, (32 + 3 * threads) << 20)?;
    drop(std::hint::black_box(room));
    let pool = ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(|cause| Error::OutOfMemory(format!("cannot start {threads} threads: {cause}")))?;
    pool.broadcast(|_| ());
    Ok(pool)
}

type Poll<'a> = (&'a (dyn Fn() -> bool + Sync), Mutex<Instant>);

/// A running call. Kernels spread work with [`Job::map`] and call [`Job::check`] in long loops.
pub struct Job<'a> {
    threads: usize,
    stopped: AtomicBool,
    /// Set when the work runs on the calling thread, which must then poll between steps.
    own_poll: Option<Poll<'a>>,
}

impl<'a> Job<'a> {
    fn new(threads: usize, own_poll: Option<Poll<'a>>) -> Self {
        Self { threads, stopped: AtomicBool::new(false), own_poll }
    }

    /// A job on the calling thread that is never interrupted.
    pub fn serial() -> Self {
        Self::new(1, None)
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    fn poll(&self, should_stop: &dyn Fn() -> bool) {
        if !self.stopped.load(Ordering::Relaxed) && should_stop() {
            self.stopped.store(true, Ordering::Relaxed);
        }
    }

    /// Fails once the caller wants the job stopped, or memory has run out.
    /// It costs about as much as reading the clock.
    pub fn check(&self) -> Result<()> {
        if let Some((should_stop, last)) = &self.own_poll {
            let mut last = last.lock().unwrap_or_else(PoisonError::into_inner);
            if last.elapsed() >= POLL_INTERVAL {
                self.poll(should_stop);
                *last = Instant::now();
            }
        }
        if self.stopped.load(Ordering::Relaxed) {
            Err(Error::Interrupted)
        } else {
            cushion::check()
        }
    }

    /// Applies a quick `step` to each item in turn, on this thread, with a check now and then.
    #[inline(always)]
    pub fn for_each<T>(&self, items: &[T], mut step: impl FnMut(&T)) -> Result<()> {
        for (index, piece) in items.chunks(1 << 20).enumerate() {
            if index > 0 {
                self.check()?;
            }
            piece.iter().for_each(&mut step);
        }
        Ok(())
    }

    /// Applies `step` to every item, in parallel; calls may nest.
    ///
    /// Results keep the items' order, and the error is the first item's that fails.
    pub fn map<T: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        step: impl Fn(T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let mut slots = memory::collect(items.into_iter().map(|item| (Some(item), None)))?;
        let cells = memory::collect(slots.iter_mut().map(Mutex::new))?;
        self.for_each_index(cells.len(), &|index| {
            let mut slot = cells[index].lock().unwrap_or_else(PoisonError::into_inner);
            slot.1 = slot.0.take().map(&step).transpose()?;
            Ok(())
        })?;
        drop(cells);
        memory::collect(slots.into_iter().map(|(_, result)| result.expect("every step has run")))
    }

    /// Not generic, so that rayon's machinery is compiled once.
    fn for_each_index(
        &self,
        count: usize,
        step: &(dyn Fn(usize) -> Result<()> + Sync),
    ) -> Result<()> {
        let failure = |index| self.check().and_then(|()| step(index)).err();
        let first = if self.threads == 1 || count == 1 {
            (0..count).find_map(failure)
        } else {
            (0..count).into_par_iter().with_max_len(1).find_map_first(failure)
        };
        first.map_or(Ok(()), Err)
    }
}
