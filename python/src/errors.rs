//! The library's errors as Python's exceptions.

use permtable::Error;
use pyo3::exceptions::{PyException, PyMemoryError, PyOSError, PyValueError};
use pyo3::{PyErr, create_exception};

create_exception!(
    permtable,
    GaveUp,
    PyException,
    "A search reached its bound. No solution is shorter than `at_least`."
);
create_exception!(
    permtable,
    TableError,
    PyException,
    "A table is damaged, or is needed and missing."
);

pub fn raised(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Table { .. } | Error::NoTable { fits: true, .. } => {
            TableError::new_err(message + "; Solver.build() makes it")
        }
        Error::NoTable { .. } => TableError::new_err(message),
        Error::Memory { .. } => PyMemoryError::new_err(message),
        Error::Io { cause, .. } => std::io::Error::new(cause.kind(), message).into(),
        Error::Disk { .. } | Error::Work { .. } => PyOSError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
