//! The role of a peer whose match comes from a replay.

use bytes::Bytes;

use super::context::{Context, Standing};
use crate::formats::Replay;
use crate::lobby::Lobby;
use crate::replay::{Cue, Viewing};

pub(super) struct Viewer {
    /// The names and settings that the replay has. We are not in it.
    pub lobby: Lobby,
    pub viewing: Viewing,
}

impl Viewer {
    pub fn start(
        cx: &mut Context,
        (viewing, cue): (Viewing, Cue),
        replay: Option<&Replay>,
    ) -> Self {
        cx.announce_match();
        let mut viewer = Self { lobby: lobby(cx, &cue, replay), viewing };
        viewer.obey(cx, cue);
        viewer
    }

    pub fn advance(&mut self, cx: &mut Context) {
        let Some(replica) = cx.play.replica_mut() else { return };
        if cx.standing == Standing::Starting && !replica.is_loading() {
            cx.start_match();
        }
        let Some(replica) = cx.play.replica_mut() else { return };
        if let Some(cue) = self.viewing.advance(replica, cx.now, &mut cx.events) {
            self.obey(cx, cue);
        }
    }

    fn obey(&mut self, cx: &mut Context, cue: Cue) {
        match cue {
            Cue::End(end) => return cx.end_match(end),
            Cue::Reload(cause) => cx.reload(cause),
            Cue::Load(checkpoint, cause) => {
                // After a seek from past the end.
                if !cx.is_in_match() {
                    cx.announce_match();
                }
                cx.load(*checkpoint, cause, None);
            }
        }
        if let (Viewing::SyncTest(_), Some(replica)) = (&self.viewing, cx.play.replica_mut()) {
            replica.keep_write_back();
        }
    }
}

/// Holders come first, in case there are more names than a lobby has room for.
fn lobby(cx: &Context, cue: &Cue, replay: Option<&Replay>) -> Lobby {
    let (epoch, roster) = match cue {
        Cue::Load(opening, _) => (opening.ledger.epoch, opening.ledger.roster.clone()),
        _ => Default::default(),
    };
    let mut people: Vec<_> = replay.iter().flat_map(|it| it.names().keys()).copied().collect();
    people.extend(roster.holders().chain([epoch.host]));
    people.sort_by_key(|&id| (!roster.has_seat(id), id));
    people.dedup();
    let named = people.into_iter().map(|id| {
        let name = replay.and_then(|replay| replay.names().get(&id));
        let shown = name.and_then(|name| cx.config.limits.check_name("", name).ok());
        (id, shown.unwrap_or_default().to_owned())
    });
    let settings = replay.map_or_else(Bytes::new, |replay| replay.head().settings.clone());
    Lobby::of_replay(epoch, named, settings)
}
