#nullable enable
using System.Collections.Generic;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>
    /// Writes a peer's match to a <see cref="Replay"/> file, on a thread of the library's, as the match runs. A host, a
    /// member and a spectator all can.
    /// </summary>
    public sealed unsafe class Recording
    {
        private readonly Peer peer;

        // The next may start before the last one's event has been raised.
        private readonly Queue<string> unannounced = new Queue<string>();

        internal Recording(Peer peer) => this.peer = peer;

        /// <summary>The file that is being recorded to, or that waits for a match. Null if there is none.</summary>
        public string? Path { get; private set; }

        /// <summary>
        /// Records the match that we are in, from its latest checkpoint on, or else our next. To have the match's start
        /// in the file, call this before its first load is finished: with a loop, in <see cref="PeerEvents.Load"/> or
        /// <see cref="IGame.LoadState"/> at the latest. It ends with the match, and exactly one
        /// <see cref="PeerEvents.RecordingEnded"/> follows. A match of state sync cannot be recorded.
        /// </summary>
        /// <param name="path">In a folder that exists. A file there is replaced once there is a match.</param>
        /// <param name="continues">
        /// An earlier replay of the same match, from before it was saved or we restarted. The new one begins with its
        /// entries up to there. It may be <paramref name="path"/>.
        /// </param>
        /// <param name="keyframeEntries">
        /// The fewest entries between two keyframes; by default 500. Fewer make seeking quicker, and the file larger.
        /// </param>
        /// <exception cref="InstepException">
        /// We are already recording, the file cannot be written, or the earlier replay cannot be continued; then start
        /// again without it. Before the match's first load, only the event can say that it is of another match.
        /// </exception>
        public void Start(string path, string? continues = null, int keyframeEntries = 0)
        {
            using var pins = new Pins();
            InstepText name = pins.Text(path);
            var options = new InstepRecordingOptions
            {
                struct_size = (uint)sizeof(InstepRecordingOptions),
                keyframe_entries = Count(keyframeEntries, nameof(keyframeEntries)),
                continues = pins.Text(continues),
            };
            Check(instep_recording_start(peer.Handle, name.data, name.len, &options));
            unannounced.Enqueue(Path = path);
        }

        /// <summary>Ends any recording, and waits until the disk has it all, as disposing the peer does.</summary>
        /// <exception cref="InstepException">It had failed. Its event says so too.</exception>
        public void Stop()
        {
            ulong handle = peer.Handle;
            Path = null;
            Check(instep_recording_stop(handle));
        }

        internal RecordingEnd End(PeerEvent raw)
        {
            var end = new RecordingEnd(unannounced.Dequeue(), raw);
            Path = unannounced.Count == 0 ? null : Path;
            return end;
        }
    }
}
