//! What Steam's callbacks do to our place in a lobby.

use super::seeker::Seeker;
use super::{
    ANSWER_TIMEOUT, Hosting, Membership, News, OUR_MEMBER_LIMIT, PATIENCE, RETRY_INTERVAL, Role,
    Stay, Step, offline,
};
use crate::codes::Reason;
use crate::ids::LobbyId;
use crate::link::Ending;
use crate::platform::steam::api::{Callback, Steam};
use crate::time::Time;

/// After so many refusals, a member asks no more slowly.
const MAX_REFUSALS: u32 = 6;

const SUCCESS: u32 = 1;
const DOES_NOT_EXIST: u32 = 2;
const NOT_ALLOWED: u32 = 3;

impl Membership {
    pub fn handle_callback(&mut self, steam: &Steam, now: Time, callback: &Callback) {
        match (callback, &mut self.stay) {
            (&Callback::Created { lobby, result }, _) => {
                self.handle_created(steam, now, lobby, result)
            }
            (&Callback::Entered { lobby, response }, _) => {
                self.handle_entered(steam, now, lobby, response)
            }
            (&(Callback::DataUpdate { lobby, .. } | Callback::MemberChange(lobby)), Some(stay))
                if stay.lobby == Some(lobby) =>
            {
                if let Role::Seeker(Some(seeker)) = &mut stay.role {
                    seeker.handle_data(now);
                }
                stay.step.look_again(now);
            }
            // Steam may have dropped us without a word, and joining again does no harm.
            (Callback::Connectivity, Some(stay @ Stay { step: Step::Inside(_), .. }))
                if stay.has_entered && steam.is_logged_on() =>
            {
                stay.step = Step::Asking(now + ANSWER_TIMEOUT);
                let lobby = stay.lobby;
                self.ask(steam, lobby);
            }
            _ => {}
        }
    }

    fn handle_created(&mut self, steam: &Steam, now: Time, lobby: LobbyId, result: i32) {
        let is_made = result == SUCCESS as i32;
        // If Steam does not know the limit yet, the lobby is far more likely ours than the game's.
        if self.creates == 0
            || is_made && ![OUR_MEMBER_LIMIT, 0].contains(&steam.member_limit(lobby))
        {
            return;
        }
        // A failure may be the game's, and then our own answer is still to come.
        self.creates -= u32::from(is_made);
        match &mut self.stay {
            Some(stay @ Stay { lobby: None, step: Step::Asking(_), .. }) if is_made => {
                if let Role::Host(Hosting { board, gives_up }) = &mut stay.role {
                    (*gives_up, stay.owner) = (None, Some(self.us));
                    board.clear();
                    board.publish(steam, lobby, self.us);
                }
                self.news.push(if stay.has_entered {
                    News::Recreated(lobby)
                } else {
                    News::Created(lobby)
                });
                (stay.lobby, stay.step, stay.has_entered) =
                    (Some(lobby), Step::Inside(Some(now)), true);
            }
            Some(Stay { lobby: None, step: Step::Asking(_), .. }) => {
                let detail = format_args!("Steam would not create a lobby: result {result}");
                self.fail(now, Ending::new(Reason::PlatformFailed, detail));
            }
            _ if is_made => steam.leave_lobby(lobby),
            _ => {}
        }
    }

    fn handle_entered(&mut self, steam: &Steam, now: Time, lobby: LobbyId, response: u32) {
        let Some(index) = self.joins.iter().position(|&asked| asked == lobby) else { return };
        self.joins.remove(index);
        let Some(stay) = self.stay.as_mut().filter(|stay| stay.lobby == Some(lobby)) else {
            if response == SUCCESS {
                steam.leave_lobby(lobby);
            }
            return;
        };
        match (response, &mut stay.role) {
            _ if matches!(stay.step, Step::Inside(_)) => {}
            (SUCCESS, role) => {
                stay.step = Step::Inside(Some(now));
                match role {
                    // The time that we spent outside does not count against whoever owns it.
                    Role::Host(Hosting { gives_up, .. }) => {
                        *gives_up = gives_up.map(|due| due.max(now + PATIENCE));
                    }
                    Role::Seeker(seeker) => *seeker = Some(Seeker::new(now, None)),
                    Role::Visitor { refusals, .. } => *refusals = 0,
                }
            }
            (DOES_NOT_EXIST, Role::Host(_)) => (stay.lobby, stay.step) = (None, Step::Outside(now)),
            (DOES_NOT_EXIST, Role::Visitor { .. }) => stay.step = Step::ShutOut,
            (_, Role::Host(_)) => self.set_back(now),
            // A friends-only lobby may refuse for good, and Steam limits how often one may ask.
            (_, Role::Visitor { refusals, .. }) => {
                *refusals = (*refusals + 1).min(MAX_REFUSALS);
                stay.step = Step::Outside(now + RETRY_INTERVAL * (1 << (*refusals - 1)));
            }
            (NOT_ALLOWED, Role::Seeker(seeker)) => {
                *seeker = Some(Seeker::new(now, Some(refusal(response))));
                stay.step = Step::ShutOut;
            }
            _ if !steam.is_logged_on() => self.fail(now, offline()),
            _ => self.fail(now, refusal(response)),
        }
    }
}

fn refusal(response: u32) -> Ending {
    let (reason, detail) = match response {
        DOES_NOT_EXIST => (Reason::NoSuchLobby, "Steam has no such lobby"),
        NOT_ALLOWED => {
            (Reason::NoSuchLobby, "the lobby is for its members' friends, or for those invited")
        }
        4 => (Reason::LobbyFull, "Steam's lobby is full"),
        6 | 10 | 11 => {
            (Reason::Banned, "Steam keeps this player out: a ban, or a block by or of a member")
        }
        7 | 9 => {
            (Reason::PlatformFailed, "this Steam account is limited, and may not join lobbies")
        }
        15 => {
            (Reason::PlatformFailed, "Steam has had too many joins from this player; wait a moment")
        }
        _ => {
            return Ending::new(
                Reason::PlatformFailed,
                format_args!("Steam refused the join: {response}"),
            );
        }
    };
    Ending::new(reason, detail)
}
