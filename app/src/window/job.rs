//! A task that belongs to a piece of state, and ends with it.
//!
//! Aborting alone is not enough: a message that the task has already sent still arrives, after the state has moved on.
//! So a job's messages are [`Output`]s, which hold nothing once the job is gone.

use iced::{Task, task};

/// Dropping it aborts its task.
pub(crate) struct Job {
    _handle: task::Handle,
}

#[derive(Debug, Clone)]
pub struct Output<T> {
    value: T,
    job: task::Handle,
}

impl Job {
    pub(crate) fn start<T: Send + 'static>(task: Task<T>) -> (Self, Task<Output<T>>) {
        #[expect(clippy::disallowed_methods, reason = "the one place that may")]
        let (task, handle) = task.abortable();
        let job = Self { _handle: handle.clone().abort_on_drop() };
        (job, task.map(move |value| Output { value, job: handle.clone() }))
    }

    /// Takes the place of the job in `slot`, so that an older result cannot arrive last.
    pub(crate) fn replace<T: Send + 'static>(
        slot: &mut Option<Self>,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Task<Output<T>> {
        let (job, task) = Self::start(Task::future(work));
        *slot = Some(job);
        task
    }
}

impl<T> Output<T> {
    /// `None` if its job has been dropped since.
    pub fn current(self) -> Option<T> {
        (!self.job.is_aborted()).then_some(self.value)
    }
}

#[cfg(test)]
mod tests {
    use futures::StreamExt;
    use iced_test::runtime::{Action, task::into_stream};

    use super::*;

    async fn output<T>(task: Task<T>) -> T {
        let Some(Action::Output(output)) = into_stream(task).unwrap().next().await else { panic!("no output") };
        output
    }

    #[tokio::test]
    async fn what_is_on_its_way_is_void_once_the_job_is_replaced() {
        let mut slot = None;
        let older = output(Job::replace(&mut slot, async { "older" })).await;
        assert_eq!(older.clone().current(), Some("older"));

        let newer = output(Job::replace(&mut slot, async { "newer" })).await;
        assert_eq!((older.current(), newer.current()), (None, Some("newer")));
    }
}
