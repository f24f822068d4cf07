//! What a game can do about a desync or a lost host.

use super::args::Out;
use super::guard::with_peer;
use super::peer::InstepPeer;
use super::report::{self, InstepReport};
use super::talk::INSTEP_TO_OTHERS;
use crate::codes::Status;
use crate::ids::MemberId;

/// Host: has one member, or with `INSTEP_TO_OTHERS` all, load the latest checkpoint.
#[unsafe(no_mangle)]
pub extern "C" fn instep_match_push_force_update(peer: InstepPeer, member: u64) -> Status {
    with_peer(peer, |peer| {
        peer.push_force_update((member != INSTEP_TO_OTHERS).then_some(MemberId(member)))
    })
}

/// Member: stops applying entries, and asks the host for its latest checkpoint. Asking again before
/// the LOAD event changes nothing. After REPAIR_FAILED this is one more attempt.
#[unsafe(no_mangle)]
pub extern "C" fn instep_match_request_force_update(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.request_force_update())
}

/// Gives the latest report on a desync of `member`, for the caller to destroy. Empty if there is
/// none. A member has only its own. A host forgets the oldest when their contents exceed
/// `store_bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_desync_report(
    peer: InstepPeer,
    member: u64,
    report: *mut InstepReport,
) -> Status {
    with_peer(peer, |peer| {
        let out = Out::new("report", report)?;
        let handle = peer.desync_report(MemberId(member)).map(report::insert).transpose()?;
        Ok(handle.map(|handle| out.set(handle)))
    })
}

/// Member, while its `host_state` is LOST or STRANDED: becomes the host of a separate match that
/// never merges back. The AI plays for everyone else, unless they join it by its invite.
/// HOST_CHANGED follows. Empty if the peer has a host, as it may at any moment.
#[unsafe(no_mangle)]
pub extern "C" fn instep_lobby_go_on_alone(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| Ok(peer.go_on_alone()?.then_some(())))
}
