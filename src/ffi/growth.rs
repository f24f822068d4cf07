//! The structs that start with `struct_size`, and so can gain fields at their end.

pub trait Growing: Sized {
    /// Its size in the release that it came with, which is the least that a caller may give.
    const FIRST_BYTES: usize = size_of::<Self>();
}

macro_rules! as_released {
    ($($module:ident::$name:ident,)+) => { $(impl Growing for super::$module::$name {})+ };
}

// One that gains a field leaves this list, and has the offset of that field as its `FIRST_BYTES`.
as_released! {
    config::InstepConfig, server::InstepQueueOptions, realtime::InstepLockstepOptions,
    realtime::InstepTiming, input::InstepFrame, tick::InstepTick, peer::InstepPeerInfo,
    event::InstepEvent, lobby::InstepLobbyOptions, lobby::InstepLobbyInfo,
    search::InstepListingInfo, member::InstepMemberInfo, matches::InstepTurnClock,
    matches::InstepMatchInfo, request::InstepRequest, entry::InstepEntry, file::InstepOpenOptions,
    save::InstepSaveInfo, report::InstepReportInfo, report::InstepWitness, report::InstepDifference,
    recording::InstepRecordingOptions, replay::InstepReplayInfo, playback::InstepPlaybackOptions,
    playback::InstepPlaybackInfo, verify::InstepVerifyOptions, verify::InstepVerification,
    network::InstepConditions, clock::InstepFrameClock, smoother::InstepSmoother,
    steam::InstepFriendInfo,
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
