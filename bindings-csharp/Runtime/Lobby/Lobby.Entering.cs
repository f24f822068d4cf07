#nullable enable
using System.Threading;
using System.Threading.Tasks;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    public sealed unsafe partial class Lobby
    {
        private Attempt? attempt;

        /// <summary>
        /// Opens a lobby, with us as its host. A single player needs one too. The task finishes inside
        /// <see cref="Peer.Update"/>, so await it and never block on it.
        /// </summary>
        /// <exception cref="LobbyException">From the task: an option or the platform was at fault.</exception>
        public Task CreateAsync(LobbyOptions? options = null, CancellationToken cancellation = default)
        {
            using var pins = new Pins();
            InstepLobbyOptions native = (options ?? new LobbyOptions()).ToNative(pins);
            return Await(instep_lobby_create(Handle, &native), cancellation);
        }

        /// <summary>
        /// Joins by what a player typed or pasted: an invite, a room code, on the direct platform <c>ip:port</c>, or on
        /// Steam a lobby's id. The task finishes inside <see cref="Peer.Update"/>, so await it and never block on it.
        /// </summary>
        /// <exception cref="LobbyException">From the task: the text is none of those, or we did not get in.</exception>
        public Task JoinAsync(string target, string? password = null, CancellationToken cancellation = default)
        {
            using var pins = new Pins();
            InstepText typed = pins.Text(target), secret = pins.Text(password);
            return Await(instep_lobby_join(Handle, typed.data, typed.len, secret.data, secret.len), cancellation);
        }

        /// <summary>Joins by a lobby's id, as a listing or an invitation gives it.</summary>
        /// <exception cref="LobbyException">From the task: we did not get in.</exception>
        public Task JoinAsync(ulong lobbyId, string? password = null, CancellationToken cancellation = default)
        {
            using var pins = new Pins();
            InstepText secret = pins.Text(password);
            return Await(instep_lobby_join_id(Handle, lobbyId, secret.data, secret.len), cancellation);
        }

        /// <summary>
        /// Server: waits in the queue until it has put us in a lobby, as its host or as a member, and that lobby is
        /// full. The host then starts the match.
        /// </summary>
        /// <exception cref="LobbyException">From the task: the time ran out, or the server was lost.</exception>
        public Task FindMatchAsync(QueueOptions options, CancellationToken cancellation = default)
        {
            using var pins = new Pins();
            InstepQueueOptions native = options.ToNative(pins);
            return Await(instep_lobby_find_match(Handle, &native), cancellation, awaitsMatch: true);
        }

        /// <summary>
        /// Host, on a server: has the queue for this room size and pool fill our lobby until the match starts. If the
        /// lobby's limit is not the size, it is filled again after each match: a dedicated host's is one more. A size of 0
        /// stops that.
        /// </summary>
        public void FillFromQueue(int roomSize, string? pool = null)
        {
            using var pins = new Pins();
            InstepText text = pins.Text(pool);
            Check(instep_lobby_fill_from_queue(Handle, Count(roomSize, nameof(roomSize)), text.data, text.len));
        }

        /// <summary>
        /// Leaves the lobby and its match, or gives up entering one and cancels that task. In no lobby it does nothing.
        /// When the host leaves, one of the others takes over.
        /// </summary>
        public void Leave()
        {
            Check(instep_lobby_leave(Handle));
            Replace(null);
        }

        // A typing mistake or a double click is the player's, not the programmer's, so it fails as any attempt does.
        private Task Await(Status status, CancellationToken cancellation, bool awaitsMatch = false)
        {
            try
            {
                Check(status);
            }
            catch (InstepException refusal)
            {
                return Task.FromException(new LobbyException(refusal));
            }
            var started = new Attempt(cancellation) { AwaitsMatch = awaitsMatch };
            Replace(started);
            return started.Completion.Task;
        }

        private void Replace(Attempt? next)
        {
            Attempt? previous = attempt;
            attempt = next;
            previous?.Completion.TrySetCanceled(previous.Cancellation);
        }

        private void Settle(Attempt current, LobbyState state)
        {
            if (current.Cancellation.IsCancellationRequested)
            {
                Leave();
            }
            else if (state == LobbyState.InLobby && (current.HasMatch || !current.AwaitsMatch))
            {
                attempt = null;
                current.Completion.SetResult(true);
            }
            else if (state == LobbyState.None || state == LobbyState.Leaving)
            {
                attempt = null;
                current.Completion.SetException(
                    current.Failure ?? new LobbyException(Reason.Unknown,
                        "the attempt ended, and its event was dropped"));
            }
        }

        /// <summary>A create, a join or a wait in the queue that has yet to end.</summary>
        private sealed class Attempt
        {
            public Attempt(CancellationToken cancellation) => Cancellation = cancellation;

            public TaskCompletionSource<bool> Completion { get; } = new TaskCompletionSource<bool>();

            public CancellationToken Cancellation { get; }

            public bool AwaitsMatch { get; set; }

            public bool HasMatch { get; set; }

            public LobbyException? Failure { get; set; }
        }
    }
}
