//! What only a server offers: logging in, the queue, and verdicts.

use std::time::Duration;

use bytes::Bytes;

use crate::codes::Visibility;
use crate::error::{Result, ensure};
use crate::link::checked_token;
use crate::link::{Advert, Command, Service, keys};
use crate::lobby::{LobbyOptions, admission, data};
use crate::peer::quest::Quest;
use crate::peer::{Peer, Role};

/// What a player looks for in the queue. Those who meet also have one game, version and content.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct QueueOptions {
    /// How many players a room has, from 1 to 64.
    pub room_size: u32,
    /// Any text of the game's own, such as a map's name or "ranked". Only equal ones meet.
    pub pool: String,
    /// How long it may take until a room is full.
    pub timeout: Duration,
}

impl Default for QueueOptions {
    fn default() -> Self {
        Self { room_size: 2, pool: String::new(), timeout: Duration::from_secs(60) }
    }
}

impl Peer {
    fn check_server(&self) -> Result<()> {
        ensure!(self.cx.has_server, PlatformFailed, "this platform has no server");
        Ok(())
    }

    /// Replaces the token that a login shows. Unless we are online, it tries one now.
    pub fn use_token(&mut self, token: &str) -> Result<()> {
        self.check_server()?;
        self.ask_server(Service::UseToken(checked_token(token)?));
        Ok(())
    }

    /// Enters the server's queue. [`crate::Event::LobbyEntered`] follows, and
    /// [`crate::Event::MatchFound`] when that lobby is full. [`Peer::leave_lobby`] cancels.
    pub fn find_match(&mut self, options: &QueueOptions) -> Result<()> {
        self.check_server()?;
        let (config, size) = (&self.cx.config, options.room_size);
        let mut data = data::initial(config, "")?;
        data.insert(keys::QUEUE.into(), data::queue_name(config, size, &options.pool)?);
        let lobby = LobbyOptions { max_members: size, ..LobbyOptions::default() };
        let terms = admission::terms(config, &lobby)?;
        let advert =
            Advert { visibility: Visibility::Private, members: 1, max_members: size, data };
        self.start_afresh()?;
        self.quest = Some(Quest::new(&self.cx, advert, terms, options.timeout));
        self.role = Role::Queued;
        self.changed();
        Ok(())
    }

    /// Has the queue for rooms of this size fill the lobby that we host, up to its `max_members`,
    /// whenever no match is running. A size of 0 stops that.
    pub fn fill_from_queue(&mut self, room_size: u32, pool: &str) -> Result<()> {
        self.check_server()?;
        self.as_host(|host, cx| {
            let is_open = host.lobby.terms.password_key.is_none();
            ensure!(is_open, WrongPhase, "the queue cannot fill a lobby that has a password");
            let name = (room_size > 0).then(|| data::queue_name(&cx.config, room_size, pool));
            host.set_key(cx, keys::QUEUE, &name.transpose()?.unwrap_or_default());
            Ok(())
        })
    }

    /// Sends a replay to the server's verifier. [`crate::Event::ReplayJudged`] follows.
    pub fn submit_replay(&mut self, replay: &[u8]) -> Result<()> {
        self.check_server()?;
        ensure!(!replay.is_empty(), BadArgument, "the replay is empty");
        ensure!(!self.awaits_verdict, Busy, "the last replay has no verdict yet");
        self.awaits_verdict = true;
        let (game, game_version) =
            (self.cx.config.game.clone(), self.cx.config.game_version.clone());
        self.ask_server(Service::Submit {
            game,
            game_version,
            replay: Bytes::copy_from_slice(replay),
        });
        Ok(())
    }

    fn ask_server(&mut self, service: Service) {
        self.cx.commands.push_back(Command::Service(service));
        self.changed();
    }
}
