//! The ways in which a call can fail.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Error {
    /// Bad input. The message names the offending value.
    Invalid(String),
    /// The system refused memory or threads.
    OutOfMemory(String),
    /// The caller asked the job to stop.
    Interrupted,
}

impl Error {
    /// Says which item of a batch was at fault.
    pub fn in_item(self, index: usize) -> Self {
        match self {
            Self::Invalid(message) => Self::Invalid(format!("item {index}: {message}")),
            other => other,
        }
    }
}

/// Returns [`Error::Invalid`] with a formatted message unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Invalid(format!($($message)+)));
        }
    };
}
