//! Steam's library, behind safe functions. All of the platform's `unsafe` is in this module.

#![allow(unsafe_code)]

/// Calls a flat function, on one of `$steam`'s interfaces if one is named.
macro_rules! call {
    ($steam:ident $(. $interface:ident)?, $function:ident($($argument:expr),*)) => {
        // SAFETY: the library stays loaded, a guest's game has promised not to shut it down while
        // its peer lives, and the interface is its own. Every pointer that a caller passes is to a
        // local that outlives the call, with the size that `layout` or the next argument gives.
        unsafe { ($steam.functions.$function)($($steam.$interface,)? $($argument),*) }
    };
}

mod callback;
mod fields;
mod friends;
mod functions;
mod layout;
mod library;
mod lobbies;
mod sockets;

use std::ffi::{CStr, CString, c_char};
use std::path::Path;

use libloading::Library;
use steamworks::sys;

pub use self::callback::{Callback, Persona};
use self::fields::{Blank, Fields};
use self::functions::{Accessor, Functions, Interface, accessors, find};
pub use self::sockets::{Connection, Listener, Settings, State};
use crate::error::{Result, ensure};
use crate::ids::MemberId;

const RESULT_OK: i32 = sys::EResult::k_EResultOK as i32;
const _: () = assert!(layout::setting::SIZE == 16);

/// An initialised Steam.
pub struct Steam {
    functions: Functions,
    user: Interface,
    apps: Interface,
    utils: Interface,
    friends: Interface,
    matchmaking: Interface,
    networking_utils: Interface,
    sockets: Interface,
    messages: Interface,
    /// We initialised it, and so we pump it and shut it down.
    is_owner: bool,
    _library: Library,
}

// SAFETY: the interfaces are not tied to a thread, and the node's lock has us use them from one at
// a time.
unsafe impl Send for Steam {}

impl Steam {
    pub fn open(path: Option<&Path>, is_owner: bool) -> Result<Self> {
        let library = library::open(path, is_owner)?;
        // Everything is looked up before anything is called.
        // SAFETY: the game vouches that this is Steam's library, and we keep it loaded.
        let (functions, accessors) = unsafe {
            use accessors::*;
            let names =
                [USER, APPS, UTILS, FRIENDS, MATCHMAKING, NETWORKING_UTILS, SOCKETS, MESSAGES];
            let accessors: Result<Vec<Accessor>> =
                names.iter().map(|names| find(&library, names)).collect();
            (Functions::find(&library)?, accessors?)
        };

        let null = std::ptr::null_mut();
        let mut steam = Self {
            functions,
            user: null,
            apps: null,
            utils: null,
            friends: null,
            matchmaking: null,
            networking_utils: null,
            sockets: null,
            messages: null,
            is_owner: false,
            _library: library,
        };
        if is_owner {
            ensure!(
                !steam.is_initialised(),
                PlatformFailed,
                "Steam is already initialised: there can be one owner, and a game that pumps Steam needs a guest"
            );
            library::initialise(&steam._library)?;
            steam.is_owner = true;
            call!(steam, ManualDispatch_Init());
        }
        ensure!(
            steam.is_initialised(),
            PlatformFailed,
            "the game has not initialised Steam, or Steam is not running; a guest needs both"
        );

        // SAFETY: Steam is initialised, and an accessor takes no argument.
        let interfaces: [Interface; 8] = std::array::from_fn(|index| unsafe { accessors[index]() });
        ensure!(
            !interfaces.contains(&null),
            PlatformFailed,
            "the Steam client is older than the game's Steam library; restart Steam to update it"
        );
        [
            steam.user,
            steam.apps,
            steam.utils,
            steam.friends,
            steam.matchmaking,
            steam.networking_utils,
            steam.sockets,
            steam.messages,
        ] = interfaces;
        // This takes some seconds, which the first connection would otherwise wait for.
        call!(steam.networking_utils, ISteamNetworkingUtils_InitRelayNetworkAccess());
        Ok(steam)
    }

    pub fn is_owner(&self) -> bool {
        self.is_owner
    }

    /// False once a guest's game has shut Steam down. Nothing else may be called then. This softens
    /// a mistake in the order of shutting down, and cannot see one that comes in the middle of a
    /// pump.
    pub fn is_initialised(&self) -> bool {
        self.pipe() != 0
    }

    fn pipe(&self) -> i32 {
        call!(self, GetHSteamPipe())
    }

    pub fn is_client_running(&self) -> bool {
        call!(self, IsSteamRunning())
    }

    pub fn is_logged_on(&self) -> bool {
        call!(self.user, ISteamUser_BLoggedOn())
    }

    pub fn id(&self) -> MemberId {
        MemberId(call!(self.user, ISteamUser_GetSteamID()))
    }

    pub fn app_id(&self) -> u32 {
        call!(self.utils, ISteamUtils_GetAppID())
    }

    /// What Steam was asked to start the game with, if it does not use the system's command line.
    pub fn launch_command_line(&self) -> String {
        let mut text = Blank::<1024>::new();
        call!(self.apps, ISteamApps_GetLaunchCommandLine(text.out(), 1024));
        text.0.text_at(0)
    }

    /// As the owner, takes up to `limit` of the callbacks that are waiting.
    pub fn pump(&self, limit: usize) -> Vec<Callback> {
        use layout::dispatch;
        let (pipe, mut callbacks) = (self.pipe(), Vec::new());
        call!(self, ManualDispatch_RunFrame(pipe));
        let mut message = Blank::<{ dispatch::SIZE }>::new();
        while callbacks.len() < limit
            && call!(self, ManualDispatch_GetNextCallback(pipe, message.out()))
        {
            // SAFETY: Steam keeps the callback's bytes until it is freed, below.
            let bytes = unsafe { pointee(&message.0, dispatch::DATA, dispatch::LENGTH) };
            // One that has another size is from a Steam that we do not know.
            callbacks.extend(Callback::read(message.0.i32_at(dispatch::ID), bytes).ok().flatten());
            call!(self, ManualDispatch_FreeLastCallback(pipe));
        }
        callbacks
    }
}

impl Drop for Steam {
    fn drop(&mut self) {
        if self.is_owner {
            call!(self, Shutdown());
        }
    }
}

/// The bytes that a struct's pointer and length fields describe.
///
/// # Safety
/// The pointer is null, or the bytes are valid for `'a`.
unsafe fn pointee<'a>(fields: &[u8], pointer: usize, length: usize) -> &'a [u8] {
    let data =
        std::ptr::with_exposed_provenance::<u8>(usize::from_ne_bytes(fields.array_at(pointer)));
    match usize::try_from(fields.i32_at(length)) {
        // SAFETY: the caller vouches for the bytes.
        Ok(length) if !data.is_null() => unsafe { std::slice::from_raw_parts(data, length) },
        _ => &[],
    }
}

/// Copies a string that Steam has just returned. Null is empty.
fn copy_text(text: *const c_char) -> String {
    match text.is_null() {
        true => String::new(),
        // SAFETY: Steam's strings end with a NUL, and last until the next call.
        false => unsafe { CStr::from_ptr(text) }.to_string_lossy().into(),
    }
}

/// Text for Steam, cut to `limit_bytes` and at any NUL.
fn c_text(text: &str, limit_bytes: usize) -> CString {
    let text = &text[..text.floor_char_boundary(limit_bytes)];
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}
