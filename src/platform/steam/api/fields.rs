//! Reading and writing Steam's structs as bytes.

use super::{layout, sys};
use crate::ids::MemberId;

const STEAM_ID_KIND: i32 =
    sys::ESteamNetworkingIdentityType::k_ESteamNetworkingIdentityType_SteamID as i32;
/// The union that holds the id has no name, and follows the length.
const STEAM_ID_OFFSET: usize = layout::identity::LENGTH + 4;

/// Room for a struct that Steam fills in.
#[repr(C, align(8))]
pub struct Blank<const SIZE: usize>(pub [u8; SIZE]);

impl<const SIZE: usize> Blank<SIZE> {
    pub fn new() -> Self {
        Self([0; SIZE])
    }

    pub fn out(&mut self) -> *mut u8 {
        self.0.as_mut_ptr()
    }
}

/// The fields of a struct whose length has been checked.
pub trait Fields: AsRef<[u8]> {
    fn array_at<const N: usize>(&self, offset: usize) -> [u8; N] {
        *self.as_ref()[offset..].first_chunk().expect("the field is within its struct")
    }

    fn i32_at(&self, offset: usize) -> i32 {
        i32::from_ne_bytes(self.array_at(offset))
    }

    fn u32_at(&self, offset: usize) -> u32 {
        u32::from_ne_bytes(self.array_at(offset))
    }

    fn u64_at(&self, offset: usize) -> u64 {
        u64::from_ne_bytes(self.array_at(offset))
    }

    /// The text up to a NUL, or to the end.
    fn text_at(&self, offset: usize) -> String {
        let text = self.as_ref()[offset..].split(|&byte| byte == 0).next();
        String::from_utf8_lossy(text.unwrap_or_default()).into()
    }

    /// An identity, if it is a Steam user's.
    fn user_at(&self, offset: usize) -> Option<MemberId> {
        let id = self.u64_at(offset + STEAM_ID_OFFSET);
        (self.i32_at(offset + layout::identity::KIND) == STEAM_ID_KIND && id != 0)
            .then_some(MemberId(id))
    }
}

impl Fields for [u8] {}

pub fn identity(user: MemberId) -> Blank<{ layout::identity::SIZE }> {
    let mut identity = Blank::new();
    identity.0[layout::identity::KIND..][..4].copy_from_slice(&STEAM_ID_KIND.to_ne_bytes());
    identity.0[layout::identity::LENGTH..][..4].copy_from_slice(&8i32.to_ne_bytes());
    identity.0[STEAM_ID_OFFSET..][..8].copy_from_slice(&user.0.to_ne_bytes());
    identity
}
