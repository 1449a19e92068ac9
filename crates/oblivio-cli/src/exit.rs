//! Exit codes.

use oblivio::{ErrorKind, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    BadInput = 2,
    Refused = 3,
    Residue = 4,
}

/// The person at the keyboard gave something that cannot be used.
#[derive(Debug)]
pub struct BadInput(pub String);

impl std::fmt::Display for BadInput {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for BadInput {}

impl Exit {
    pub fn of_all(statuses: impl Iterator<Item = Status>) -> Self {
        match statuses.min() {
            None | Some(Status::Done) => Self::Done,
            Some(Status::Refused) => Self::Refused,
            Some(Status::Residue) => Self::Residue,
            Some(_) => Self::Failed,
        }
    }

    pub fn of_error(error: &anyhow::Error) -> Self {
        match error.downcast_ref().map(oblivio::Error::kind) {
            Some(ErrorKind::Input | ErrorKind::Policy) => Self::BadInput,
            Some(ErrorKind::Refused) => Self::Refused,
            _ if error.is::<BadInput>() => Self::BadInput,
            _ => Self::Failed,
        }
    }
}
