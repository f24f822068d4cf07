//! `ISteamFriends`, and the images that it names. Each of these may wait for the Steam client.

use super::fields::{Blank, Fields};
use super::layout::game_played;
use super::sys::EFriendFlags;
use super::{Steam, c_text, copy_text};
use crate::codes::{AvatarSize, FriendStatus};
use crate::ids::{LobbyId, MemberId};
use crate::link::{Avatar, Friend};

const ORDINARY_FRIENDS: i32 = EFriendFlags::k_EFriendFlagImmediate.0 as _;
/// More than Steam allows.
const MAX_FRIENDS: i32 = 4096;
const MAX_AVATAR_SIDE: u32 = 256;
const MAX_PRESENCE_KEY_BYTES: usize = 63;
const MAX_PRESENCE_VALUE_BYTES: usize = 255;

impl Steam {
    pub fn persona_name(&self) -> String {
        copy_text(call!(self.friends, ISteamFriends_GetPersonaName()))
    }

    pub fn friends(&self) -> Vec<Friend> {
        let (count, app_id) =
            (call!(self.friends, ISteamFriends_GetFriendCount(ORDINARY_FRIENDS)), self.app_id());
        let ids = (0..count.min(MAX_FRIENDS)).map(|index| {
            call!(self.friends, ISteamFriends_GetFriendByIndex(index, ORDINARY_FRIENDS))
        });
        ids.filter(|&id| id != 0).map(|id| self.friend(MemberId(id), app_id)).collect()
    }

    pub fn friend(&self, MemberId(id): MemberId, app_id: u32) -> Friend {
        let status = match call!(self.friends, ISteamFriends_GetFriendPersonaState(id)) {
            0 | 7 => FriendStatus::Offline,
            2 => FriendStatus::Busy,
            3 | 4 => FriendStatus::Away,
            _ => FriendStatus::Online,
        };
        let mut game = Blank::<{ game_played::SIZE }>::new();
        let is_playing = call!(self.friends, ISteamFriends_GetFriendGamePlayed(id, game.out()));
        // A game id has the app's in its low 24 bits.
        let is_in_game =
            is_playing && game.0.u64_at(game_played::GAME) & 0xff_ffff == app_id.into();
        let lobby =
            Some(game.0.u64_at(game_played::LOBBY)).filter(|&lobby| is_in_game && lobby != 0);
        let name = copy_text(call!(self.friends, ISteamFriends_GetFriendPersonaName(id)));
        Friend { id: MemberId(id), name, status, is_in_game, lobby: lobby.map(LobbyId) }
    }

    /// A user's avatar, which may be empty, or `None` while Steam is fetching it.
    pub fn avatar(&self, user: MemberId, size: AvatarSize) -> Option<Avatar> {
        if call!(self.friends, ISteamFriends_RequestUserInformation(user.0, false)) {
            return None;
        }
        let image = match size {
            AvatarSize::Small => call!(self.friends, ISteamFriends_GetSmallFriendAvatar(user.0)),
            AvatarSize::Medium => call!(self.friends, ISteamFriends_GetMediumFriendAvatar(user.0)),
            AvatarSize::Large => call!(self.friends, ISteamFriends_GetLargeFriendAvatar(user.0)),
        };
        match image {
            -1 => None,
            0 => Some(Avatar::default()),
            image => Some(self.image(image).unwrap_or_default()),
        }
    }

    fn image(&self, image: i32) -> Option<Avatar> {
        let (mut width, mut height) = (0, 0);
        let exists =
            call!(self.utils, ISteamUtils_GetImageSize(image, &raw mut width, &raw mut height));
        if !exists || width.max(height) > MAX_AVATAR_SIDE {
            return None;
        }
        let mut rgba = vec![0; (4 * width * height) as usize];
        let is_read = call!(
            self.utils,
            ISteamUtils_GetImageRGBA(image, rgba.as_mut_ptr(), rgba.len() as i32)
        );
        is_read.then(|| Avatar { width, height, rgba: rgba.into() })
    }

    /// An empty value removes the key.
    pub fn set_presence(&self, key: &str, value: &str) {
        let (key, value) =
            (c_text(key, MAX_PRESENCE_KEY_BYTES), c_text(value, MAX_PRESENCE_VALUE_BYTES));
        call!(self.friends, ISteamFriends_SetRichPresence(key.as_ptr(), value.as_ptr()));
    }

    pub fn open_invite_overlay(&self, lobby: LobbyId) {
        call!(self.friends, ISteamFriends_ActivateGameOverlayInviteDialog(lobby.0));
    }
}
