//! Invites: Steam's own, once the player has accepted one, and those sent from inside the game.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::api::{Callback, Steam};
use super::board::{self, Mark};
use super::target;
use crate::codec;
use crate::ids::{LobbyId, MemberId};
use crate::link::{Notice, SocialNews};
use crate::time::Time;

/// One user's invites count once in this time, and a session lasts as long.
const QUIET: Duration = Duration::from_secs(20);
/// How many users may have a session with us, or an invite counted, at once.
const MAX_SENDERS: usize = 32;
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_LOOKUPS: usize = 16;
const MAX_INVITE_BYTES: usize = 1024;
const MAGIC: [u8; 8] = *b"instep\0\x01";

/// A process's command line never changes, and only its first peer should act on it.
static COLD_STARTS: Mutex<BTreeSet<(MemberId, LobbyId)>> = Mutex::new(BTreeSet::new());

#[derive(Serialize, Deserialize)]
struct Invite {
    magic: [u8; 8],
    game: String,
    lobby: LobbyId,
    name: String,
}

pub struct Invites {
    game: String,
    channel: i32,
    takes_game_invites: bool,
    /// Those with whom we have a session, and when to close it.
    sessions: BTreeMap<MemberId, Time>,
    /// Those whose invite we passed on, and from when we would again.
    heard: BTreeMap<MemberId, Time>,
    /// Accepted invites whose lobby may be the game's own. With the friend, and when to stop
    /// asking.
    lookups: BTreeMap<LobbyId, (Option<MemberId>, Time)>,
    cold_start: Option<LobbyId>,
}

impl Invites {
    pub fn new(steam: &Steam, game: &str, channel: i32, takes_game_invites: bool) -> Self {
        let words: Vec<_> =
            std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
        let lines = [words.join(" "), steam.launch_command_line()];
        let cold_start = lines.iter().find_map(|line| target::in_command_line(line));
        let (sessions, heard, lookups) = Default::default();
        Self {
            game: game.into(),
            channel,
            takes_game_invites,
            sessions,
            heard,
            lookups,
            cold_start,
        }
    }

    pub fn send(&mut self, steam: &Steam, now: Time, to: MemberId, lobby: LobbyId, name: String) {
        let invite = Invite { magic: MAGIC, game: self.game.clone(), lobby, name };
        steam.send_to_user(to, self.channel, &codec::encode(&invite));
        self.sessions.insert(to, now + QUIET);
    }

    pub fn handle_callback(
        &mut self,
        steam: &Steam,
        now: Time,
        callback: &Callback,
        notices: &mut VecDeque<Notice>,
    ) {
        match *callback {
            Callback::JoinRequested { lobby, friend } => self.look_up(steam, now, lobby, friend),
            Callback::PresenceJoin { ref connect, friend } => {
                if let Some(lobby) = target::in_command_line(connect) {
                    self.look_up(steam, now, lobby, friend);
                }
            }
            // While its data is blank we wait, and in the end pass it on. So too a lobby that is
            // gone, so that the player is told why nothing happens.
            Callback::DataUpdate { lobby, exists }
                if self.lookups.contains_key(&lobby)
                    && !(exists && board::is_blank(steam, lobby)) =>
            {
                if let Some((from, _)) = self.lookups.remove(&lobby)
                    && (!exists || Mark::read(steam, lobby).is_some())
                {
                    notices.push_back(Notice::Social(SocialNews::JoinRequested { lobby, from }));
                }
            }
            Callback::SessionRequest(user)
                if self.takes_game_invites && self.sessions.len() < MAX_SENDERS =>
            {
                steam.accept_session(user);
                self.sessions.entry(user).or_insert(now + QUIET);
            }
            _ => {}
        }
    }

    fn look_up(&mut self, steam: &Steam, now: Time, lobby: LobbyId, friend: MemberId) {
        if target::is_lobby(lobby) && self.lookups.len() < MAX_LOOKUPS {
            let wait =
                if steam.request_lobby_data(lobby) { LOOKUP_TIMEOUT } else { Duration::ZERO };
            self.lookups.insert(lobby, ((friend.0 != 0).then_some(friend), now + wait));
        }
    }

    pub fn update(&mut self, steam: &Steam, now: Time, notices: &mut VecDeque<Notice>) {
        if let Some(lobby) = self.cold_start.take()
            && COLD_STARTS.lock().insert((steam.id(), lobby))
        {
            self.look_up(steam, now, lobby, MemberId(0));
        }
        for (lobby, (from, _)) in self.lookups.extract_if(.., |_, (_, deadline)| now >= *deadline) {
            notices.push_back(Notice::Social(SocialNews::JoinRequested { lobby, from }));
        }

        self.heard.retain(|_, until| now < *until);
        // Steam lets anyone to whom we have written answer, so the channel is drained then too.
        if self.takes_game_invites || !self.sessions.is_empty() {
            steam.receive_from_users(self.channel, |from, bytes| {
                notices.extend(self.read(now, from, bytes).map(Notice::Social));
            });
        }
        for (user, _) in self.sessions.extract_if(.., |_, until| now >= *until) {
            close(steam, user, self.channel, self.takes_game_invites);
        }
    }

    fn read(&mut self, now: Time, from: MemberId, bytes: &[u8]) -> Option<SocialNews> {
        let is_welcome = self.takes_game_invites
            && self.heard.len() < MAX_SENDERS
            && !self.heard.contains_key(&from);
        let bytes = Some(bytes).filter(|bytes| is_welcome && bytes.len() <= MAX_INVITE_BYTES)?;
        let Invite { magic, game, lobby, name } = codec::decode(bytes).ok()?;
        let is_sound = magic == MAGIC
            && game == self.game
            && target::is_lobby(lobby)
            && !name.contains(char::is_control);
        is_sound.then(|| {
            self.heard.insert(from, now + QUIET);
            SocialNews::Invited { lobby, from, name }
        })
    }

    pub fn release(&mut self, steam: &Steam) {
        // One that the game never heard of is left for its next peer.
        COLD_STARTS
            .lock()
            .retain(|(user, lobby)| *user != steam.id() || !self.lookups.contains_key(lobby));
        for user in std::mem::take(&mut self.sessions).into_keys() {
            close(steam, user, self.channel, self.takes_game_invites);
        }
    }
}

/// Steam keeps all that an accepted stranger sends on any channel, until the whole session is
/// closed. If we accept nobody, the session may be the game's, and only our channel is ours to
/// close.
fn close(steam: &Steam, user: MemberId, channel: i32, is_whole: bool) {
    match is_whole {
        true => steam.close_session(user),
        false => steam.close_channel(user, channel),
    }
}
