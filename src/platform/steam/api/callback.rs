//! Steam's callbacks, read from their id and bytes.

use super::fields::Fields;
use super::layout::*;
use super::sockets::{Connection, Listener, State};
use crate::error::{Result, ensure};
use crate::ids::{LobbyId, MemberId};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Callback {
    /// Steam's servers came or went.
    Connectivity,
    /// The Steam client is going, or has gone.
    Quit,
    Persona(Persona),
    JoinRequested {
        lobby: LobbyId,
        friend: MemberId,
    },
    PresenceJoin {
        connect: String,
        friend: MemberId,
    },
    /// With an `EResult`.
    Created {
        lobby: LobbyId,
        result: i32,
    },
    /// With an `EChatRoomEnterResponse`.
    Entered {
        lobby: LobbyId,
        response: u32,
    },
    DataUpdate {
        lobby: LobbyId,
        exists: bool,
    },
    /// Someone came or went, perhaps we. Steam is asked who is there, so the details do not matter.
    MemberChange(LobbyId),
    List(u32),
    /// Someone wants a connection.
    Incoming {
        connection: Connection,
        listener: Listener,
        user: Option<MemberId>,
    },
    /// Someone wants to send us messages with no connection.
    SessionRequest(MemberId),
}

/// What changed, or arrived, of the people whom Steam knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Persona {
    /// A user's name, status, game or avatar.
    Of(MemberId),
    Friendships,
    Image,
}

const RELATIONSHIP_CHANGED: i32 = 0x200;

type Read = fn(&[u8]) -> Option<Callback>;

/// Each callback's id, its size, and how to read it.
const KNOWN: [(i32, usize, Read); 16] = [
    (101, servers_connected::SIZE, |_| Some(Callback::Connectivity)),
    (103, servers_disconnected::SIZE, |_| Some(Callback::Connectivity)),
    // The first kind only says that callbacks were lost, so that we have to look for ourselves.
    (117, ipc_failure::SIZE, |bytes| {
        Some(if bytes[ipc_failure::KIND] == 0 { Callback::Connectivity } else { Callback::Quit })
    }),
    (304, persona::SIZE, |bytes| {
        let is_relationship = bytes.i32_at(persona::CHANGES) & RELATIONSHIP_CHANGED != 0;
        Some(Callback::Persona(if is_relationship {
            Persona::Friendships
        } else {
            Persona::Of(MemberId(bytes.u64_at(persona::USER)))
        }))
    }),
    (333, join_requested::SIZE, |bytes| {
        let friend = MemberId(bytes.u64_at(join_requested::FRIEND));
        Some(Callback::JoinRequested { lobby: lobby(bytes, join_requested::LOBBY), friend })
    }),
    (334, avatar::SIZE, |_| Some(Callback::Persona(Persona::Image))),
    (337, presence_join::SIZE, |bytes| {
        let friend = MemberId(bytes.u64_at(presence_join::FRIEND));
        Some(Callback::PresenceJoin { connect: bytes.text_at(presence_join::CONNECT), friend })
    }),
    (504, entered::SIZE, |bytes| {
        let response = bytes.u32_at(entered::RESPONSE);
        Some(Callback::Entered { lobby: lobby(bytes, entered::LOBBY), response })
    }),
    (505, data_update::SIZE, |bytes| {
        let exists = bytes[data_update::SUCCESS] != 0;
        Some(Callback::DataUpdate { lobby: lobby(bytes, data_update::LOBBY), exists })
    }),
    (506, member_change::SIZE, |bytes| {
        Some(Callback::MemberChange(lobby(bytes, member_change::LOBBY)))
    }),
    (510, list::SIZE, |bytes| Some(Callback::List(bytes.u32_at(list::COUNT)))),
    (512, kicked::SIZE, |bytes| Some(Callback::MemberChange(lobby(bytes, kicked::LOBBY)))),
    (513, created::SIZE, |bytes| {
        Some(Callback::Created {
            lobby: lobby(bytes, created::LOBBY),
            result: bytes.i32_at(created::RESULT),
        })
    }),
    (704, shutdown::SIZE, |_| Some(Callback::Quit)),
    // A connection's later states are polled, since a game that is stalled forwards no callbacks.
    (1221, status_change::SIZE, |bytes| {
        let info = &bytes[status_change::INFO..];
        (State::from_raw(info.i32_at(info::STATE)) == State::Connecting).then(|| {
            Callback::Incoming {
                connection: Connection(bytes.u32_at(status_change::CONNECTION)),
                listener: Listener(info.u32_at(info::LISTENER)),
                user: info.user_at(info::IDENTITY),
            }
        })
    }),
    (1251, session_request::SIZE, |bytes| {
        bytes.user_at(session_request::IDENTITY).map(Callback::SessionRequest)
    }),
];

fn lobby(bytes: &[u8], offset: usize) -> LobbyId {
    LobbyId(bytes.u64_at(offset))
}

impl Callback {
    /// `None` is one that does not concern us.
    pub fn read(id: i32, bytes: &[u8]) -> Result<Option<Self>> {
        let Some(&(_, size, read)) = KNOWN.iter().find(|(known, ..)| *known == id) else {
            return Ok(None);
        };
        let length = bytes.len();
        ensure!(
            length == size,
            BadArgument,
            "Steam's callback {id} has {size} bytes on this system, and {length} were given"
        );
        Ok(read(bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn any_bytes_of_the_right_length_are_read_and_no_other_length_is() {
        let mut random = Random::from_seed(1);
        for (id, size, _) in KNOWN {
            let mut bytes = vec![0; size + 1];
            for _ in 0..200 {
                random.fill(&mut bytes);
                assert!(Callback::read(id, &bytes[..size]).is_ok());
            }
            for wrong in [0, size - 1, size + 1] {
                assert!(Callback::read(id, &bytes[..wrong]).is_err(), "{id} with {wrong} bytes");
            }
        }
        assert_eq!(Callback::read(9999, &[1, 2, 3]), Ok(None));
    }
}
