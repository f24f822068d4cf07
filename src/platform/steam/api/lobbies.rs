//! `ISteamMatchmaking`. Each of these may wait for the Steam client.

use super::fields::{Blank, Fields};
use super::sys::{ELobbyComparison, ELobbyDistanceFilter, ELobbyType};
use super::{Steam, c_text, copy_text};
use crate::codes::Visibility;
use crate::ids::{LobbyId, MemberId};

const MAX_KEY_BYTES: usize = 255;
const MAX_VALUE_BYTES: usize = 8191;
/// More than Steam allows, or than a host of ours writes.
const MAX_MEMBERS: i32 = 256;
const MAX_KEYS: i32 = 2048;

fn kind(visibility: Visibility) -> i32 {
    (match visibility {
        Visibility::Public => ELobbyType::k_ELobbyTypePublic,
        Visibility::FriendsOnly => ELobbyType::k_ELobbyTypeFriendsOnly,
        Visibility::Private => ELobbyType::k_ELobbyTypePrivate,
    }) as i32
}

impl Steam {
    pub fn create_lobby(&self, visibility: Visibility, limit: i32) {
        call!(self.matchmaking, ISteamMatchmaking_CreateLobby(kind(visibility), limit));
    }

    pub fn join_lobby(&self, lobby: LobbyId) {
        call!(self.matchmaking, ISteamMatchmaking_JoinLobby(lobby.0));
    }

    pub fn leave_lobby(&self, lobby: LobbyId) {
        call!(self.matchmaking, ISteamMatchmaking_LeaveLobby(lobby.0));
    }

    pub fn set_visibility(&self, lobby: LobbyId, visibility: Visibility) -> bool {
        call!(self.matchmaking, ISteamMatchmaking_SetLobbyType(lobby.0, kind(visibility)))
    }

    pub fn member_limit(&self, lobby: LobbyId) -> i32 {
        call!(self.matchmaking, ISteamMatchmaking_GetLobbyMemberLimit(lobby.0))
    }

    /// `None` unless we are in the lobby.
    pub fn owner(&self, lobby: LobbyId) -> Option<MemberId> {
        let owner = call!(self.matchmaking, ISteamMatchmaking_GetLobbyOwner(lobby.0));
        (owner != 0).then_some(MemberId(owner))
    }

    pub fn set_owner(&self, lobby: LobbyId, owner: MemberId) {
        call!(self.matchmaking, ISteamMatchmaking_SetLobbyOwner(lobby.0, owner.0));
    }

    pub fn members(&self, lobby: LobbyId) -> Vec<MemberId> {
        let count = call!(self.matchmaking, ISteamMatchmaking_GetNumLobbyMembers(lobby.0));
        let member = |index| {
            call!(self.matchmaking, ISteamMatchmaking_GetLobbyMemberByIndex(lobby.0, index))
        };
        (0..count.min(MAX_MEMBERS)).map(member).map(MemberId).collect()
    }

    pub fn lobby_value(&self, lobby: LobbyId, key: &str) -> String {
        let key = c_text(key, MAX_KEY_BYTES);
        copy_text(call!(self.matchmaking, ISteamMatchmaking_GetLobbyData(lobby.0, key.as_ptr())))
    }

    /// An empty value removes the key. Says whether Steam took the change.
    pub fn set_lobby_value(&self, lobby: LobbyId, key: &str, value: &str) -> bool {
        let (key, value) = (c_text(key, MAX_KEY_BYTES), c_text(value, MAX_VALUE_BYTES));
        if value.is_empty() {
            // This fails for a key that is not there, which is as good.
            call!(self.matchmaking, ISteamMatchmaking_DeleteLobbyData(lobby.0, key.as_ptr()));
            return true;
        }
        call!(
            self.matchmaking,
            ISteamMatchmaking_SetLobbyData(lobby.0, key.as_ptr(), value.as_ptr())
        )
    }

    pub fn lobby_data(&self, lobby: LobbyId) -> impl Iterator<Item = (String, String)> {
        const KEY: usize = MAX_KEY_BYTES + 1;
        const VALUE: usize = MAX_VALUE_BYTES + 1;
        let count = call!(self.matchmaking, ISteamMatchmaking_GetLobbyDataCount(lobby.0));
        (0..count.min(MAX_KEYS)).filter_map(move |index| {
            let (mut key, mut value) = (Blank::<KEY>::new(), Blank::<VALUE>::new());
            let exists = call!(
                self.matchmaking,
                ISteamMatchmaking_GetLobbyDataByIndex(
                    lobby.0,
                    index,
                    key.out(),
                    KEY as i32,
                    value.out(),
                    VALUE as i32
                )
            );
            exists.then(|| (key.0.text_at(0), value.0.text_at(0)))
        })
    }

    /// Asks for the data of a lobby that we are not in, and says whether an answer will come.
    pub fn request_lobby_data(&self, lobby: LobbyId) -> bool {
        call!(self.matchmaking, ISteamMatchmaking_RequestLobbyData(lobby.0))
    }

    pub fn invite_to_lobby(&self, lobby: LobbyId, friend: MemberId) {
        call!(self.matchmaking, ISteamMatchmaking_InviteUserToLobby(lobby.0, friend.0));
    }

    /// Searches the whole world for lobbies whose data has these values.
    pub fn request_lobby_list(&self, filters: &[(&str, &str)]) {
        const EQUAL: i32 = ELobbyComparison::k_ELobbyComparisonEqual as i32;
        const WORLDWIDE: i32 = ELobbyDistanceFilter::k_ELobbyDistanceFilterWorldwide as i32;
        for (key, value) in filters {
            let (key, value) = (c_text(key, MAX_KEY_BYTES), c_text(value, MAX_VALUE_BYTES));
            call!(
                self.matchmaking,
                ISteamMatchmaking_AddRequestLobbyListStringFilter(
                    key.as_ptr(),
                    value.as_ptr(),
                    EQUAL
                )
            );
        }
        call!(self.matchmaking, ISteamMatchmaking_AddRequestLobbyListDistanceFilter(WORLDWIDE));
        call!(self.matchmaking, ISteamMatchmaking_RequestLobbyList());
    }

    pub fn listed_lobby(&self, index: u32) -> LobbyId {
        LobbyId(call!(self.matchmaking, ISteamMatchmaking_GetLobbyByIndex(index as i32)))
    }
}
