//! Searches that are kept in a folder, and the cluster that may run their tasks.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use permtable::{Cluster, Control, Error, Work, WorkNotice};
use pyo3::prelude::*;

/// The folder, the most memory, and any cluster: its number of threads, and a function that takes
/// tasks and yields their reports. That function yields `None` while it waits.
#[derive(FromPyObject)]
pub struct OnDisk(PathBuf, Option<u64>, Option<(usize, Py<PyAny>)>);

struct PythonCluster {
    threads: usize,
    reports: Py<PyAny>,
    /// What the function has raised. The library's errors have no room for an exception.
    failure: OnceLock<PyErr>,
}

impl Cluster for PythonCluster {
    fn threads(&self) -> usize {
        self.threads
    }

    fn run(
        &self,
        tasks: Vec<String>,
        control: Control,
        take: &mut dyn FnMut(&str) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let stop = |failure: PyErr| {
            self.failure.get_or_init(|| failure);
            Error::Cancelled
        };
        Python::attach(|py| {
            let reports = self.reports.bind(py).call1((tasks,)).and_then(|own| own.try_iter());
            for report in reports.map_err(stop)? {
                control.go_on()?;
                let report: Option<String> = report.and_then(|own| own.extract()).map_err(stop)?;
                report.map_or(Ok(()), |report| take(&report))?;
            }
            Ok(())
        })
    }
}

/// Calls `search` with the work that was asked for, if any. An exception of the cluster's is raised
/// in place of whatever that gives.
pub fn with_work<R>(
    py: Python,
    on_disk: Option<OnDisk>,
    search: impl FnOnce(Option<Work>) -> PyResult<R>,
) -> PyResult<R> {
    let Some(OnDisk(folder, memory, cluster)) = on_disk else { return search(None) };
    let work = memory.into_iter().fold(Work::new(folder).notify(log), Work::memory_limit);
    let Some((threads, reports)) = cluster else { return search(Some(work)) };
    let cluster = Arc::new(PythonCluster { threads, reports, failure: OnceLock::new() });
    let found = search(Some(work.on(cluster.clone())));
    cluster.failure.get().map_or(found, |failure| Err(failure.clone_ref(py)))
}

fn log(notice: WorkNotice) {
    let is_damage = matches!(notice, WorkNotice::Mending(_) | WorkNotice::Restarting(_));
    let level = if is_damage { "warning" } else { "info" };
    // A log that cannot be written is no reason to stop a search.
    let _ = Python::attach(|py| {
        let logger = py.import("logging")?.call_method1("getLogger", ("permtable",))?;
        logger.call_method1(level, ("%s", notice.to_string())).map(drop)
    });
}
