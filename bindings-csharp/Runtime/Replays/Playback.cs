#nullable enable
using System;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>
    /// Plays a <see cref="Replay"/> on a peer. The game gets the events, the loads and the entries that a member would,
    /// so one with a <see cref="TurnLoop"/> or a <see cref="LockstepLoop"/> needs no new code. The lobby gives the
    /// replay's names and settings.
    /// </summary>
    public sealed unsafe class Playback
    {
        /// <summary>In place of a speed: every entry as soon as the game takes it.</summary>
        public const int FullSpeed = int.MaxValue;

        private readonly Peer peer;

        internal Playback(Peer peer) => this.peer = peer;

        /// <summary>Where it stands, or null if the peer plays no replay.</summary>
        public PlaybackInfo? Info
        {
            get
            {
                var info = new InstepPlaybackInfo { struct_size = (uint)sizeof(InstepPlaybackInfo) };
                return CheckUnless(Status.WrongPhase, instep_playback_info(peer.Handle, &info))
                    ? new PlaybackInfo(info) : (PlaybackInfo?)null;
            }
        }

        /// <summary>Starts, on a peer that is in no lobby. What the game proposes meanwhile is rejected.</summary>
        /// <exception cref="InstepException">
        /// We are in a lobby, or with <see cref="Status.FileOfOtherBuild"/> the game's version or content is not the
        /// replay's.
        /// </exception>
        public void Start(Replay replay, PlaybackOptions? options = null)
        {
            InstepPlaybackOptions native = (options ?? new PlaybackOptions()).ToNative();
            replay.Handle.Check(instep_playback_start(peer.Handle, replay.Handle.Value, &native));
        }

        /// <summary>Holds entries back. A seek still goes on.</summary>
        public void Pause() => Check(instep_playback_pause(peer.Handle, Flag(true)));

        /// <summary>Goes on after a pause or a step.</summary>
        public void Resume() => Check(instep_playback_pause(peer.Handle, Flag(false)));

        /// <summary>Pauses, and lets one more action or frame through.</summary>
        public void Step() => Check(instep_playback_step(peer.Handle));

        /// <summary>
        /// 100 is as it was recorded, and 200 twice as fast; or <see cref="FullSpeed"/>. The game's own animations still
        /// hold entries up.
        /// </summary>
        public void SetSpeed(int speedPercent) =>
            Check(instep_playback_set_speed(peer.Handle, Percent(speedPercent, nameof(speedPercent))));

        /// <summary>
        /// Takes the game to a version, or to the nearest that the replay has, in either direction. That comes over the
        /// next updates, as loads and as entries of which most are not shown. After the end, the match starts again.
        /// </summary>
        public void Seek(ulong version) => Check(instep_playback_seek(peer.Handle, version));

        /// <summary>Ends any playback, and with it the match.</summary>
        public void Stop()
        {
            if (Info != null)
            {
                _ = peer.Match.TryQuit();
            }
        }

        internal static uint Percent(int speed, string name) => speed > 0
            ? speed == FullSpeed ? INSTEP_FULL_SPEED : (uint)speed
            : throw new ArgumentOutOfRangeException(name, speed, "A speed must be above 0. To stand still, pause.");
    }
}
