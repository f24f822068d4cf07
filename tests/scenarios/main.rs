//! Whole peers playing a small game, and what goes wrong for them. All but one run on virtual time.

mod admission;
mod bad_messages;
mod choices;
mod desyncs;
mod floods;
mod health;
mod hindrance;
mod lobby;
mod matches;
mod migration;
mod mixed;
mod ordering;
mod platforms;
mod realtime;
mod rejoin;
mod repair;
mod replays;
mod reports;
mod rivals;
mod saves;
#[path = "../scaling/mod.rs"]
mod scaling;
mod seats;
#[path = "../served/mod.rs"]
mod served;
mod server;
mod sizes;
#[cfg(all(feature = "steam", target_os = "linux"))]
#[path = "../standin/mod.rs"]
mod standin;
#[cfg(all(feature = "steam", target_os = "linux"))]
mod steam;
mod support;
mod talk;
mod transfer;
