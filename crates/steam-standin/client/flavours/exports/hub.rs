//! This copy's line to its hub.

use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
use std::io::{self, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Mutex;
use std::{fs, ptr};

use steam_standin_client::{ACCOUNT_FILE, Frame};

/// Open from init to shutdown, so that the hub sees the process die, and so that a library which
/// is unloaded leaves no socket behind. At other times each call has a line of its own.
static LINE: Mutex<Option<BufReader<UnixStream>>> = Mutex::new(None);

#[repr(C)]
struct DlInfo {
    file: *const c_char,
    rest: [usize; 3],
}

unsafe extern "C" {
    fn dladdr(address: *const c_void, info: *mut DlInfo) -> c_int;
    safe fn gettid() -> c_int;
}

/// Calls `function` in the hub. Once the hub is gone, every answer is empty.
pub fn call(function: &str, numbers: &[u64], texts: &[&[u8]]) -> Frame {
    let name = function.trim_start_matches("SteamAPI_");
    let mut request = Frame { numbers: vec![gettid() as u64], texts: vec![name.into()] };
    request.numbers.extend_from_slice(numbers);
    request.texts.extend(texts.iter().map(|text| text.to_vec()));

    let mut kept = LINE.lock().unwrap();
    let was_open = kept.is_some();
    let Ok(mut line) = kept.take().map_or_else(connect, Ok) else { return Frame::default() };
    let answer = request.write(line.get_ref()).and_then(|()| Frame::read(&mut line));
    let Ok(answer) = answer else { return Frame::default() };
    if (was_open && name != "Shutdown") || (name == "Init" && answer.number(0) != 0) {
        *kept = Some(line);
    }
    answer
}

fn connect() -> io::Result<BufReader<UnixStream>> {
    let mut info = DlInfo { file: ptr::null(), rest: [0; 3] };
    // SAFETY: the address is inside this library, so the loader fills in the library's path.
    let library = unsafe {
        dladdr((&raw const LINE).cast(), &mut info);
        CStr::from_ptr(info.file)
    };
    let library = Path::new(OsStr::from_bytes(library.to_bytes()));
    let account = fs::read_to_string(library.with_file_name(ACCOUNT_FILE))?;
    let (user, socket) = account.split_once('\n').ok_or(io::ErrorKind::InvalidData)?;
    let stream = UnixStream::connect(socket)?;
    let user = user.parse().map_err(io::Error::other)?;
    Frame { numbers: vec![user], texts: Vec::new() }.write(&stream)?;
    Ok(BufReader::new(stream))
}
