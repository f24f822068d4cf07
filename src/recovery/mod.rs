//! Bringing a member back into step.

mod repair;

pub(crate) use self::repair::Repairs;
