//! Heavy work, cut into steps that whoever drives the peer runs with no lock held.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock, Weak};

/// Work that the core has started, and has yet to hand over.
#[derive(Default)]
pub(crate) struct Jobs(VecDeque<Job>);

/// The doing side of a [`Task`].
pub(crate) struct Job(Box<dyn FnMut() -> bool + Send>);

/// The result of a job, once it has one. Dropping every copy cancels the job.
pub(crate) struct Task<T>(Arc<OnceLock<T>>);

/// A way back to a task for as long as someone else wants it.
pub(crate) struct WeakTask<T>(Weak<OnceLock<T>>);

impl Jobs {
    /// Has `step` called until it gives a result. Each call should take about a millisecond.
    pub fn spawn<T: Send + Sync + 'static>(
        &mut self,
        mut step: impl FnMut() -> Option<T> + Send + 'static,
    ) -> Task<T> {
        let task = Task(Arc::default());
        let wanted = task.downgrade();
        self.0.push_back(Job(Box::new(move || {
            wanted.upgrade().is_none_or(|task| step().map(|result| task.0.set(result)).is_some())
        })));
        task
    }

    pub fn pop(&mut self) -> Option<Job> {
        self.0.pop_front()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Job {
    /// Does a little of the work, and says whether that was all of it.
    pub fn step(&mut self) -> bool {
        self.0()
    }

    pub fn finish(mut self) {
        while !self.step() {}
    }
}

impl<T> Task<T> {
    pub fn result(&self) -> Option<&T> {
        self.0.get()
    }

    pub fn downgrade(&self) -> WeakTask<T> {
        WeakTask(Arc::downgrade(&self.0))
    }
}

impl<T> WeakTask<T> {
    pub fn upgrade(&self) -> Option<Task<T>> {
        self.0.upgrade().map(Task)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_runs_until_it_has_a_result() {
        let mut jobs = Jobs::default();
        let mut steps = [None, Some(7)].into_iter();
        let task = jobs.spawn(move || steps.next().unwrap());
        let mut job = jobs.pop().unwrap();
        assert_eq!((job.step(), task.result()), (false, None));
        assert_eq!((job.step(), task.result()), (true, Some(&7)));
    }

    #[test]
    fn a_job_that_nobody_wants_is_over() {
        let mut jobs = Jobs::default();
        drop(jobs.spawn(|| None::<()>));
        assert!(jobs.pop().unwrap().step());
    }
}
