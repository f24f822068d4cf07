//! Chat, debug strings and the game's own messages.

use bytes::Bytes;

use super::no_lobby;
use crate::error::{Result, ensure};
use crate::peer::{Peer, Role};
use crate::wire::{Audience, Talk, ToHost};

impl Peer {
    /// Sends a chat line to everyone, ourselves included.
    pub fn send_chat(&mut self, text: &str) -> Result<()> {
        Talk::check_text(text, &self.cx.config.limits)?;
        self.talk(Audience::Others, Talk::Chat(text.into()))
    }

    /// Sends a string that is meant for a log, not for a player.
    pub fn send_debug(&mut self, audience: Audience, text: &str) -> Result<()> {
        Talk::check_text(text, &self.cx.config.limits)?;
        self.talk(audience, Talk::Debug(text.into()))
    }

    /// Sends a message of the game's own. Reliable ones from one sender arrive in order.
    pub fn send_message(&mut self, audience: Audience, reliable: bool, bytes: &[u8]) -> Result<()> {
        Talk::check_message(bytes, reliable, &self.cx.config.limits)?;
        let kind = if reliable { Talk::Reliable } else { Talk::Unreliable };
        self.talk(audience, kind(Bytes::copy_from_slice(bytes)))
    }

    fn talk(&mut self, audience: Audience, talk: Talk) -> Result<()> {
        if let Audience::One(member) = audience {
            ensure!(
                self.lobby()?.member(member).is_some(),
                NotFound,
                "member {member} is not in the lobby"
            );
        }
        match &mut self.role {
            Role::Host(host) => host.talk(&mut self.cx, audience, talk)?,
            Role::Member(member) => member.send(&self.cx, ToHost::Talk(audience, talk))?,
            Role::Parted(_) => {}
            _ => return Err(no_lobby()),
        }
        self.changed();
        Ok(())
    }
}
