//! `instep serve`. `docs/server.md` describes it. Only the command is stable, and nothing here is.
//!
//! The [`Hub`] is the whole server with no socket, clock or thread, so tests run it on virtual
//! time. [`serve`] gives it those, and a [`Clerk`] who goes to the [`Directory`] for it.

mod bucket;
mod clerk;
mod directory;
mod hub;
mod limits;
mod metrics;
mod run;
mod tokens;

pub use self::clerk::{Clerk, Outcomes, Tasks};
pub use self::directory::{Directory, Entry, MemoryDirectory, RedisDirectory};
pub use self::hub::{Hub, Job, Settings};
pub use self::limits::Limits;
pub use self::metrics::Metrics;
pub use self::run::{Options, serve};
pub use self::tokens::Tokens;
