//! What goes on when a member is out of step or a host is lost: rejoining, repair, reports and the
//! election.

mod election;
mod inquiry;
mod rejoin;
mod repair;
mod testimony;

pub(crate) use self::election::{Election, Electorate, Poll};
pub(crate) use self::inquiry::{Answering, Finding, Inquiries};
pub(crate) use self::rejoin::{MAX_MISSED_ENTRIES, place};
pub(crate) use self::repair::Repairs;
pub(crate) use self::testimony::Testimony;
