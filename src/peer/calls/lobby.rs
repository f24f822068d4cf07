//! Finding, entering, running and leaving a lobby.

use bytes::Bytes;

use super::no_lobby;
use crate::codes::{LinkState, LobbyState, Reason};
use crate::error::{Result, check_size, ensure};
use crate::event::Event;
use crate::ids::MemberId;
use crate::link::{Advert, Command, Ending, Listing, Query, Target, keys};
use crate::lobby::{Lobby, LobbyOptions, admission, data};
use crate::peer::context::{Play, Standing};
use crate::peer::entering::{Creating, Joining};
use crate::peer::{Peer, Role};
use crate::wire::{Change, ToHost};

impl Peer {
    /// Where we stand with a lobby.
    pub fn lobby_state(&self) -> LobbyState {
        match self.role {
            Role::Queued => LobbyState::Queued,
            Role::Creating(_) => LobbyState::Creating,
            Role::Joining(_) => LobbyState::Joining,
            Role::Host(_) | Role::Member(_) => LobbyState::InLobby,
            _ if self.is_lingering => LobbyState::Leaving,
            _ => LobbyState::None,
        }
    }

    /// The lobby that we are in, as far as the game has heard. During a replay, one with its names
    /// and its settings.
    pub fn lobby(&self) -> Result<&Lobby> {
        self.role.lobby().ok_or_else(no_lobby)
    }

    /// Starts to open a lobby. [`Event::LobbyCreated`] or [`Event::LobbyFailed`] follows.
    pub fn create_lobby(&mut self, options: &LobbyOptions) -> Result<()> {
        let terms = admission::terms(&self.cx.config, options)?;
        let advert = Advert {
            visibility: options.visibility,
            members: 1,
            max_members: options.max_members,
            data: data::initial(&self.cx.config, &options.room_name)?,
        };
        self.start_afresh()?;
        self.role = Role::Creating(Creating::new(&mut self.cx, advert, terms));
        self.changed();
        Ok(())
    }

    /// Starts to join a lobby. [`Event::LobbyEntered`] or [`Event::LobbyFailed`] follows.
    pub fn join_lobby(&mut self, target: Target, password: &str) -> Result<()> {
        let password_key = admission::password_key(&self.cx.config, password)?;
        self.start_afresh()?;
        self.role = Role::Joining(Box::new(Joining::new(&mut self.cx, target, password_key)));
        self.changed();
        Ok(())
    }

    pub(super) fn start_afresh(&mut self) -> Result<()> {
        ensure!(
            self.role.is_alone(),
            WrongPhase,
            "this peer's lobby state is {:?}; leave first",
            self.lobby_state()
        );
        self.cx.end_match(self.role.leaving());
        self.record();
        self.cx.set_link_state(LinkState::None);
        (self.cx.standing, self.cx.play, self.cx.is_play_outdated) =
            (Standing::None, Play::None, false);
        (self.cx.turn_timer, self.cx.answering, self.cx.is_owner) = Default::default();
        Ok(())
    }

    /// Leaves the lobby and its match, or gives up entering one. In no lobby it does nothing. When
    /// a host leaves, those who stay choose another.
    pub fn leave_lobby(&mut self) {
        self.leave_for(Ending::new(Reason::Left, "the player left"));
    }

    /// The others hear only that we left.
    pub(in crate::peer) fn leave_for(&mut self, ours: Ending) {
        let theirs = match self.is_host() {
            true => Ending::new(Reason::HostLeft, "the host left"),
            false => Ending::new(Reason::Left, "the player left"),
        };
        self.leave(ours, theirs);
    }

    /// Closes the lobby for everyone.
    pub fn disband_lobby(&mut self) -> Result<()> {
        self.as_host(|host, cx| {
            host.set_key(cx, keys::DISBANDED, "true");
            Ok(())
        })?;
        let ending = Ending::new(Reason::Disbanded, "the host closed the lobby");
        self.leave(ending.clone(), ending);
        Ok(())
    }

    fn leave(&mut self, ours: Ending, theirs: Ending) {
        self.cx.end_match(self.role.leaving());
        self.cx.set_link_state(LinkState::None);
        self.exit(ours, theirs);
        self.changed();
    }

    /// Closes a member's link, and bans its identity for as long as the lobby lasts.
    pub fn kick(&mut self, member: MemberId) -> Result<()> {
        self.as_host(|host, cx| host.kick(cx, member))
    }

    /// Starts a search for this game's public lobbies. `text` is part of a room's name or a whole
    /// room code, or empty for all. [`Event::SearchFinished`] follows.
    pub fn search(&mut self, text: &str, include_playing: bool) -> Result<()> {
        let text = self.cx.config.limits.check_name("the text to search for", text)?.into();
        let query = Query { game: self.cx.config.game.clone(), text, include_playing };
        self.cx.commands.push_back(Command::Search(query));
        self.changed();
        Ok(())
    }

    /// What the latest search found.
    pub fn listings(&self) -> &[Listing] {
        &self.listings
    }

    /// Sets a key of the lobby's public data, or with an empty value removes it. Of the library's
    /// own keys only `RoomName` can be set.
    pub fn set_lobby_data(&mut self, key: &str, value: &str) -> Result<()> {
        self.as_host(|host, cx| {
            let data = data::with(&host.lobby.data, key, value, &cx.config)?;
            if data != host.lobby.data {
                host.change(cx, Change::Data(data));
            }
            Ok(())
        })
    }

    /// Sets the lobby's settings, and sends them to everyone if they changed.
    pub fn set_settings(&mut self, settings: &[u8]) -> Result<()> {
        self.as_host(|host, cx| {
            check_size("the settings' size", settings.len(), cx.config.limits.payload_bytes)?;
            if host.lobby.settings != settings {
                host.change(cx, Change::Settings(Bytes::copy_from_slice(settings)));
            }
            Ok(())
        })
    }

    /// Asks the host for the settings again. [`Event::SettingsChanged`] follows.
    pub fn request_settings(&mut self) -> Result<()> {
        match &mut self.role {
            Role::Host(_) => self.cx.events.push(Event::SettingsChanged),
            Role::Member(member) => member.send(&self.cx, ToHost::SendSettings)?,
            Role::Parted(_) => {}
            _ => return Err(no_lobby()),
        }
        self.changed();
        Ok(())
    }
}
