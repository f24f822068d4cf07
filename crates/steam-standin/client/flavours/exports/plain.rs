//! The functions whose arguments and results pass through as they are.

use std::ffi::c_char;

use steam_standin_client::Frame;
use steam_standin_client::layout::IDENTITY_BYTES;

use super::hub::call;
use super::memory::{bytes, lend_string, string};

type Text = *const c_char;

#[repr(transparent)]
struct Identity(*const u8);

trait Argument {
    /// # Safety
    /// A pointer is null or points to what Valve's header says.
    unsafe fn add(self, numbers: &mut Vec<u64>, texts: &mut Vec<&[u8]>);
}

trait Returned {
    fn from_answer(answer: Frame) -> Self;
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Argument for $type {
            unsafe fn add(self, numbers: &mut Vec<u64>, _: &mut Vec<&[u8]>) {
                numbers.push(self as u64);
            }
        }

        impl Returned for $type {
            fn from_answer(answer: Frame) -> Self {
                answer.number(0) as Self
            }
        }
    )*};
}

integers!(i32 u32 u64);

impl Argument for bool {
    unsafe fn add(self, numbers: &mut Vec<u64>, _: &mut Vec<&[u8]>) {
        numbers.push(self.into());
    }
}

impl Argument for Text {
    unsafe fn add(self, _: &mut Vec<u64>, texts: &mut Vec<&[u8]>) {
        // SAFETY: the caller vouches for the string.
        texts.push(unsafe { string(self) });
    }
}

impl Argument for Identity {
    unsafe fn add(self, _: &mut Vec<u64>, texts: &mut Vec<&[u8]>) {
        // SAFETY: the caller vouches for the identity.
        texts.push(unsafe { bytes(self.0, IDENTITY_BYTES) });
    }
}

impl Returned for () {
    fn from_answer(_: Frame) {}
}

impl Returned for bool {
    fn from_answer(answer: Frame) -> Self {
        answer.number(0) != 0
    }
}

impl Returned for Text {
    fn from_answer(answer: Frame) -> Self {
        lend_string(answer)
    }
}

macro_rules! functions {
    ($($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        #[unsafe(no_mangle)]
        #[allow(unused_mut)]
        unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? {
            let (mut numbers, mut texts) = (Vec::new(), Vec::new());
            $(
                // SAFETY: our caller keeps to Valve's header.
                unsafe { Argument::add($argument, &mut numbers, &mut texts) };
            )*
            Returned::from_answer(call(stringify!($name), &numbers, &texts))
        }
    )*};
}

functions! {
    SteamAPI_Shutdown();
    SteamAPI_IsSteamRunning() -> bool;
    SteamAPI_GetHSteamPipe() -> i32;
    SteamAPI_ManualDispatch_Init();
    SteamAPI_ManualDispatch_RunFrame(pipe: i32);
    SteamAPI_ManualDispatch_FreeLastCallback(pipe: i32);
    SteamAPI_ISteamUser_GetSteamID(this: u64) -> u64;
    SteamAPI_ISteamUser_BLoggedOn(this: u64) -> bool;
    SteamAPI_ISteamUtils_GetAppID(this: u64) -> u32;
    SteamAPI_ISteamFriends_GetPersonaName(this: u64) -> Text;
    SteamAPI_ISteamFriends_GetFriendCount(this: u64, flags: i32) -> i32;
    SteamAPI_ISteamFriends_GetFriendByIndex(this: u64, index: i32, flags: i32) -> u64;
    SteamAPI_ISteamFriends_GetFriendPersonaName(this: u64, user: u64) -> Text;
    SteamAPI_ISteamFriends_GetFriendPersonaState(this: u64, user: u64) -> i32;
    SteamAPI_ISteamFriends_RequestUserInformation(this: u64, user: u64, name_only: bool) -> bool;
    SteamAPI_ISteamFriends_GetSmallFriendAvatar(this: u64, user: u64) -> i32;
    SteamAPI_ISteamFriends_GetMediumFriendAvatar(this: u64, user: u64) -> i32;
    SteamAPI_ISteamFriends_GetLargeFriendAvatar(this: u64, user: u64) -> i32;
    SteamAPI_ISteamFriends_SetRichPresence(this: u64, key: Text, value: Text) -> bool;
    SteamAPI_ISteamFriends_ActivateGameOverlayInviteDialog(this: u64, lobby: u64);
    SteamAPI_ISteamMatchmaking_CreateLobby(this: u64, kind: i32, limit: i32) -> u64;
    SteamAPI_ISteamMatchmaking_JoinLobby(this: u64, lobby: u64) -> u64;
    SteamAPI_ISteamMatchmaking_LeaveLobby(this: u64, lobby: u64);
    SteamAPI_ISteamMatchmaking_SetLobbyType(this: u64, lobby: u64, kind: i32) -> bool;
    SteamAPI_ISteamMatchmaking_GetLobbyMemberLimit(this: u64, lobby: u64) -> i32;
    SteamAPI_ISteamMatchmaking_GetLobbyOwner(this: u64, lobby: u64) -> u64;
    SteamAPI_ISteamMatchmaking_SetLobbyOwner(this: u64, lobby: u64, user: u64) -> bool;
    SteamAPI_ISteamMatchmaking_GetNumLobbyMembers(this: u64, lobby: u64) -> i32;
    SteamAPI_ISteamMatchmaking_GetLobbyMemberByIndex(this: u64, lobby: u64, index: i32) -> u64;
    SteamAPI_ISteamMatchmaking_GetLobbyData(this: u64, lobby: u64, key: Text) -> Text;
    SteamAPI_ISteamMatchmaking_SetLobbyData(this: u64, lobby: u64, key: Text, value: Text) -> bool;
    SteamAPI_ISteamMatchmaking_DeleteLobbyData(this: u64, lobby: u64, key: Text) -> bool;
    SteamAPI_ISteamMatchmaking_GetLobbyDataCount(this: u64, lobby: u64) -> i32;
    SteamAPI_ISteamMatchmaking_RequestLobbyData(this: u64, lobby: u64) -> bool;
    SteamAPI_ISteamMatchmaking_InviteUserToLobby(this: u64, lobby: u64, user: u64) -> bool;
    SteamAPI_ISteamMatchmaking_RequestLobbyList(this: u64) -> u64;
    SteamAPI_ISteamMatchmaking_AddRequestLobbyListStringFilter(
        this: u64, key: Text, value: Text, how: i32
    );
    SteamAPI_ISteamMatchmaking_AddRequestLobbyListDistanceFilter(this: u64, distance: i32);
    SteamAPI_ISteamMatchmaking_GetLobbyByIndex(this: u64, index: i32) -> u64;
    SteamAPI_ISteamNetworkingUtils_InitRelayNetworkAccess(this: u64);
    SteamAPI_ISteamNetworkingSockets_CloseListenSocket(this: u64, socket: u32) -> bool;
    SteamAPI_ISteamNetworkingSockets_AcceptConnection(this: u64, connection: u32) -> i32;
    SteamAPI_ISteamNetworkingSockets_CloseConnection(
        this: u64, connection: u32, reason: i32, debug: Text, linger: bool
    ) -> bool;
    SteamAPI_ISteamNetworkingSockets_FlushMessagesOnConnection(this: u64, connection: u32) -> i32;
    SteamAPI_ISteamNetworkingMessages_AcceptSessionWithUser(this: u64, user: Identity) -> bool;
    SteamAPI_ISteamNetworkingMessages_CloseSessionWithUser(this: u64, user: Identity) -> bool;
    SteamAPI_ISteamNetworkingMessages_CloseChannelWithUser(
        this: u64, user: Identity, channel: i32
    ) -> bool;
}
