//! The structs that start with `struct_size`, and so can gain fields at their end.

pub trait Growing: Sized {
    /// Its size in the release that it came with, which is the least that a caller may give.
    const FIRST_BYTES: usize;
}

macro_rules! first_sizes {
    ($($module:ident::$name:ident: $bytes:literal,)+) => {$(
        impl Growing for super::$module::$name {
            const FIRST_BYTES: usize =
                if cfg!(target_pointer_width = "64") { $bytes } else { size_of::<Self>() };
        }
    )+};
}

// These never change.
first_sizes! {
    config::InstepConfig: 312,
    server::InstepQueueOptions: 32,
    realtime::InstepLockstepOptions: 20,
    realtime::InstepStateSyncOptions: 8,
    realtime::InstepTiming: 72,
    input::InstepFrame: 16,
    tick::InstepTick: 24,
    peer::InstepPeerInfo: 48,
    event::InstepEvent: 152,
    lobby::InstepLobbyOptions: 48,
    lobby::InstepLobbyInfo: 40,
    search::InstepListingInfo: 32,
    member::InstepMemberInfo: 40,
    matches::InstepTurnClock: 16,
    matches::InstepMatchInfo: 128,
    request::InstepRequest: 40,
    entry::InstepEntry: 56,
    file::InstepOpenOptions: 32,
    save::InstepSaveInfo: 120,
    report::InstepReportInfo: 80,
    report::InstepWitness: 48,
    report::InstepDifference: 32,
    recording::InstepRecordingOptions: 24,
    replay::InstepReplayInfo: 96,
    playback::InstepPlaybackOptions: 24,
    playback::InstepPlaybackInfo: 48,
    verify::InstepVerifyOptions: 56,
    verify::InstepVerification: 128,
    network::InstepConditions: 24,
    clock::InstepFrameClock: 48,
    smoother::InstepSmoother: 108,
    steam::InstepFriendInfo: 32,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ffi::args::{Out, sized};

    #[repr(C)]
    #[derive(Debug, PartialEq)]
    struct Grown {
        struct_size: u32,
        old: u32,
        new: u32,
    }

    impl Growing for Grown {
        const FIRST_BYTES: usize = std::mem::offset_of!(Self, new);
    }

    #[test]
    fn an_older_callers_struct_is_read_and_written_only_as_far_as_it_goes() {
        let mut memory = [8, 1, 77];
        let pointer = (&raw mut memory).cast::<Grown>();
        // SAFETY: there are more bytes than it says.
        let (read, out) = unsafe { (sized("it", pointer), Out::sized("it", pointer)) };
        assert_eq!(read, Ok(Grown { struct_size: 8, old: 1, new: 0 }));
        out.unwrap().set(Grown { struct_size: 12, old: 2, new: 3 });
        assert_eq!(memory, [8, 2, 77]);
    }
}
