//! The size of each struct of the ABI, and the bytes that each field takes, on a 64-bit system.
//!
//! The compiler holds Rust to this table, for every target that is built. `cargo xtask test layout`
//! holds C and C# to it, and fails on a struct that it lacks.

use std::mem::offset_of;

const fn size_of_field<Struct, Field>(_: fn(&Struct) -> &Field) -> usize {
    size_of::<Field>()
}

macro_rules! layout {
    ($($module:ident::$name:ident: $size:literal {
        $($field:ident: $start:literal..$end:literal,)+
    })+) => {$(
        const _: () = {
            use super::$module::$name;
            // This pattern does not compile if the table lacks a field.
            let _ = |$name { $($field: _),+ }: $name| ();
            assert!(size_of::<$name>() == $size, concat!(stringify!($name), " changed its size"));
            $(assert!(
                offset_of!($name, $field) == $start
                    && size_of_field(|it: &$name| &it.$field) == $end - $start,
                concat!(stringify!($name), ".", stringify!($field), " moved or changed its size")
            );)+
        };
    )+};
}

layout! {
    config::InstepText: 16 {
        data: 0..8, len: 8..12,
    }
    config::InstepBytes: 16 {
        data: 0..8, len: 8..12,
    }
    config::InstepContent: 32 {
        name: 0..16, value: 16..32,
    }
    config::InstepConfig: 312 {
        struct_size: 0..4, platform: 4..8, game: 8..24, game_version: 24..40, player_name: 40..56,
        content: 56..64, content_count: 64..68, report_only: 68..72, identity: 72..88,
        listen_address: 88..104, invite_address: 104..120, search_port: 120..124,
        no_search: 124..128, network: 128..136, heartbeat_ms: 136..140, silence_ms: 140..144,
        link_ms: 144..148, connect_ms: 148..152, connect_attempts: 152..156, stall_ms: 156..160,
        payload_bytes: 160..164, chat_bytes: 164..168, name_bytes: 168..172, store_bytes: 172..176,
        store_records: 176..180, retained_bytes: 180..184, log_bytes: 184..188,
        send_bytes_per_second: 188..192, steam_library: 192..208, steam_virtual_port: 208..212,
        steam_bytes_per_second: 212..216, steam_game_invites: 216..220, steam_update_only: 220..224,
        takeover_ms: 224..228, repair_attempts: 228..232, no_reload_all: 232..236,
        salted_rolls: 236..240, frames_per_update: 240..244, reserved: 244..248,
        server_address: 248..264, server_fingerprint: 264..280, server_roots: 280..296,
        server_token: 296..312,
    }
    server::InstepQueueOptions: 32 {
        struct_size: 0..4, room_size: 4..8, pool: 8..24, timeout_ms: 24..28, reserved: 28..32,
    }
    realtime::InstepLockstepOptions: 20 {
        struct_size: 0..4, rate: 4..8, checkpoint_frames: 8..12, wait_ms: 12..16,
        min_input_delay_ms: 16..20,
    }
    realtime::InstepStateSyncOptions: 8 {
        struct_size: 0..4, rate: 4..8,
    }
    realtime::InstepTiming: 72 {
        struct_size: 0..4, netcode: 4..8, rate: 8..12, speed_percent: 12..16, is_paused: 16..20,
        input_delay_us: 20..24, buffer_us: 24..28, reserved: 28..32, frame: 32..40,
        received: 40..48, stalls: 48..56, fraction: 56..64, next_input: 64..72,
    }
    input::InstepFrame: 16 {
        struct_size: 0..4, input_count: 4..8, number: 8..16,
    }
    tick::InstepTick: 24 {
        struct_size: 0..4, changed: 4..8, number: 8..16, last_input: 16..24,
    }
    peer::InstepPeerInfo: 48 {
        struct_size: 0..4, lobby_state: 4..8, id: 8..16, link_state: 16..20, match_phase: 20..24,
        mode: 24..28, is_host: 28..32, is_host_ready: 32..36, game_state: 36..40,
        platform_state: 40..44, host_state: 44..48,
    }
    event::InstepEvent: 152 {
        struct_size: 0..4, kind: 4..8, lobby: 8..16, member: 16..24, request: 24..32, load: 32..40,
        version: 40..48, record: 48..56, count: 56..64, total: 64..72, reason: 72..76,
        link_state: 76..80, member_state: 80..84, load_cause: 84..88, rejection: 88..92,
        game_code: 92..96, match_end: 96..100, reliable: 100..104, platform_state: 104..108,
        width: 108..112, height: 112..116, seat: 116..120, turn_id: 120..128, is_ai: 128..132,
        status: 132..136, is_paused: 136..140, speed_percent: 140..144, verdict: 144..148,
        reserved: 148..152,
    }
    lobby::InstepLobbyOptions: 48 {
        struct_size: 0..4, visibility: 4..8, room_name: 8..24, password: 24..40,
        max_members: 40..44, late_join: 44..48,
    }
    lobby::InstepLobbyInfo: 40 {
        struct_size: 0..4, visibility: 4..8, lobby: 8..16, host: 16..24, members: 24..28,
        max_members: 28..32, is_playing: 32..36, reserved: 36..40,
    }
    search::InstepListingInfo: 32 {
        struct_size: 0..4, is_playing: 4..8, lobby: 8..16, host: 16..24, members: 24..28,
        max_members: 28..32,
    }
    member::InstepMemberInfo: 40 {
        struct_size: 0..4, state: 4..8, applied: 8..16, ping_ms: 16..20, game_state: 20..24,
        is_host: 24..28, is_present: 28..32, unwell_ms: 32..36, reserved: 36..40,
    }
    matches::InstepSeat: 16 {
        holder: 0..8, seat: 8..12, is_ai: 12..16,
    }
    matches::InstepTurnClock: 16 {
        struct_size: 0..4, limit_ms: 4..8, left_ms: 8..12, is_paused: 12..16,
    }
    matches::InstepMatchInfo: 128 {
        struct_size: 0..4, retained_bytes: 4..8, seed: 8..16, turn_id: 16..24, oldest: 24..32,
        checkpoint: 32..40, applied: 40..48, received: 48..56, state_hash: 56..88,
        chain_hash: 88..120, epoch: 120..124, reserved: 124..128,
    }
    request::InstepRequest: 40 {
        struct_size: 0..4, kind: 4..8, member: 8..16, request: 16..24, after: 24..32, seat: 32..36,
        waivers: 36..40,
    }
    entry::InstepEntry: 56 {
        struct_size: 0..4, kind: 4..8, version: 8..16, member: 16..24, request: 24..32,
        turn_id: 32..40, seat: 40..44, is_checkpoint: 44..48, waivers: 48..52, is_skipped: 52..56,
    }
    file::InstepOpenOptions: 32 {
        struct_size: 0..4, reserved: 4..8, game: 8..24, store_bytes: 24..28, store_records: 28..32,
    }
    save::InstepSaveInfo: 120 {
        struct_size: 0..4, record_count: 4..8, record_bytes: 8..16, seed: 16..24, version: 24..32,
        turn_id: 32..40, turn_limit_ms: 40..44, turn_left_ms: 44..48, state_hash: 48..80,
        chain_hash: 80..112, netcode: 112..116, is_solo: 116..120,
    }
    report::InstepReportInfo: 80 {
        struct_size: 0..4, cause: 4..8, version: 8..16, agreed: 16..24, host: 24..32,
        member: 32..40, action_member: 40..48, action_seat: 48..52, evidence: 52..56,
        witness_count: 56..60, difference_count: 60..64, unlisted: 64..72, is_host_alone: 72..76,
        has_action: 76..80,
    }
    report::InstepWitness: 48 {
        struct_size: 0..4, has_hash: 4..8, member: 8..16, state_hash: 16..48,
    }
    report::InstepDifference: 32 {
        struct_size: 0..4, range_count: 4..8, id: 8..16, host_has: 16..20, host_len: 20..24,
        member_has: 24..28, member_len: 28..32,
    }
    report::InstepByteRange: 16 {
        host_start: 0..4, host_end: 4..8, member_start: 8..12, member_end: 12..16,
    }
    recording::InstepRecordingOptions: 24 {
        struct_size: 0..4, keyframe_entries: 4..8, continues: 8..24,
    }
    replay::InstepReplayInfo: 96 {
        struct_size: 0..4, damage: 4..8, seed: 8..16, first_version: 16..24, last_version: 24..32,
        action_count: 32..40, duration_ms: 40..48, recorded_by: 48..56, is_finished: 56..60,
        has_gaps: 60..64, chain_hash: 64..96,
    }
    playback::InstepPlaybackOptions: 24 {
        struct_size: 0..4, speed_percent: 4..8, longest_wait_ms: 8..12, is_paused: 12..16,
        holds_at_end: 16..20, any_build: 20..24,
    }
    playback::InstepPlaybackInfo: 48 {
        struct_size: 0..4, speed_percent: 4..8, version: 8..16, first_version: 16..24,
        last_version: 24..32, is_paused: 32..36, is_seeking: 36..40, is_at_end: 40..44,
        reserved: 44..48,
    }
    verify::InstepVerifyOptions: 56 {
        struct_size: 0..4, requires_seed: 4..8, seed: 8..16, max_steps: 16..24,
        opening_digest: 24..40, chain_hash: 40..56,
    }
    verify::InstepVerification: 128 {
        struct_size: 0..4, verdict: 4..8, version: 8..16, steps: 16..24, seed: 24..32,
        opening_digest: 32..64, final_digest: 64..96, chain_hash: 96..128,
    }
    vector::InstepVec2: 16 {
        x: 0..8, y: 8..16,
    }
    vector::InstepVec3: 24 {
        x: 0..8, y: 8..16, z: 16..24,
    }
    network::InstepConditions: 24 {
        struct_size: 0..4, delay_ms: 4..8, jitter_ms: 8..12, loss_per_million: 12..16,
        bytes_per_second: 16..20, buffer_bytes: 20..24,
    }
    clock::InstepFrameClock: 48 {
        struct_size: 0..4, rate: 4..8, max_steps: 8..12, speed_percent: 12..16, is_paused: 16..20,
        due: 20..24, frame: 24..32, progress: 32..40, dropped: 40..48,
    }
    timer::InstepFrameTimer: 16 {
        start: 0..8, frames: 8..12, times: 12..16,
    }
    timer::InstepFrameMove: 32 {
        start: 0..8, frames: 8..12, reserved: 12..16, from: 16..24, to: 24..32,
    }
    timer::InstepFrameMove2: 48 {
        start: 0..8, frames: 8..12, reserved: 12..16, from: 16..32, to: 32..48,
    }
    timer::InstepFrameMove3: 64 {
        start: 0..8, frames: 8..12, reserved: 12..16, from: 16..40, to: 40..64,
    }
    smoother::InstepPose: 40 {
        position: 0..12, velocity: 12..24, rotation: 24..40,
    }
    smoother::InstepSmoother: 108 {
        struct_size: 0..4, threshold: 4..8, gain: 8..12, max_extrapolation: 12..16,
        teleport_distance: 16..20, has_pose: 20..24, extrapolated: 24..28, pose: 28..68,
        target: 68..108,
    }
    steam::InstepFriendInfo: 32 {
        struct_size: 0..4, status: 4..8, member: 8..16, lobby: 16..24, is_in_game: 24..28,
        reserved: 28..32,
    }
}
