//! The part of `include/instep.h` that the benchmarks use. Fields that they leave alone are merged.

use std::ffi::c_void;
use std::hint::black_box;
use std::ptr;

pub const STATUS_OK: i32 = 0;
pub const PLATFORM_DIRECT: u32 = 0;
pub const PLATFORM_OFFLINE: u32 = 1;
pub const CHECKPOINT_CHOICE_YES: u32 = 1;

pub const EVENT_LOBBY_ENTERED: u32 = 2;
pub const EVENT_LOBBY_FAILED: u32 = 3;
pub const EVENT_LOBBY_LEFT: u32 = 4;
pub const EVENT_MEMBER_JOINED: u32 = 7;
pub const EVENT_MEMBER_LEFT: u32 = 8;
pub const EVENT_LOAD: u32 = 20;
pub const EVENT_MATCH_STARTED: u32 = 22;
pub const EVENT_HOST_READY: u32 = 23;
pub const EVENT_REQUEST_APPLIED: u32 = 24;
pub const EVENT_REQUEST_REJECTED: u32 = 25;
pub const EVENT_DESYNC: u32 = 26;

/// `InstepText` or `InstepBytes`.
#[repr(C)]
pub struct Span {
    data: *const c_void,
    len: u32,
}

impl From<&'static str> for Span {
    fn from(text: &'static str) -> Self {
        Self { data: text.as_ptr().cast(), len: text.len() as u32 }
    }
}

impl Default for Span {
    fn default() -> Self {
        Self { data: ptr::null(), len: 0 }
    }
}

#[repr(C)]
#[derive(Default)]
pub struct Config {
    pub struct_size: u32,
    pub platform: u32,
    pub game: Span,
    pub game_version: Span,
    pub player_name: Span,
    pub content: usize,
    pub content_count: u32,
    pub report_only: u32,
    pub identity: Span,
    pub listen_address: Span,
    pub invite_address: Span,
    pub search_port: u32,
    pub no_search: u32,
    pub network: u64,
    pub timings_and_limits: [u32; 14],
    pub steam_library: Span,
    pub steam: [u32; 4],
    pub recovery: [u32; 4],
    pub realtime: [u32; 2],
    pub server: [Span; 4],
}

#[repr(C)]
#[derive(Default)]
pub struct LobbyOptions {
    pub struct_size: u32,
    pub visibility: u32,
    pub room_name: Span,
    pub password: Span,
    pub max_members: u32,
    pub late_join: u32,
}

#[repr(C)]
#[derive(Debug, Default)]
pub struct Event {
    pub struct_size: u32,
    pub kind: u32,
    pub lobby: u64,
    pub member: u64,
    pub request: u64,
    pub load: u64,
    pub numbers: [u64; 4],
    pub codes: [u32; 12],
    pub rest: [u64; 4],
}

#[repr(C)]
pub struct Seat {
    pub holder: u64,
    pub seat: u32,
    pub is_ai: u32,
}

#[repr(C)]
#[derive(Default)]
pub struct MatchInfo {
    pub struct_size: u32,
    pub retained_bytes: u32,
    pub seed: u64,
    pub turn_id: u64,
    pub oldest: u64,
    pub checkpoint: u64,
    pub applied: u64,
    pub received: u64,
    pub state_hash: [u8; 32],
    pub chain_hash: [u8; 32],
    pub rest: [u32; 2],
}

#[repr(C)]
#[derive(Default)]
pub struct Request {
    pub struct_size: u32,
    pub kind: u32,
    pub rest: [u64; 4],
}

#[repr(C)]
#[derive(Default)]
pub struct Entry {
    pub struct_size: u32,
    pub kind: u32,
    pub rest: [u64; 6],
}

/// Declares exports. Each gets a function of its name that calls it through an opaque pointer, so
/// that link-time optimization saves nothing that a game would pay. That function panics on an
/// error, and returns false if there was nothing to read.
macro_rules! exports {
    ($($name:ident($($argument:ident: $type:ty),*);)*) => {$(
        pub unsafe fn $name($($argument: $type),*) -> bool {
            unsafe extern "C" {
                fn $name($($argument: $type),*) -> i32;
            }
            let export = black_box($name as unsafe extern "C" fn($($type),*) -> i32);
            // SAFETY: the caller keeps the export's contract.
            let status = unsafe { export($($argument),*) };
            assert!(status >= STATUS_OK, "{} failed: {}", stringify!($name), last_error());
            status == STATUS_OK
        }
    )*};
}

exports! {
    instep_peer_create(config: &Config, peer: &mut u64);
    instep_peer_destroy(peer: u64);
    instep_peer_update(peer: u64);
    instep_event_next(peer: u64, event: &mut Event, buffer: *mut u8, capacity: u32, len: &mut u32);
    instep_lobby_create(peer: u64, options: &LobbyOptions);
    instep_lobby_join(peer: u64, target: *const u8, len: u32, password: *const u8, password_len: u32);
    instep_lobby_invite(peer: u64, buffer: *mut u8, capacity: u32, len: &mut u32);
    instep_lobby_members(peer: u64, buffer: *mut u64, capacity: u32, len: &mut u32);
    instep_match_begin(peer: u64, seed: u64, seats: *const Seat, count: u32);
    instep_match_loaded(peer: u64, load: u64);
    instep_match_info(peer: u64, info: &mut MatchInfo);
    instep_action_propose(peer: u64, seat: u32, waivers: u32, action: *const u8, len: u32, request: &mut u64);
    instep_action_begin(peer: u64, seat: u32, action: *const u8, len: u32);
    instep_request_next(peer: u64, request: &mut Request, buffer: *mut u8, capacity: u32, len: &mut u32);
    instep_request_begin(peer: u64, action: *const u8, len: u32);
    instep_entry_commit(peer: u64, active: *const u32, count: u32, turn_id: u64, checkpoint: u32);
    instep_entry_next(peer: u64, entry: &mut Entry, buffer: *mut u8, capacity: u32, len: &mut u32);
    instep_entry_applied(peer: u64);
    instep_store_write(peer: u64, table: *const u8, table_len: u32, id: u64, content: *const u8, len: u32);
    instep_store_read(peer: u64, table: *const u8, table_len: u32, id: u64, buffer: *mut u8, capacity: u32, len: &mut u32);
}

fn last_error() -> String {
    unsafe extern "C" {
        fn instep_last_error(buffer: *mut u8, capacity: u32, len: &mut u32) -> i32;
    }
    let (mut text, mut len) = ([0; 4096], 0);
    // SAFETY: the buffer has that capacity.
    unsafe { instep_last_error(text.as_mut_ptr(), text.len() as u32, &mut len) };
    String::from_utf8_lossy(&text[..len as usize]).into()
}
