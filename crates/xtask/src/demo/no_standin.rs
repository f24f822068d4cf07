//! What takes the place of the Steam stand-in where it does not run.

use std::path::Path;

use anyhow::{Result, bail};

use crate::players::Player;

pub enum Standin {}

impl Standin {
    pub fn start(_players: u8) -> Result<Self> {
        bail!("the Steam stand-in runs only on Linux; here, use --platform direct")
    }

    pub fn library(&self, _player: Player) -> &Path {
        match *self {}
    }

    pub fn verdict(&self) -> Result<&'static str> {
        match *self {}
    }
}
