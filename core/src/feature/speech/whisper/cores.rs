//! How many threads Whisper should use.
//!
//! whisper.cpp's threads wait for each other by spinning. With more of them than there are free cores, as while a
//! local model answers, a pass takes several times as long as it would on one thread.

use std::time::Instant;

use sysinfo::{MINIMUM_CPU_UPDATE_INTERVAL, ProcessRefreshKind, ProcessesToUpdate, System};

const MOST_THREADS: usize = 4;

pub(crate) struct Cores {
    /// `None` where the load cannot be read.
    system: Option<System>,
    measured: Instant,
    /// By other processes, between the last two measurements.
    taken: f32,
}

impl Cores {
    pub(crate) fn new() -> Self {
        let mut cores = Self { system: System::new().ok(), measured: Instant::now(), taken: 0.0 };
        cores.taken_since_last();
        cores
    }

    pub(crate) fn measure(&mut self) {
        if self.measured.elapsed() >= MINIMUM_CPU_UPDATE_INTERVAL {
            self.taken = self.taken_since_last().unwrap_or_default();
            self.measured = Instant::now();
        }
    }

    pub(crate) fn free(&mut self) -> usize {
        self.measure();
        let allowed = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        let all = self.system.as_ref().map_or(allowed, |system| system.cpus().len());
        all.saturating_sub(self.taken.round() as usize).clamp(1, allowed)
    }

    fn taken_since_last(&mut self) -> Option<f32> {
        let system = self.system.as_mut()?;
        let (id, wanted) = (sysinfo::get_current_pid().ok()?, ProcessRefreshKind::nothing().without_tasks().with_cpu());
        system.refresh_cpu_usage();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
        let all = system.global_cpu_usage() * system.cpus().len() as f32;
        Some((all - system.process(id)?.cpu_usage()) / 100.0)
    }
}
