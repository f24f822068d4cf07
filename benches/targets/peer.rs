//! A peer behind the C ABI, driven as a game drives it. Whatever goes wrong is a panic.

#![expect(
    clippy::undocumented_unsafe_blocks,
    reason = "each is one export, given live slices with their own lengths"
)]

use std::ptr;

use crate::abi::*;
use crate::four_x::Record;
use crate::timing::{Polling, poll};

/// All that the benchmarks' games need to say: the seed of what the action does.
pub type Action = [u8; 8];

/// The one seat, which is always active.
const SEAT: u32 = 0;

pub struct Peer(u64);

impl Peer {
    pub fn offline() -> Self {
        Self::new(PLATFORM_OFFLINE)
    }

    /// On loopback, with no LAN search.
    pub fn direct() -> Self {
        Self::new(PLATFORM_DIRECT)
    }

    fn new(platform: u32) -> Self {
        let config = Config {
            struct_size: size_of::<Config>() as u32,
            platform,
            game: "Benchmark".into(),
            listen_address: "127.0.0.1:0".into(),
            no_search: 1,
            ..Default::default()
        };
        let mut handle = 0;
        unsafe { instep_peer_create(&config, &mut handle) };
        Self(handle)
    }

    pub fn update(&self) {
        unsafe { instep_peer_update(self.0) };
    }

    /// Takes events up to the first of this kind, if there is one.
    pub fn take_event(&self, kind: u32) -> Option<Event> {
        let mut event = Event { struct_size: size_of::<Event>() as u32, ..Default::default() };
        let (mut text, mut len) = ([0; 1024], 0);
        let capacity = text.len() as u32;
        while unsafe {
            instep_event_next(self.0, &mut event, text.as_mut_ptr(), capacity, &mut len)
        } {
            match event.kind {
                found if found == kind => return Some(event),
                EVENT_LOBBY_FAILED
                | EVENT_LOBBY_LEFT
                | EVENT_MEMBER_LEFT
                | EVENT_REQUEST_REJECTED
                | EVENT_DESYNC => {
                    panic!("{event:?}: {}", String::from_utf8_lossy(&text[..len as usize]))
                }
                _ => {}
            }
        }
        None
    }

    pub fn wait_for(&self, kind: u32) -> Event {
        poll(Polling::Lazy, format_args!("an event of kind {kind}"), || {
            self.update();
            self.take_event(kind)
        })
    }

    /// Returns the invite.
    pub fn open_lobby(&self) -> String {
        let options =
            LobbyOptions { struct_size: size_of::<LobbyOptions>() as u32, ..Default::default() };
        unsafe { instep_lobby_create(self.0, &options) };
        self.wait_for(EVENT_LOBBY_ENTERED);
        let (mut invite, mut len) = ([0; 1024], 0);
        unsafe { instep_lobby_invite(self.0, invite.as_mut_ptr(), invite.len() as u32, &mut len) };
        String::from_utf8_lossy(&invite[..len as usize]).into()
    }

    pub fn join(&self, invite: &str) {
        unsafe { instep_lobby_join(self.0, invite.as_ptr(), invite.len() as u32, ptr::null(), 0) };
        self.wait_for(EVENT_LOBBY_ENTERED);
    }

    /// Waits for `guests` to join, starts a match with the state that `write` writes, and returns
    /// once all have loaded it. The last to join holds the seat.
    pub fn host_match(&self, guests: usize, write: impl FnOnce()) {
        for _ in 0..guests {
            self.wait_for(EVENT_MEMBER_JOINED);
        }
        let (mut ids, mut len) = (vec![0; 1 + guests], 0);
        unsafe { instep_lobby_members(self.0, ids.as_mut_ptr(), ids.len() as u32, &mut len) };
        let seat = Seat { holder: ids[guests], seat: SEAT, is_ai: 0 };
        unsafe { instep_match_begin(self.0, 0, &seat, 1) };
        write();
        self.commit();
        // The host's game already has this state.
        self.load(|| ());
        self.wait_for(EVENT_HOST_READY);
    }

    /// Waits to be asked to load the store, and does so with `read`.
    pub fn load(&self, read: impl FnOnce()) {
        let load = self.wait_for(EVENT_LOAD).load;
        read();
        unsafe { instep_match_loaded(self.0, load) };
    }

    pub fn match_info(&self) -> MatchInfo {
        let mut info =
            MatchInfo { struct_size: size_of::<MatchInfo>() as u32, ..Default::default() };
        unsafe { instep_match_info(self.0, &mut info) };
        info
    }

    pub fn propose(&self, action: Action) {
        let len = action.len() as u32;
        unsafe { instep_action_propose(self.0, SEAT, 0, action.as_ptr(), len, &mut 0) };
    }

    pub fn begin(&self, action: Action) {
        unsafe { instep_action_begin(self.0, SEAT, action.as_ptr(), action.len() as u32) };
    }

    /// Begins the entry that answers the next request, if there is one.
    pub fn begin_request(&self) -> Option<Action> {
        let mut request =
            Request { struct_size: size_of::<Request>() as u32, ..Default::default() };
        let (mut action, mut len) = (Action::default(), 0);
        let capacity = action.len() as u32;
        unsafe {
            instep_request_next(self.0, &mut request, action.as_mut_ptr(), capacity, &mut len)
                && instep_request_begin(self.0, action.as_ptr(), len)
        }
        .then_some(action)
    }

    /// Commits the begun entry as a checkpoint.
    pub fn commit(&self) {
        unsafe { instep_entry_commit(self.0, &SEAT, 1, 0, CHECKPOINT_CHOICE_YES) };
    }

    pub fn next_entry(&self) -> Option<Action> {
        let mut entry = Entry { struct_size: size_of::<Entry>() as u32, ..Default::default() };
        let mut action = Action::default();
        let capacity = action.len() as u32;
        unsafe { instep_entry_next(self.0, &mut entry, action.as_mut_ptr(), capacity, &mut 0) }
            .then_some(action)
    }

    pub fn applied(&self) {
        unsafe { instep_entry_applied(self.0) };
    }

    pub fn write(&self, table: &str, id: u64, content: &[u8]) {
        let (table_len, len) = (table.len() as u32, content.len() as u32);
        unsafe { instep_store_write(self.0, table.as_ptr(), table_len, id, content.as_ptr(), len) };
    }

    pub fn write_all<'a>(&self, records: impl IntoIterator<Item = &'a Record>) {
        records.into_iter().for_each(|record| self.write(record.table, record.id, &record.bytes));
    }

    /// Reads a record that exists, and returns the part of `buffer` that it fills.
    pub fn read<'a>(&self, table: &str, id: u64, buffer: &'a mut [u8]) -> &'a [u8] {
        let (name, name_len) = (table.as_ptr(), table.len() as u32);
        let (capacity, mut len) = (buffer.len() as u32, 0);
        let exists = unsafe {
            instep_store_read(self.0, name, name_len, id, buffer.as_mut_ptr(), capacity, &mut len)
        };
        assert!(exists, "there is no record {id} of {table:?}");
        &buffer[..len as usize]
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        unsafe { instep_peer_destroy(self.0) };
    }
}
