//! Traffic as lines that a person can read.

use std::fmt;

use instep::link::Command;
use instep::wire::{Application, Frames, Inputs, Message, Offer, Part, ToHost, ToMember, Welcome};
use instep::{Entry, codec};

use crate::game::Order;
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
        Message::ToHost(ToHost::Inputs(it)) => format!("Inputs {}", inputs(it)),
        Message::ToHost(ToHost::InputsReliably(it)) => format!("InputsReliably {}", inputs(it)),
        Message::ToMember(ToMember::Frames(it)) => {
            let Frames { heard, version, number, changes, .. } = it;
            format!("Frames {} from {number} at {version}, heard {heard}", changes.len())
        }
        Message::ToMember(ToMember::Part(Part { heard, tick, base, index, count, .. })) => {
            format!("Part {index} of {count} from {base} to {tick}, heard {heard}")
        }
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

/// What is acknowledged, the batch's numbers, and each input's tag.
fn inputs(Inputs { received, batch, .. }: &Inputs) -> String {
    let numbers = batch.as_ref().map(|batch| (batch.after, batch.count));
    let runs = batch.iter().flat_map(|batch| &batch.runs);
    let tags =
        Vec::from_iter(runs.map(|run| Order::decode(&run.bytes).map_or(0, |it| it.stamp.tag)));
    format!("received {received}, after and count {numbers:?} {tags:?}")
}

/// Cuts every hash to its first digits.
fn shorten(text: &str) -> String {
    let mut parts = text.split("Hash(\"");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| format!("{text}#{}{}", &part[..6], &part[66..]))
}
