//! Traffic as lines that a person can read.

use std::fmt;

use instep::link::Command;
use instep::wire::{Application, Message, Offer, ToHost, ToMember, Welcome};
use instep::{Entry, codec};

use crate::tap::Traffic;

pub struct Line<'a>(pub &'a Traffic);

impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self.0 {
            Traffic::Sent(to, message) => format!("-> {to} {}", gist(message)),
            Traffic::Heard(from, message) => format!("<- {from} {}", gist(message)),
            Traffic::Command(Command::Create(_)) => "command Create".into(),
            Traffic::Command(Command::Advertise(_)) => "command Advertise".into(),
            Traffic::Command(Command::Host(_)) => "command Host".into(),
            Traffic::Command(command) => format!("command {command:?}"),
            Traffic::Notice(notice) => format!("notice {notice:?}"),
        };
        f.write_str(&shorten(&text))
    }
}

/// A message without its payload.
fn gist(message: &Message) -> String {
    let entry = |entry: &Entry| {
        let Entry { version, epoch, is_checkpoint, .. } = entry;
        let (kind, member, request) = (entry.kind(), entry.member(), entry.request());
        let mark = if *is_checkpoint { " checkpoint" } else { "" };
        format!("{version} {epoch:?} {kind:?} {member:?} {request:?}{mark}")
    };
    match message {
        Message::Hello { application, .. } => {
            format!("Hello {:?}", codec::decode::<Application>(application).map(|it| it.held))
        }
        Message::Handover(handed, _) => format!("Handover {}", entry(handed)),
        Message::Inquiry(number, _) => format!("Inquiry {number}"),
        Message::ToHost(ToHost::Propose(match_id, it)) => {
            format!("Propose {} after {} of {match_id:?}", it.request, it.after)
        }
        Message::ToMember(ToMember::Entry(_, sent, _)) => format!("Entry {}", entry(sent)),
        Message::ToMember(ToMember::Chunk(chunk)) => format!("Chunk of {:?}", chunk.transfer),
        Message::ToMember(ToMember::Offer(offer)) => {
            let Offer { match_id, transfer, cause, .. } = **offer;
            format!("Offer {match_id:?} {transfer:?} {cause:?} {}", entry(&offer.entry))
        }
        Message::ToMember(ToMember::Welcome(welcome)) => {
            let Welcome { lineage, epoch, footing, last_request, .. } = **welcome;
            format!("Welcome {lineage:?} {epoch:?} {footing:?} {last_request:?}")
        }
        Message::ToHost(inner) => format!("{inner:?}"),
        Message::ToMember(inner) => format!("{inner:?}"),
        Message::Word(word) => format!("{word:?}"),
        _ => format!("{message:?}"),
    }
}

/// Cuts every hash to its first digits.
fn shorten(text: &str) -> String {
    let mut parts = text.split("Hash(\"");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| format!("{text}#{}{}", &part[..6], &part[66..]))
}
