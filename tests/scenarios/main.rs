//! Whole peers playing a small game, and what goes wrong for them. All but one run on virtual time.

mod admission;
mod bad_messages;
mod choices;
mod floods;
mod health;
mod hindrance;
mod lobby;
mod matches;
mod mixed;
mod ordering;
mod platforms;
mod repair;
mod support;
mod talk;
mod transfer;
