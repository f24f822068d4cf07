//! Who may replace a host, worked out apart from the core.

use std::collections::BTreeSet;

use instep::action_log::{Body, Roster};
use instep::ids::Epoch;
use instep::{MatchPhase, MemberId, Mode, Netcode, Peer, Version};

/// What one member knew of its lobby at one moment.
pub struct Voters {
    host: MemberId,
    present: Vec<MemberId>,
    /// The roster of its match, as of this entry.
    roster: Option<(Roster, Version)>,
}

impl Voters {
    pub fn known_to(peer: &Peer) -> Option<Self> {
        let lobby = peer.lobby().ok()?;
        // While the next match's checkpoint is on its way, it still holds the last one's roster.
        let info = peer.match_info().ok().filter(|_| peer.mode() != Mode::None);
        let present = lobby.present().map(|member| member.id).collect();
        Some(Self {
            host: lobby.host,
            present,
            roster: info.map(|it| (it.roster.clone(), it.applied)),
        })
    }

    /// Whether `backers` are a majority, by the log that `peer` has since come to hold from before
    /// `epoch`. They are the players or, with no match or no other player, all members.
    pub fn are_most(
        &self,
        backers: &BTreeSet<MemberId>,
        peer: &Peer,
        epoch: Option<Epoch>,
    ) -> bool {
        // A takeover is what ends a match of state sync.
        let is_state_sync = peer.timing().is_ok_and(|it| it.netcode == Netcode::StateSync);
        let roster =
            self.roster.clone().filter(|_| is_state_sync || peer.match_phase() != MatchPhase::None);
        let roster = roster.and_then(|(mut roster, mut version)| {
            loop {
                match peer.log_entry(version).ok().filter(|entry| Some(entry.epoch) != epoch) {
                    None => return Some(roster),
                    Some(entry) => match entry.body {
                        Body::Arrival(id) => roster.members.push(id),
                        Body::Departure(id) => roster.members.retain(|&other| other != id),
                        Body::Seat { seat, holder, .. } => _ = roster.seats.insert(seat, holder),
                        Body::End => return None,
                        _ => {}
                    },
                }
                version = version.next();
            }
        });
        let members = roster.as_ref().map_or(&self.present, |roster| &roster.members);
        let mut voters = BTreeSet::from_iter(members.iter().copied().filter(|&id| id != self.host));
        if let Some(roster) = roster.as_ref().filter(|it| voters.iter().any(|&id| it.has_seat(id)))
        {
            voters.retain(|&id| roster.has_seat(id));
        }
        let votes = voters.intersection(backers).count();
        let has_seat = |id: MemberId| roster.as_ref().is_some_and(|roster| roster.has_seat(id));
        let witnesses = backers.iter().filter(|&&id| voters.contains(&id) || has_seat(id)).count();
        witnesses >= 2 && 2 * votes > voters.len()
    }
}
