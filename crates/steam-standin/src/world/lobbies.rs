//! Lobbies. Steam's servers have the truth, and each client a view that follows it late.

use std::collections::BTreeMap;

use super::{ClientId, Refusal, World};
use crate::layout::Callback;

// `ELobbyType`.
pub const PRIVATE: i32 = 0;
pub const FRIENDS_ONLY: i32 = 1;
pub const PUBLIC: i32 = 2;
pub const INVISIBLE: i32 = 3;
// `EChatMemberStateChange`. A member who drops out has two bits set.
pub const ENTERED: u32 = 0x1;
pub const LEFT: u32 = 0x2;
pub const DISCONNECTED: u32 = LEFT | 0x4;
// `EChatRoomEnterResponse`.
pub const SUCCESS: u32 = 1;
pub const DOES_NOT_EXIST: u32 = 2;
pub const NOT_ALLOWED: u32 = 3;
pub const FULL: u32 = 4;
pub const ERROR: u32 = 5;

const FIRST_LOBBY_ID: u64 = 0x0186_0000_9D2C_5680;
const MAX_MEMBERS: i32 = 250;
const MAX_KEY_BYTES: usize = 255;
const MAX_VALUE_BYTES: usize = 8192;

/// A lobby at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LobbyView {
    /// The one member who may change it.
    pub owner: u64,
    /// In the order of joining.
    pub members: Vec<u64>,
    /// An `ELobbyType`: 0 private, 1 friends only, 2 public, 3 invisible.
    pub kind: i32,
    /// The most members.
    pub limit: i32,
    /// Each key is spelled as it was first set.
    pub data: BTreeMap<String, String>,
}

static UNKNOWN: LobbyView =
    LobbyView { owner: 0, members: Vec::new(), kind: PRIVATE, limit: 0, data: BTreeMap::new() };

impl LobbyView {
    /// The value of a key in either case, or an empty string.
    pub fn get(&self, key: &str) -> &str {
        self.data.iter().find(|(it, _)| it.eq_ignore_ascii_case(key)).map_or("", |(_, value)| value)
    }

    fn set(&mut self, key: &str, value: &str) {
        let spelling = self.data.keys().find(|it| it.eq_ignore_ascii_case(key));
        let key = spelling.map_or(key, String::as_str).to_owned();
        if value.is_empty() {
            self.data.remove(&key);
        } else {
            self.data.insert(key, value.into());
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.members.len() >= self.limit as usize
    }

    pub(super) fn seen_from_outside(&self) -> Self {
        Self { owner: 0, members: Vec::new(), ..self.clone() }
    }
}

impl World {
    /// What a client knows of a lobby, which may be nothing.
    pub fn view(&self, client: ClientId, lobby: u64) -> &LobbyView {
        self.client(client).views.get(&lobby).unwrap_or(&UNKNOWN)
    }

    pub fn create_lobby(&mut self, client: ClientId, kind: i32, limit: i32) -> u64 {
        let call = self.next_serial().into();
        self.later(client, move |world| {
            let owner = world.user_of(client);
            let valid = (PRIVATE..=INVISIBLE).contains(&kind) && (1..=MAX_MEMBERS).contains(&limit);
            if !valid || !world.is_online(owner) {
                let refusal = if valid { Refusal::NoConnection } else { Refusal::InvalidParam };
                let failed = Callback::Created { lobby: 0, result: refusal as i32 };
                return world.later(client, move |world| world.complete(client, call, failed));
            }
            let lobby = FIRST_LOBBY_ID + u64::from(world.next_serial());
            world.lobbies.insert(lobby, LobbyView { owner, kind, limit, ..UNKNOWN.clone() });
            world.admit(client, lobby);
            world.later(client, move |world| {
                world.complete(client, call, Callback::Created { lobby, result: 1 });
                world.deliver(client, Callback::Entered { lobby, response: SUCCESS });
            });
            world.update(client, lobby, Some(Callback::LobbyData { lobby, exists: true }));
        });
        call
    }

    pub fn join_lobby(&mut self, client: ClientId, lobby: u64) -> u64 {
        let call = self.next_serial().into();
        self.later(client, move |world| {
            let response = world.response(world.user_of(client), lobby);
            if response == SUCCESS {
                world.admit(client, lobby);
            }
            let entered = Callback::Entered { lobby, response };
            world.later(client, move |world| world.complete(client, call, entered));
            if response == SUCCESS {
                world.update(client, lobby, Some(Callback::LobbyData { lobby, exists: true }));
            }
        });
        call
    }

    fn response(&self, user: u64, id: u64) -> u32 {
        let invited = self.user(user).invites.iter().any(|&(lobby, _)| lobby == id);
        let is_friend = |&member: &u64| self.is_self_or_friend(user, member);
        match self.lobbies.get(&id) {
            _ if !self.is_online(user) => ERROR,
            None => DOES_NOT_EXIST,
            Some(lobby) if lobby.members.contains(&user) => SUCCESS,
            Some(lobby) if lobby.is_full() => FULL,
            Some(lobby) if lobby.kind != FRIENDS_ONLY || invited => SUCCESS,
            Some(lobby) if lobby.members.iter().any(is_friend) => SUCCESS,
            Some(_) => NOT_ALLOWED,
        }
    }

    fn admit(&mut self, client: ClientId, lobby: u64) {
        let user = self.user_of(client);
        let members = &mut self.lobby_mut(lobby).members;
        if !members.contains(&user) {
            members.push(user);
            self.broadcast(lobby, &Callback::MemberChanged { lobby, user, change: ENTERED });
            self.announce_game(user);
        }
        self.client_mut(client).joined.insert(lobby);
        self.update(client, lobby, None);
    }

    pub fn leave_lobby(&mut self, client: ClientId, lobby: u64) {
        self.leave(client, lobby, LEFT);
    }

    pub(super) fn leave_all_lobbies(&mut self, client: ClientId, change: u32) -> Vec<u64> {
        let lobbies: Vec<_> = self.client(client).joined.iter().copied().collect();
        lobbies.iter().for_each(|&lobby| self.leave(client, lobby, change));
        lobbies
    }

    fn leave(&mut self, client: ClientId, id: u64, change: u32) {
        let user = self.user_of(client);
        if !self.client_mut(client).joined.remove(&id) {
            return;
        }
        self.client_mut(client).views.remove(&id);
        match self.is_unplugged(user) && change == LEFT {
            true => self.haunt(id, user),
            false => self.remove(id, user, change),
        }
    }

    /// Keeps a user who has gone without a word in its lobby, as the owner too, for a while.
    pub(super) fn haunt(&mut self, lobby: u64, user: u64) {
        let due = self.after_grace(move |world| {
            if world.ghosts.get(&(lobby, user)) == Some(&world.now) {
                world.remove(lobby, user, DISCONNECTED);
            }
        });
        self.ghosts.insert((lobby, user), due);
    }

    /// Takes a user out of a lobby, unless another of its clients is there.
    fn remove(&mut self, id: u64, user: u64, change: u32) {
        self.ghosts.remove(&(id, user));
        if self.clients.values().any(|other| other.user == user && other.joined.contains(&id)) {
            return;
        }
        self.announce_game(user);
        let lobby = self.lobby_mut(id);
        lobby.members.retain(|&member| member != user);
        // Steam promises no particular successor, so this is the least convenient one.
        let Some(&newest) = lobby.members.last() else {
            self.lobbies.remove(&id);
            return;
        };
        let was_owner = lobby.owner == user;
        if was_owner {
            lobby.owner = newest;
        }
        self.broadcast(id, &Callback::MemberChanged { lobby: id, user, change });
        if was_owner {
            self.broadcast(id, &Callback::LobbyData { lobby: id, exists: true });
        }
    }

    pub fn set_lobby_kind(&mut self, client: ClientId, lobby: u64, kind: i32) -> bool {
        (PRIVATE..=INVISIBLE).contains(&kind) && self.edit(client, lobby, |it| it.kind = kind)
    }

    pub fn set_lobby_owner(&mut self, client: ClientId, lobby: u64, owner: u64) -> bool {
        self.lobbies.get(&lobby).is_some_and(|lobby| lobby.members.contains(&owner))
            && self.edit(client, lobby, |lobby| lobby.owner = owner)
    }

    pub fn set_lobby_data(&mut self, client: ClientId, lobby: u64, key: &str, value: &str) -> bool {
        self.fits(client, "lobby key", key, MAX_KEY_BYTES)
            && self.fits(client, "lobby value", value, MAX_VALUE_BYTES)
            && !key.is_empty()
            && self.edit(client, lobby, |lobby| lobby.set(key, value))
    }

    /// Makes a change if the client is the owner, which reads its own data back at once.
    fn edit(&mut self, client: ClientId, id: u64, change: impl FnOnce(&mut LobbyView)) -> bool {
        let user = self.user_of(client);
        let owns = self.view(client, id).owner == user && self.lobbies[&id].owner == user;
        if !owns || self.is_unplugged(user) {
            return false;
        }
        let lobby = self.lobby_mut(id);
        let before = lobby.clone();
        change(lobby);
        if *lobby != before {
            let data = lobby.data.clone();
            self.client_mut(client).views.entry(id).and_modify(|view| view.data = data);
            self.broadcast(id, &Callback::LobbyData { lobby: id, exists: true });
        }
        true
    }

    pub fn request_lobby_data(&mut self, client: ClientId, lobby: u64) -> bool {
        let online = self.is_online(self.user_of(client));
        if online {
            self.later(client, move |world| {
                let view = world.lobbies.get(&lobby).map(LobbyView::seen_from_outside);
                world.later(client, move |world| {
                    world.deliver(client, Callback::LobbyData { lobby, exists: view.is_some() });
                    world.glimpse(client, lobby, view.unwrap_or_else(|| UNKNOWN.clone()));
                });
            });
        }
        online
    }

    /// Shows a client a lobby, unless it knows more as a member.
    pub(super) fn glimpse(&mut self, client: ClientId, lobby: u64, view: LobbyView) {
        if self.view(client, lobby).members.is_empty() {
            self.client_mut(client).views.insert(lobby, view);
        }
    }

    pub fn invite(&mut self, client: ClientId, lobby: u64, invitee: u64) -> bool {
        let friend = self.user_of(client);
        let is_member = self.client(client).joined.contains(&lobby);
        if is_member && let Some(user) = self.users.get_mut(&invitee) {
            user.invites.push((lobby, friend));
            self.post_to_user(invitee, &Callback::Invited { lobby, friend });
        }
        is_member
    }

    pub fn accept_invite(&mut self, user: u64) {
        let invite = self.user(user).invites.last();
        let &(lobby, friend) = invite.unwrap_or_else(|| panic!("nobody has invited {user}"));
        self.post_to_user(user, &Callback::JoinRequested { lobby, friend });
    }

    fn broadcast(&mut self, lobby: u64, notice: &Callback) {
        for client in self.clients_where(|client| client.joined.contains(&lobby)) {
            self.update(client, lobby, Some(notice.clone()));
        }
    }

    /// Tells a client what it missed while it was unplugged.
    pub(super) fn catch_up(&mut self, client: ClientId) {
        for lobby in self.client(client).joined.clone() {
            self.update(client, lobby, Some(Callback::LobbyData { lobby, exists: true }));
        }
    }

    /// Sends a member the lobby as it is now.
    fn update(&mut self, id: ClientId, lobby: u64, notice: Option<Callback>) {
        let mut view = self.lobbies[&lobby].clone();
        self.later(id, move |world| {
            if !world.client(id).joined.contains(&lobby) || world.is_unplugged(world.user_of(id)) {
                return;
            }
            // An echo of the owner's earlier write must not undo a later one.
            if world.lobbies[&lobby].owner == world.user_of(id) {
                view.data = world.lobbies[&lobby].data.clone();
            }
            let client = world.client_mut(id);
            client.downloads.names.extend(&view.members);
            client.views.insert(lobby, view);
            if let Some(notice) = notice {
                world.deliver(id, notice);
            }
        });
    }

    fn lobby_mut(&mut self, id: u64) -> &mut LobbyView {
        self.lobbies.get_mut(&id).expect("a lobby lasts as long as it has a member")
    }
}
