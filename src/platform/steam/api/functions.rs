//! Steam's flat functions, looked up at run time so that the plugin loads without Steam.
//!
//! Enums are integers here: those of `sys` are Rust enums, which an unknown value would break.

#![allow(non_snake_case, reason = "these are Valve's names")]

use std::ffi::{c_char, c_int, c_void};

use libloading::Library;
use steamworks::sys::SteamNetworkingConfigValue_t as Setting;

use crate::error::{Result, error};

pub type Interface = *mut c_void;
type Text = *const c_char;
/// A struct that is read or written as bytes, by the offsets in `layout`.
type In = *const u8;
type Out = *mut u8;
pub type Accessor = unsafe extern "C" fn() -> Interface;

/// Each name follows `SteamAPI_`. A flat function jumps to a fixed slot of its interface, so the
/// interface must be whichever version the same library's accessor gives.
pub mod accessors {
    pub const USER: &[&str] = &["SteamUser_v023", "SteamUser_v021"];
    pub const APPS: &[&str] = &["SteamApps_v009", "SteamApps_v008"];
    pub const UTILS: &[&str] = &["SteamUtils_v011", "SteamUtils_v010"];
    pub const FRIENDS: &[&str] = &["SteamFriends_v018", "SteamFriends_v017"];
    pub const MATCHMAKING: &[&str] = &["SteamMatchmaking_v009"];
    pub const NETWORKING_UTILS: &[&str] = &["SteamNetworkingUtils_SteamAPI_v004"];
    pub const SOCKETS: &[&str] =
        &["SteamNetworkingSockets_SteamAPI_v013", "SteamNetworkingSockets_SteamAPI_v012"];
    pub const MESSAGES: &[&str] = &["SteamNetworkingMessages_SteamAPI_v002"];
}

/// The first of `names` that the library exports.
///
/// # Safety
/// `F` is the type of that function, and is not called once the library is unloaded.
pub unsafe fn find<F: Copy>(library: &Library, names: &[&str]) -> Result<F> {
    // SAFETY: the caller vouches for the type.
    let lookup = |name| unsafe { library.get::<F>(format!("SteamAPI_{name}").as_bytes()) };
    names.iter().find_map(|name| Some(*lookup(name).ok()?)).ok_or_else(|| {
        error!(
            PlatformFailed,
            "Steam's library has no SteamAPI_{}, so it is older or newer than the SDKs that Instep \
             supports, 1.53a to 1.65a",
            names.join(" or ")
        )
    })
}

macro_rules! functions {
    ($(fn $name:ident($($argument:ty),*) $(-> $result:ty)?;)+) => {
        pub struct Functions {
            $(pub $name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)+
        }

        impl Functions {
            /// # Safety
            /// `library` is Steam's, and outlives every call.
            pub unsafe fn find(library: &Library) -> Result<Self> {
                // SAFETY: the types below are those of Steam's headers.
                unsafe { Ok(Self { $($name: find(library, &[stringify!($name)])?,)+ }) }
            }
        }
    };
}

functions! {
    fn Shutdown();
    fn IsSteamRunning() -> bool;
    fn GetHSteamPipe() -> i32;
    fn ManualDispatch_Init();
    fn ManualDispatch_RunFrame(i32);
    fn ManualDispatch_GetNextCallback(i32, Out) -> bool;
    fn ManualDispatch_FreeLastCallback(i32);

    fn ISteamUser_GetSteamID(Interface) -> u64;
    fn ISteamUser_BLoggedOn(Interface) -> bool;
    fn ISteamApps_GetLaunchCommandLine(Interface, Out, c_int) -> c_int;
    fn ISteamUtils_GetAppID(Interface) -> u32;
    fn ISteamUtils_GetImageSize(Interface, c_int, *mut u32, *mut u32) -> bool;
    fn ISteamUtils_GetImageRGBA(Interface, c_int, Out, c_int) -> bool;

    fn ISteamFriends_GetPersonaName(Interface) -> Text;
    fn ISteamFriends_GetFriendCount(Interface, c_int) -> c_int;
    fn ISteamFriends_GetFriendByIndex(Interface, c_int, c_int) -> u64;
    fn ISteamFriends_GetFriendPersonaName(Interface, u64) -> Text;
    fn ISteamFriends_GetFriendPersonaState(Interface, u64) -> c_int;
    fn ISteamFriends_GetFriendGamePlayed(Interface, u64, Out) -> bool;
    fn ISteamFriends_RequestUserInformation(Interface, u64, bool) -> bool;
    fn ISteamFriends_GetSmallFriendAvatar(Interface, u64) -> c_int;
    fn ISteamFriends_GetMediumFriendAvatar(Interface, u64) -> c_int;
    fn ISteamFriends_GetLargeFriendAvatar(Interface, u64) -> c_int;
    fn ISteamFriends_SetRichPresence(Interface, Text, Text) -> bool;
    fn ISteamFriends_ActivateGameOverlayInviteDialog(Interface, u64);

    fn ISteamMatchmaking_CreateLobby(Interface, c_int, c_int) -> u64;
    fn ISteamMatchmaking_JoinLobby(Interface, u64) -> u64;
    fn ISteamMatchmaking_LeaveLobby(Interface, u64);
    fn ISteamMatchmaking_SetLobbyType(Interface, u64, c_int) -> bool;
    fn ISteamMatchmaking_GetLobbyMemberLimit(Interface, u64) -> c_int;
    fn ISteamMatchmaking_GetLobbyOwner(Interface, u64) -> u64;
    fn ISteamMatchmaking_SetLobbyOwner(Interface, u64, u64) -> bool;
    fn ISteamMatchmaking_GetNumLobbyMembers(Interface, u64) -> c_int;
    fn ISteamMatchmaking_GetLobbyMemberByIndex(Interface, u64, c_int) -> u64;
    fn ISteamMatchmaking_GetLobbyData(Interface, u64, Text) -> Text;
    fn ISteamMatchmaking_SetLobbyData(Interface, u64, Text, Text) -> bool;
    fn ISteamMatchmaking_DeleteLobbyData(Interface, u64, Text) -> bool;
    fn ISteamMatchmaking_GetLobbyDataCount(Interface, u64) -> c_int;
    fn ISteamMatchmaking_GetLobbyDataByIndex(Interface, u64, c_int, Out, c_int, Out, c_int) -> bool;
    fn ISteamMatchmaking_RequestLobbyData(Interface, u64) -> bool;
    fn ISteamMatchmaking_InviteUserToLobby(Interface, u64, u64) -> bool;
    fn ISteamMatchmaking_RequestLobbyList(Interface) -> u64;
    fn ISteamMatchmaking_AddRequestLobbyListStringFilter(Interface, Text, Text, c_int);
    fn ISteamMatchmaking_AddRequestLobbyListDistanceFilter(Interface, c_int);
    fn ISteamMatchmaking_GetLobbyByIndex(Interface, c_int) -> u64;

    fn ISteamNetworkingUtils_InitRelayNetworkAccess(Interface);
    fn ISteamNetworkingSockets_CreateListenSocketP2P(Interface, c_int, c_int, *const Setting) -> u32;
    fn ISteamNetworkingSockets_CloseListenSocket(Interface, u32) -> bool;
    fn ISteamNetworkingSockets_ConnectP2P(Interface, In, c_int, c_int, *const Setting) -> u32;
    fn ISteamNetworkingSockets_AcceptConnection(Interface, u32) -> c_int;
    fn ISteamNetworkingSockets_CloseConnection(Interface, u32, c_int, Text, bool) -> bool;
    fn ISteamNetworkingSockets_SendMessageToConnection(Interface, u32, In, u32, c_int, *mut i64) -> c_int;
    fn ISteamNetworkingSockets_FlushMessagesOnConnection(Interface, u32) -> c_int;
    fn ISteamNetworkingSockets_ReceiveMessagesOnConnection(Interface, u32, *mut Out, c_int) -> c_int;
    fn ISteamNetworkingSockets_GetConnectionInfo(Interface, u32, Out) -> bool;
    fn ISteamNetworkingSockets_GetConnectionRealTimeStatus(Interface, u32, Out, c_int, Out) -> c_int;

    fn ISteamNetworkingMessages_SendMessageToUser(Interface, In, In, u32, c_int, c_int) -> c_int;
    fn ISteamNetworkingMessages_ReceiveMessagesOnChannel(Interface, c_int, *mut Out, c_int) -> c_int;
    fn ISteamNetworkingMessages_AcceptSessionWithUser(Interface, In) -> bool;
    fn ISteamNetworkingMessages_CloseSessionWithUser(Interface, In) -> bool;
    fn ISteamNetworkingMessages_CloseChannelWithUser(Interface, In, c_int) -> bool;
    fn SteamNetworkingMessage_t_Release(Out);
}
