//! The speaker: a queue of samples that can be paused, and that reports all it plays.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rodio::{ChannelCount, DeviceSinkBuilder, MixerDeviceSink, SampleRate, Source};

use super::Error;
use super::microphone::is_loss;

/// What the device has been given cannot be paused any more, so it is given little.
const BUFFER: u32 = 2048;

/// Plays until it is dropped.
pub(crate) struct Speaker {
    sink: MixerDeviceSink,
    queue: Arc<Mutex<Queue>>,
}

#[derive(Default)]
struct Queue {
    samples: VecDeque<f32>,
    is_paused: bool,
}

/// Endless, with silence where there is nothing to play.
struct Playback<F> {
    queue: Arc<Mutex<Queue>>,
    rate: SampleRate,
    block: std::vec::IntoIter<f32>,
    report: F,
}

impl Speaker {
    /// `report` runs on the device's thread.
    pub(crate) fn open(report: impl Fn(Result<Vec<f32>, Error>) + Clone + Send + 'static) -> Result<Self, Error> {
        let report_loss = report.clone();
        let on_error = move |error: cpal::Error| {
            if is_loss(&error) {
                report_loss(Err(refusal(error)));
            }
        };
        let builder = DeviceSinkBuilder::from_default_device().map_err(refusal)?;
        let builder = builder.with_buffer_size(cpal::BufferSize::Fixed(BUFFER)).with_error_callback(on_error);
        let mut sink = builder.open_sink_or_fallback().map_err(refusal)?;
        sink.log_on_drop(false);

        let (queue, rate) = (Arc::new(Mutex::new(Queue::default())), sink.config().sample_rate());
        sink.mixer().add(Playback { queue: queue.clone(), rate, block: Default::default(), report });
        Ok(Self { sink, queue })
    }

    /// The rate that [`Self::play`] takes, and that is reported.
    pub(crate) fn rate(&self) -> u32 {
        self.sink.config().sample_rate().get()
    }

    pub(crate) fn play(&self, samples: Vec<f32>) {
        lock(&self.queue).samples.extend(samples);
    }

    pub(crate) fn set_paused(&self, is_paused: bool) {
        lock(&self.queue).is_paused = is_paused;
    }

    pub(crate) fn clear(&self) {
        lock(&self.queue).samples.clear();
    }

    /// In samples.
    pub(crate) fn queued(&self) -> usize {
        lock(&self.queue).samples.len()
    }
}

fn lock(queue: &Mutex<Queue>) -> MutexGuard<'_, Queue> {
    queue.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Queue {
    fn take(&mut self, count: usize) -> Vec<f32> {
        let available = if self.is_paused { 0 } else { self.samples.len().min(count) };
        let mut block = Vec::from_iter(self.samples.drain(..available));
        block.resize(count, 0.0);
        block
    }
}

impl<F: Fn(Result<Vec<f32>, Error>)> Iterator for Playback<F> {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.block.len() == 0 {
            let block = lock(&self.queue).take(self.rate.get() as usize / 100);
            (self.report)(Ok(block.clone()));
            self.block = block.into_iter();
        }
        self.block.next()
    }
}

impl<F: Fn(Result<Vec<f32>, Error>)> Source for Playback<F> {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        NonZero::<u16>::MIN
    }

    fn sample_rate(&self) -> SampleRate {
        self.rate
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

fn refusal(error: impl ToString) -> Error {
    Error::Speaker(error.to_string())
}
