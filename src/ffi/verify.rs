//! Verifying a replay on a peer.

use std::ffi::{c_char, c_void};

use super::args::{self, Buffer, Out};
use super::config::InstepBytes;
use super::entry::read_turn;
use super::guard::with_peer;
use super::peer::InstepPeer;
use crate::codes::{Status, Verdict};
use crate::error::{Result, error};
use crate::replay::VerifyOptions;

/// What a replay has to be, beyond legal. Only `struct_size` is needed.
#[repr(C)]
pub struct InstepVerifyOptions {
    pub struct_size: u32,
    /// 1 to require `seed`. The rolls must then start at the first, unless `chain_hash` is given.
    pub requires_seed: u32,
    pub seed: u64,
    /// How many entries to go through at most. 0 is a million.
    pub max_steps: u64,
    /// Empty, or the 32 bytes that `instep_store_digest` gives for the opening state.
    pub opening_digest: InstepBytes,
    /// Empty, or the 32 bytes of the last entry's chain hash, as a peer that is trusted had it.
    pub chain_hash: InstepBytes,
}

/// The outcome of verifying a replay. What was never reached is zero.
#[repr(C)]
pub struct InstepVerification {
    pub struct_size: u32,
    pub verdict: Verdict,
    /// The entry at fault if it diverged, and otherwise the last that was found good.
    pub version: u64,
    /// How many entries were gone through.
    pub steps: u64,
    /// The match's seed.
    pub seed: u64,
    /// The digest of the opening state, which is the file's word unless it was required.
    pub opening_digest: [u8; 32],
    /// The digest of the final state, if it is verified.
    pub final_digest: [u8; 32],
    /// The chain hash of the last entry, if it is verified.
    pub chain_hash: [u8; 32],
}

unsafe fn read_options(options: *const InstepVerifyOptions) -> Result<VerifyOptions> {
    let given = args::defaulted("options", options)?;
    let hash = |name, bytes: InstepBytes| {
        let bytes = Some(bytes.get(name)?).filter(|bytes| !bytes.is_empty());
        bytes.map(<[u8; 32]>::try_from).transpose().map_err(|_| {
            let len = bytes.map_or(0, <[u8]>::len);
            error!(BadArgument, "`{name}` has {len} bytes, and must have 32 or none")
        })
    };
    let max_steps = Some(given.max_steps).filter(|&steps| steps != 0);
    Ok(VerifyOptions {
        max_steps: max_steps.unwrap_or(VerifyOptions::default().max_steps),
        seed: args::flag("requires_seed", given.requires_seed)?.then_some(given.seed),
        opening_digest: hash("opening_digest", given.opening_digest)?,
        chain_hash: hash("chain_hash", given.chain_hash)?,
    })
}

/// Verifies a replay's bytes, on a peer that is in no lobby. It plays at full speed, and the game
/// calls `instep_verify_entry` on each entry. Whatever is wrong with the replay is a verdict, and no
/// error: MATCH_STARTING and MATCH_ENDED always follow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_verify_start(
    peer: InstepPeer,
    data: *const c_void,
    data_len: u32,
    options: *const InstepVerifyOptions,
) -> Status {
    with_peer(peer, |peer| {
        peer.verify_replay(args::bytes("data", data, data_len)?, &read_options(options)?)
    })
}

/// As `instep_verify_start`, for a file, which is read as it is verified.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_verify_start_file(
    peer: InstepPeer,
    path: *const c_char,
    path_len: u32,
    options: *const InstepVerifyOptions,
) -> Status {
    with_peer(peer, |peer| {
        peer.verify_file(args::text("path", path, path_len)?, &read_options(options)?)
    })
}

/// Judges the entry just taken, before it is executed. The turn is the one that the game's own
/// state says it is now. `is_legal` is the rules' answer for an action's seat, bytes and waivers, as
/// a host would give it, and for the end whether the match may end here. If it is 0, `game_code`
/// says why. OK means go on and execute it. EMPTY means that the entry is over, and so is the match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_verify_entry(
    peer: InstepPeer,
    active_seats: *const u32,
    active_count: u32,
    turn_id: u64,
    is_legal: u32,
    game_code: u32,
) -> Status {
    with_peer(peer, |peer| {
        let turn = read_turn(active_seats, active_count, turn_id)?;
        let refusal = (!args::flag("is_legal", is_legal)?).then_some(game_code);
        Ok(peer.verify_entry(&turn, refusal)?.then_some(()))
    })
}

/// Reads the verdict, with a sentence in `buffer` that gives its cause. EMPTY until the match has
/// ended, and `verification` then says incomplete, with the progress so far. A short buffer
/// does not keep `verification` from being written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_verify_result(
    peer: InstepPeer,
    verification: *mut InstepVerification,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let out = Out::sized("verification", verification)?;
        let buffer = Buffer::new(buffer, capacity, len)?;
        let (found, is_final) = peer.verification_so_far()?;

        out.set(InstepVerification {
            struct_size: 0,
            verdict: found.verdict,
            version: found.version.0,
            steps: found.steps,
            seed: found.seed,
            opening_digest: found.opening_digest,
            final_digest: found.final_digest,
            chain_hash: found.chain_hash,
        });
        buffer.set(found.detail.as_bytes()).map(|()| is_final.then_some(()))
    })
}
