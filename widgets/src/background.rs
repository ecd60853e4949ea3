//! Work off the UI thread, as tasks.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{LazyLock, mpsc};
use std::thread;

use iced::Task;
use iced::futures::channel::oneshot;

type Work = Box<dyn FnOnce() + Send>;

static WORKER: LazyLock<mpsc::Sender<Work>> = LazyLock::new(|| {
    let (sender, queue) = mpsc::channel::<Work>();
    let serve = move || queue.into_iter().for_each(|work| drop(catch_unwind(AssertUnwindSafe(work))));
    // Without the thread all work is dropped, and its tasks end with no result.
    drop(thread::Builder::new().name("worker".into()).stack_size(waggle_markup::typeset::STACK).spawn(serve));
    sender
});

/// For short work. It all runs on one thread, which can so keep state that is not `Send`.
pub(crate) fn on_worker<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
    run(work, |work| drop(WORKER.send(work)))
}

/// For work that may take long.
pub(crate) fn on_own_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
    run(work, |work| drop(thread::Builder::new().spawn(work)))
}

fn run<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static, start: fn(Work)) -> Task<T> {
    let (done, result) = oneshot::channel();
    start(Box::new(move || drop(done.send(work()))));
    Task::perform(result, Result::ok).and_then(Task::done)
}
