//! Friends, avatars and invites. Each call is carried out in the game's next update.

use crate::codes::{AvatarSize, PlatformState};
use crate::error::{Result, ensure};
use crate::ids::MemberId;
use crate::link::{Command, Friend, Social};
use crate::peer::Peer;

/// How many of these calls may wait for one update.
const MAX_ERRANDS: u32 = 256;

impl Peer {
    /// Whether the platform's own service is there.
    pub fn platform_state(&self) -> PlatformState {
        self.platform_state
    }

    /// Asks for the player's friends. [`crate::Event::FriendsChanged`] follows, and comes again
    /// whenever one of them changes.
    pub fn watch_friends(&mut self) -> Result<()> {
        self.errand(Social::ListFriends)
    }

    /// The friends, as of the latest [`crate::Event::FriendsChanged`].
    pub fn friends(&self) -> &[Friend] {
        &self.friends
    }

    /// Asks for any user's avatar. Exactly one [`crate::Event::Avatar`] follows, unless the
    /// platform goes.
    pub fn fetch_avatar(&mut self, user: MemberId, size: AvatarSize) -> Result<()> {
        self.errand(Social::FetchAvatar(check_user(user)?, size))
    }

    /// Invites a friend to our lobby, through the platform's own chat.
    pub fn invite_friend(&mut self, friend: MemberId) -> Result<()> {
        self.invite(Social::InviteFriend(check_user(friend)?))
    }

    /// Opens the platform's overlay, for the player to pick friends to invite.
    pub fn open_invite_overlay(&mut self) -> Result<()> {
        self.invite(Social::OpenInviteOverlay)
    }

    /// Invites any user who is running this game, which gets [`crate::Event::Invited`].
    pub fn invite_in_game(&mut self, user: MemberId) -> Result<()> {
        self.invite(Social::SendInvite(check_user(user)?, self.cx.config.player_name.clone()))
    }

    fn invite(&mut self, invite: Social) -> Result<()> {
        self.check_friends()?;
        self.lobby()?;
        self.errand(invite)
    }

    fn check_friends(&self) -> Result<()> {
        ensure!(
            self.has_friends,
            PlatformFailed,
            "this platform has no friends; share the lobby's invite instead"
        );
        ensure!(
            self.platform_state != PlatformState::Gone,
            PlatformFailed,
            "the platform's client has quit"
        );
        Ok(())
    }

    fn errand(&mut self, errand: Social) -> Result<()> {
        self.check_friends()?;
        ensure!(
            self.errands < MAX_ERRANDS,
            Busy,
            "{MAX_ERRANDS} such calls are waiting; update the peer"
        );
        self.errands += 1;
        self.cx.commands.push_back(Command::Social(errand));
        self.changed();
        Ok(())
    }
}

fn check_user(user: MemberId) -> Result<MemberId> {
    ensure!(user.0 != 0, BadArgument, "no user has the id 0");
    Ok(user)
}
