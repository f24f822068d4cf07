//! The numbers that we write out, because Steam may send one that `sys`'s enums lack.

use crate::binding::{self, between};
use crate::sdk::{self, Packing};

/// Pieces of our source, with a C++ expression between backticks where a number stands.
const PIECES: &[(&str, &[&str])] = &[
    (
        "api/friends.rs",
        &[
            " `k_EPersonaStateOffline` | `k_EPersonaStateInvisible` => FriendStatus::Offline",
            " `k_EPersonaStateBusy` => FriendStatus::Busy",
            " `k_EPersonaStateAway` | `k_EPersonaStateSnooze` => FriendStatus::Away",
            "MAX_PRESENCE_KEY_BYTES: usize = `k_cchMaxRichPresenceKeyLength - 1`;",
            "MAX_PRESENCE_VALUE_BYTES: usize = `k_cchMaxRichPresenceValueLength - 1`;",
        ],
    ),
    (
        "api/sockets.rs",
        &[
            " `k_ESteamNetworkingConnectionState_Connecting` => Self::Connecting",
            " `k_ESteamNetworkingConnectionState_FindingRoute` => Self::FindingRoute",
            " `k_ESteamNetworkingConnectionState_Connected` => Self::Connected",
            "_Reliable } else { `k_nSteamNetworkingSend_Unreliable` }",
            "MAX_END_TEXT_BYTES: usize = `k_cchSteamNetworkingMaxConnectionCloseReason - 1`;",
        ],
    ),
    (
        "api/fields.rs",
        &["STEAM_ID_OFFSET: usize = layout::identity::LENGTH + \
           `offsetof(SteamNetworkingIdentity, m_steamID64) \
           - offsetof(SteamNetworkingIdentity, m_cbSize)`;"],
    ),
    ("api/lobbies.rs", &["MAX_KEY_BYTES: usize = `k_nMaxLobbyKeyLength`;"]),
    ("link.rs", &["FIRST_APP_CODE: i32 = `k_ESteamNetConnectionEnd_App_Min`;"]),
    (
        "membership/answers.rs",
        &[
            "SUCCESS: u32 = `k_EChatRoomEnterResponseSuccess`;",
            "DOES_NOT_EXIST: u32 = `k_EChatRoomEnterResponseDoesntExist`;",
            "NOT_ALLOWED: u32 = `k_EChatRoomEnterResponseNotAllowed`;",
            " `k_EChatRoomEnterResponseFull` => (Reason::LobbyFull",
            " `k_EChatRoomEnterResponseBanned` | `k_EChatRoomEnterResponseMemberBlockedYou` \
             | `k_EChatRoomEnterResponseYouBlockedMember` => { (Reason::Banned",
            " `k_EChatRoomEnterResponseLimited` | `k_EChatRoomEnterResponseCommunityBan` =>",
            " `k_EChatRoomEnterResponseRatelimitExceeded` =>",
        ],
    ),
];

#[test]
fn bare_numbers_are_those_of_the_headers() {
    let pieces = PIECES.iter().flat_map(|(file, pieces)| pieces.iter().map(move |it| (file, it)));
    let expressions = pieces.clone().flat_map(|(_, it)| it.split('`').skip(1).step_by(2));
    let expressions: Vec<_> = expressions.map(String::from).collect();
    for packing in [Packing::Small, Packing::Large] {
        let values = sdk::evaluate(packing, "", &expressions);
        let mut values = values.iter();
        for (file, piece) in pieces.clone() {
            let expected: String = (piece.split('`').enumerate())
                .map(|(index, part)| if index % 2 == 0 { part } else { values.next().unwrap() })
                .collect();
            let has_it = binding::source(file).contains(&expected);
            assert!(has_it, "{file} should have {expected:?}, which is {piece:?}");
        }
    }
}

#[test]
fn each_callback_id_is_that_of_the_struct_that_we_read_it_as() {
    let (callbacks, layouts) =
        (binding::source("api/callback.rs"), binding::source("api/layout.rs"));
    let (count, table) = between(&callbacks, "Read); ", ", ];").split_once("] = [").unwrap();
    // Each row starts `(101, servers_connected::SIZE`.
    let rows = table.match_indices("::SIZE, |").map(|(end, _)| {
        let (id, module) = table[..end].rsplit_once('(').unwrap().1.split_once(", ").unwrap();
        (id, format!("{}::k_iCallback", between(&layouts, &format!(" {module} = "), " ")))
    });
    let (ids, expressions): (Vec<_>, Vec<_>) = rows.unzip();
    assert_eq!(ids.len().to_string(), count, "the table was misread");
    assert_eq!(ids, sdk::evaluate(Packing::Small, "", &expressions), "{expressions:?}");
}
