//! Received messages, which belong to the caller until it releases them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;

use steam_standin_client::layout::{MESSAGE_BYTES, MESSAGE_DATA_OFFSET, MESSAGE_RELEASE_OFFSET};

use super::hub::call;
use super::memory::write;

/// How many released messages keep their addresses, so that a second release hits no new message.
const QUARANTINED: usize = 1024;

#[repr(align(8))]
struct Header([u8; MESSAGE_BYTES]);

struct Messages {
    lent: BTreeMap<usize, (Box<Header>, Vec<u8>)>,
    released: VecDeque<Box<Header>>,
}

static MESSAGES: Mutex<Messages> =
    Mutex::new(Messages { lent: BTreeMap::new(), released: VecDeque::new() });

/// # Safety
/// `out` has room for `most` pointers.
pub unsafe fn receive(function: &str, this: u64, from: u64, out: *mut *mut u8, most: i32) -> i32 {
    let answer = call(function, &[this, from, most as u64], &[]);
    let count = answer.number(0) as i32;
    let mut texts = answer.texts.into_iter();
    let mut messages = MESSAGES.lock().unwrap();
    for index in 0..count.max(0) as usize {
        let (Some(fields), Some(payload)) = (texts.next(), texts.next()) else { break };
        let mut header = Box::new(Header(fields.try_into().expect("a whole message header")));
        let address = header.0.as_mut_ptr();
        // SAFETY: both offsets are of pointers in the header, and the hub sends at most `most`.
        unsafe {
            write(&(payload.as_ptr() as usize).to_ne_bytes(), address.add(MESSAGE_DATA_OFFSET));
            let release = release as *const () as usize;
            write(&release.to_ne_bytes(), address.add(MESSAGE_RELEASE_OFFSET));
            out.add(index).write(address);
        }
        messages.lent.insert(address as usize, (header, payload));
    }
    count
}

pub extern "C" fn release(message: *mut u8) {
    let mut messages = MESSAGES.lock().unwrap();
    let lent = messages.lent.remove(&(message as usize));
    call("SteamNetworkingMessage_t_Release", &[lent.is_some().into()], &[]);
    if let Some((header, _payload)) = lent {
        messages.released.truncate(QUARANTINED - 1);
        messages.released.push_front(header);
    }
}
