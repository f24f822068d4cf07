#nullable enable
using System;
using System.Threading.Tasks;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>
    /// What only <c>instep serve</c> offers, apart from the queue, which is <see cref="Lobby.FindMatchAsync"/>. On
    /// other platforms these calls are refused.
    /// </summary>
    public sealed unsafe class Server
    {
        private readonly Peer peer;
        private TaskCompletionSource<Judgement>? submission;

        internal Server(Peer peer) => this.peer = peer;

        /// <summary>
        /// Replaces the token that a login shows, as when the last has expired. Unless the peer is online, it tries to
        /// log in now.
        /// </summary>
        public void UseToken(string token)
        {
            using var pins = new Pins();
            InstepText text = pins.Text(token);
            Check(instep_server_use_token(peer.Handle, text.data, text.len));
        }

        /// <summary>
        /// Sends a replay's bytes to the server's verifier, one replay at a time. The task finishes inside
        /// <see cref="Peer.Update"/>, so await it and never block on it.
        /// </summary>
        public Task<Judgement> SubmitReplayAsync(ReadOnlySpan<byte> replay)
        {
            // The library may have the last one's answer already, and would take another.
            if (submission != null)
            {
                throw new InstepException(Status.Busy, "the last replay has no verdict yet");
            }
            fixed (byte* data = replay)
            {
                Check(instep_server_submit_replay(peer.Handle, data, (uint)replay.Length));
            }
            submission = new TaskCompletionSource<Judgement>();
            return submission.Task;
        }

        internal void Notice(PeerEvent raw)
        {
            if (raw.Kind == EventKind.ReplayJudged || raw.Kind == EventKind.ReplayUnjudged)
            {
                TaskCompletionSource<Judgement>? answered = submission;
                submission = null;
                answered?.SetResult(new Judgement(raw));
            }
        }

        internal void CancelTasks() => submission?.TrySetCanceled();
    }
}
