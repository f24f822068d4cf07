//! Bad bytes cost their sender its link, and nobody else anything.

use bytes::Bytes;
use instep::link::Lane;
use instep::wire::{Change, Offer, Proposal, Talk};

use crate::support::game::*;
use crate::support::*;

/// Has player 2 send these bytes, and gives the reason's text.
fn dropped_for(lane: Lane, bytes: impl Into<Bytes>) -> String {
    let mut table = Table::playing(3);
    table[2].tap.send_bytes(table[HOST].id, lane, bytes.into());
    assert!(memory::peak_mib(|| table.run(secs(1))) < 3);
    assert_eq!(table[2].reasons(), [Reason::BadMessage]);
    assert_eq!(table[HOST].reasons_for(table[2].id), [Reason::BadMessage]);

    table[HOST].act(Some(Seat(0)), MOVE);
    table.until_in_step([1]);
    table.assert_untroubled([HOST, 1]);
    table[2].endings().remove(0).detail
}

fn dropped_for_message(message: impl Into<Message>) -> String {
    let message = message.into();
    dropped_for(message.lane(), message.encode())
}

#[test]
fn a_member_that_sends_a_hosts_message_is_dropped() {
    let kick = Change::Left(MemberId(2), Ending::new(Reason::Kicked, "gone"));
    let forged_chat = ToMember::Talk(MemberId(2), Talk::Chat("I give up".into()));
    for message in [ToMember::Change(kick), forged_chat, ToMember::Play(FIRST_MATCH)] {
        assert_eq!(dropped_for_message(message), "the member sent a message that only a host may");
    }
}

#[test]
fn a_truncated_or_padded_message_is_dropped() {
    let whole = Message::from(ToHost::Talk(Audience::Others, Talk::Chat("hello".into()))).encode();
    for length in 1..whole.len() {
        assert_eq!(dropped_for(Lane::Control, whole.slice(..length)), "the value is cut short");
    }
    assert_eq!(
        dropped_for(Lane::Control, [&whole[..], &[0, 0]].concat()),
        "2 stray bytes follow the value"
    );
    assert_eq!(dropped_for(Lane::Bulk, whole), "a Control message came on the Bulk lane");
}

#[test]
fn an_oversized_message_is_dropped_before_any_large_allocation() {
    let choice = Message::from(ToHost::Choose(RequestId(1), Bytes::new())).encode();
    let claims_a_terabyte = [&choice[..choice.len() - 1], &[253, 0, 0, 0, 0, 0, 1, 0, 0]].concat();
    assert_eq!(dropped_for(Lane::Control, claims_a_terabyte), "a length is past the limit");

    let (request, waivers, bytes) =
        (RequestId(1), Waivers::default(), vec![0; (256 << 10) + 1].into());
    let action = Proposal { request, seat: Seat(2), after: Version(0), turn_id: 0, waivers, bytes };
    let oversized = [
        (ToHost::Propose(FIRST_MATCH, action), "the action is 262145 bytes"),
        (ToHost::Choose(request, vec![0; 1025].into()), "the choice is 1025 bytes"),
        (ToHost::Talk(Audience::Others, Talk::Chat("x".repeat(2049))), "the line is 2049 bytes"),
    ];
    for (message, words) in oversized {
        assert!(dropped_for_message(message).starts_with(words));
    }
}

/// Has the host send player 1 a tampered force update, and gives the reason that player 1 leaves
/// with.
fn leaves_over(tamper: impl FnMut(Message) -> Option<Message> + Send + 'static) -> String {
    let mut table = Table::playing(2);
    table[HOST].tap.rewrite(tamper);
    let peak_mib = memory::peak_mib(|| {
        table[HOST].peer().push_force_update(None).unwrap();
        table.run(secs(1));
    });
    assert!(peak_mib < 3, "{peak_mib} MiB");
    assert_eq!((table[1].reasons(), table[1].loads()), (vec![Reason::BadMessage], vec![]));
    assert_eq!(table[HOST].reasons_for(table[1].id), [Reason::BadMessage]);
    table[1].endings().remove(0).detail
}

fn leaves_over_offer(tamper: fn(&mut Offer)) -> String {
    leaves_over(move |mut message| {
        if let Message::ToMember(ToMember::Offer(offer)) = &mut message {
            tamper(offer);
        }
        Some(message)
    })
}

#[test]
fn an_offer_that_is_too_large_or_untrue_is_refused() {
    assert!(
        leaves_over_offer(|offer| offer.state.bytes = 8 << 30).contains("past the store's limits")
    );
    assert!(
        leaves_over_offer(|offer| offer.state.state = blake3::hash(b""))
            .contains("do not have its state hash")
    );
    assert!(
        leaves_over_offer(|offer| offer.ledger.version = Version(5))
            .contains("not the offer's checkpoint")
    );
}

#[test]
fn a_checkpoint_that_inflates_to_gigabytes_is_refused_before_it_does() {
    // A whole pack: one record that claims 3 GiB, then zstd frames that each hold a MiB of zeros.
    let header = [&[1, b't'][..], &0u64.to_le_bytes(), &(3u32 << 30).to_le_bytes()].concat();
    let zeros = zstd::encode_all(&vec![0; 1 << 20][..], 1).unwrap();
    let header = zstd::encode_all(&header[..], 1).unwrap();
    let bomb = Bytes::from([vec![1], header, zeros.repeat(3 << 10)].concat());

    let mut table = Table::lobby(2);
    let (member, tap) = (table[1].id, table[HOST].tap.clone());
    let mut offered = None;
    let (sender, offers) = std::sync::mpsc::channel();
    tap.rewrite(move |mut message| match &mut message {
        Message::ToMember(ToMember::Offer(offer)) => {
            offer.state.bytes = 256 << 20;
            offered = Some((offer.match_id, offer.transfer));
            Some(message)
        }
        Message::ToMember(ToMember::Chunk(_)) => sender.send(offered.unwrap()).ok().and(None),
        _ => Some(message),
    });
    table.start(Vec::new());
    table.run(secs(1));
    let (match_id, transfer) = offers.try_recv().unwrap();
    for bytes in bomb.chunks(8 << 10).map(|piece| bomb.slice_ref(piece)) {
        tap.send(
            member,
            ToMember::Chunk(wire::Chunk {
                match_id,
                transfer,
                piece: wire::Piece { total_bytes: bomb.len() as u64, bytes },
            }),
        );
    }

    assert!(memory::peak_mib(|| table.run(secs(1))) < 3);
    let detail = "the checkpoint is damaged: it inflates past its announced size";
    assert_eq!(table[1].endings(), [Ending::new(Reason::BadMessage, detail)]);
}

#[test]
fn an_entry_out_of_order_is_refused() {
    let mut table = Table::playing(2);
    table[HOST].tap.rewrite(|message| match &message {
        Message::ToMember(ToMember::Entry(_, entry, _)) if entry.version == Version(1) => None,
        _ => Some(message),
    });
    (0..2).for_each(|_| table[HOST].act(Some(Seat(0)), MOVE));
    table.run(secs(1));
    assert_eq!(table[1].endings(), [Ending::new(Reason::BadMessage, "entry 2 is out of order")]);
}

/// Sends real messages of a match with one byte changed, each into a match of its own.
#[test]
fn no_damaged_message_panics_or_harms_a_bystander() {
    let table = Table::lobby(3);
    let sent = [HOST, 2].map(|index| table[index].tap.record());
    let mut table = table.started();
    table[2].peer().propose(Seat(2), Waivers { turn: true, version: true }, MOVE).unwrap();
    table[2].peer().send_chat("hello").unwrap();
    table[2].diverges_at = Some(Version(1));
    table.run(secs(1));
    table[HOST].end_match();
    table.run(secs(1));

    let mut random = Random::from_seed(1);
    for _ in 0..150 {
        for (sent, (from, to)) in sent.iter().zip([(HOST, 2), (2, HOST)]) {
            let sent = sent.lock();
            let message = &sent[random.below(sent.len() as u64) as usize];
            let mut bytes = message.encode().to_vec();
            let at = random.below(bytes.len().min(24) as u64) as usize;
            bytes[at] = [0, 1, 2, 250, 253, 255][random.below(6) as usize];

            let mut table = Table::playing(3);
            // Only the library is on trial: a game is free to choke on what its host sends.
            table[2].is_blocked = true;
            table[from].tap.send_bytes(table[to].id, message.lane(), bytes.into());
            table[from].driver.peer().update();
            table.run(ms(300));
            table[HOST].act(Some(Seat(0)), MOVE);
            table.until_in_step([1]);
            // The sender's seat may pass to the AI.
            for player in &mut table.players {
                player
                    .events
                    .retain(|event| !matches!(event, Event::SeatChanged { seat: Seat(2), .. }));
            }
            table.assert_untroubled([HOST, 1]);
        }
    }
}
