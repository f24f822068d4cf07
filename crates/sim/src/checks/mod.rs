//! What must hold at every moment of a run. What must hold after it is in `settle`.

mod account;
mod conduct;
mod headway;
mod history;
mod inputs;
mod voters;

pub use self::account::Account;
pub use self::conduct::{Conduct, log_rank};
pub use self::headway::Headway;
pub use self::history::{History, check_bounds};
pub use self::inputs::{Taps, check_unconfirmed, checked_orders};
pub use self::voters::Voters;
