//! The size of each of Steam's structs that we use, and the offsets of the fields that we read.
//!
//! They differ between Windows and the rest. This file names nothing but `sys`, so that a test can
//! build it against each system's bindings and compare it with Valve's headers.

use super::sys;

macro_rules! layouts {
    ($($module:ident = $struct:ident { $($constant:ident = $field:ident),* })+) => {
        $(
            pub mod $module {
                pub const SIZE: usize = size_of::<super::sys::$struct>();
                $(pub const $constant: usize = std::mem::offset_of!(super::sys::$struct, $field);)*
            }
        )+

        /// Each struct's name and size, and its fields' names and offsets.
        #[allow(dead_code, reason = "the layout test prints it")]
        pub const ALL: &[(&str, usize, &[(&str, usize)])] =
            &[$((stringify!($struct), $module::SIZE, &[$((stringify!($field), $module::$constant)),*])),+];
    };
}

layouts! {
    servers_connected = SteamServersConnected_t {}
    servers_disconnected = SteamServersDisconnected_t {}
    ipc_failure = IPCFailure_t { KIND = m_eFailureType }
    shutdown = SteamShutdown_t {}
    persona = PersonaStateChange_t { USER = m_ulSteamID, CHANGES = m_nChangeFlags }
    avatar = AvatarImageLoaded_t {}
    join_requested = GameLobbyJoinRequested_t { LOBBY = m_steamIDLobby, FRIEND = m_steamIDFriend }
    presence_join = GameRichPresenceJoinRequested_t { FRIEND = m_steamIDFriend, CONNECT = m_rgchConnect }
    entered = LobbyEnter_t { LOBBY = m_ulSteamIDLobby, RESPONSE = m_EChatRoomEnterResponse }
    data_update = LobbyDataUpdate_t { LOBBY = m_ulSteamIDLobby, SUCCESS = m_bSuccess }
    member_change = LobbyChatUpdate_t { LOBBY = m_ulSteamIDLobby }
    list = LobbyMatchList_t { COUNT = m_nLobbiesMatching }
    kicked = LobbyKicked_t { LOBBY = m_ulSteamIDLobby }
    created = LobbyCreated_t { RESULT = m_eResult, LOBBY = m_ulSteamIDLobby }
    status_change = SteamNetConnectionStatusChangedCallback_t { CONNECTION = m_hConn, INFO = m_info }
    session_request = SteamNetworkingMessagesSessionRequest_t { IDENTITY = m_identityRemote }

    dispatch = CallbackMsg_t { ID = m_iCallback, DATA = m_pubParam, LENGTH = m_cubParam }
    game_played = FriendGameInfo_t { GAME = m_gameID, LOBBY = m_steamIDLobby }
    identity = SteamNetworkingIdentity { KIND = m_eType, LENGTH = m_cbSize }
    setting = SteamNetworkingConfigValue_t {}
    message = SteamNetworkingMessage_t { DATA = m_pData, LENGTH = m_cbSize, SENDER = m_identityPeer }
    info = SteamNetConnectionInfo_t {
        IDENTITY = m_identityRemote,
        LISTENER = m_hListenSocket,
        STATE = m_eState,
        END_REASON = m_eEndReason,
        END_TEXT = m_szEndDebug
    }
    status = SteamNetConnectionRealTimeStatus_t {
        STATE = m_eState,
        PENDING_UNRELIABLE = m_cbPendingUnreliable,
        PENDING_RELIABLE = m_cbPendingReliable,
        UNACKNOWLEDGED = m_cbSentUnackedReliable
    }
}
