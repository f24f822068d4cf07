//! Friends, avatars and invites, on a platform that has them.

use bytes::Bytes;

use crate::codes::{AvatarSize, FriendStatus};
use crate::ids::{LobbyId, MemberId};

/// What a peer asks. An invite is to the lobby that we are in, and nothing answers it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Social {
    /// Answered by [`SocialNews::Friends`], and again whenever the list changes.
    ListFriends,
    /// Answered once, by [`SocialNews::Avatar`].
    FetchAvatar(MemberId, AvatarSize),
    /// Through the platform's own chat.
    InviteFriend(MemberId),
    OpenInviteOverlay,
    /// Straight to that user's game, with our name.
    SendInvite(MemberId, String),
}

/// What a platform tells, in a lobby or out of one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SocialNews {
    Friends(Vec<Friend>),
    Avatar(MemberId, Avatar),
    /// Another user's game sent an invite, which our player has yet to see.
    Invited {
        lobby: LobbyId,
        from: MemberId,
        name: String,
    },
    /// Our player accepted an invite, or chose to join a friend, outside the game.
    JoinRequested {
        lobby: LobbyId,
        from: Option<MemberId>,
    },
}

/// One of the player's friends.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Friend {
    /// Its member id, in any lobby.
    pub id: MemberId,
    /// Show it as plain text.
    pub name: String,
    /// Whether it is there.
    pub status: FriendStatus,
    /// Whether it is running this game.
    pub is_in_game: bool,
    /// The lobby of this game that it is in, if friends may see that.
    pub lobby: Option<LobbyId>,
}

/// A user's picture. One who has none gets an empty one.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Avatar {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Four bytes a pixel, the top row first.
    pub rgba: Bytes,
}
