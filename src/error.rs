//! Why a call was refused.

use crate::codes::Status;

/// A refused call. It changed nothing.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    status: Status,
    message: String,
}

/// The result of a call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// `message` says what was wrong, the value, and what to do.
    #[doc(hidden)]
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub(crate) fn message(&self) -> &str {
        &self.message
    }

    /// The kind of refusal, as the C ABI reports it.
    pub fn status(&self) -> Status {
        self.status
    }
}

/// Builds an [`Error`] from the name of a [`Status`] and a format string.
macro_rules! error {
    ($status:ident, $($message:tt)+) => {
        $crate::error::Error::new($crate::codes::Status::$status, format!($($message)+))
    };
}

/// Returns an [`Error`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $status:ident, $($message:tt)+) => {
        if !$condition {
            return Err($crate::error::error!($status, $($message)+));
        }
    };
}

pub(crate) use {ensure, error};

/// Refuses a size that is past its limit.
pub(crate) fn check_size(what: &str, bytes: usize, limit: usize) -> Result<()> {
    ensure!(bytes <= limit, LimitExceeded, "{what} is {bytes} bytes, and the limit is {limit}");
    Ok(())
}
