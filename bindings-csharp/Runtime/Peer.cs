#nullable enable
using System;
using System.Threading.Tasks;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>
    /// One player, on one platform. Use it from the game's thread, and call <see cref="Update"/> once a frame. A call
    /// that the library refuses throws <see cref="InstepException"/>.
    /// </summary>
    public sealed unsafe class Peer : IDisposable
    {
        private readonly Handle handle;
        private readonly Outcomes outcomes = new Outcomes();
        private byte[] eventBuffer = new byte[512];
        private Action? loop;
        private bool isUpdating;
        private bool isDisposing;

        /// <summary>Makes a peer. A direct or server one opens a UDP port and starts one thread.</summary>
        /// <exception cref="PluginException">The plugin is missing, or does not fit these scripts.</exception>
        /// <exception cref="InstepException">A setting is wrong, a port is taken, or Steam is unavailable.</exception>
        public Peer(PeerConfig config)
        {
            Library.Load();
            using (var pins = new Pins())
            {
                InstepConfig native = config.ToNative(pins);
                ulong created;
                Check(instep_peer_create(&native, &created));
                handle = new Handle(nameof(Peer), created, instep_peer_destroy);
            }
            Id = Info.Id;
            Platform = config.Platform;
            Events = new PeerEvents(this);
            Lobby = new Lobby(this);
            Match = new Match(this);
            Store = new Store(this);
            Recording = new Recording(this);
            Playback = new Playback(this);
            Friends = new Friends(this);
            Server = new Server(this);
            Random = new RandomSource(handle);
            Library.Track(this);
        }

        /// <summary>
        /// The game's own code threw when this peer called it, and the peer carried on. With no handler, the exception
        /// is written to the standard error stream.
        /// </summary>
        public event Action<GameException>? Faulted;

        /// <summary>The peer is about to be disposed, and can still be used.</summary>
        public event Action? Disposing;

        /// <summary>Our member id, which is never 0. On Steam it is the SteamID.</summary>
        public ulong Id { get; }

        /// <summary>Where its identity, lobbies and links come from.</summary>
        public Platform Platform { get; }

        /// <summary>What happens to it. <see cref="Update"/> raises these.</summary>
        public PeerEvents Events { get; }

        /// <summary>Finding, entering and running a lobby, and talking in it.</summary>
        public Lobby Lobby { get; }

        /// <summary>The lobby's match.</summary>
        public Match Match { get; }

        /// <summary>The match's shared state.</summary>
        public Store Store { get; }

        /// <summary>Writing the match to a replay.</summary>
        public Recording Recording { get; }

        /// <summary>Watching a replay.</summary>
        public Playback Playback { get; }

        /// <summary>Steam's friends, avatars and invites.</summary>
        public Friends Friends { get; }

        /// <summary>The server's tokens and verdicts.</summary>
        public Server Server { get; }

        /// <summary>
        /// The shared randomness. While an action or a frame is executed, every peer draws the same. At any other time
        /// the draws are local, so previews and AI thinking do no harm. A worker thread needs a
        /// <see cref="RandomStream"/>.
        /// </summary>
        public RandomSource Random { get; }

        /// <summary>Whether it was disposed, by itself or by <see cref="Library.ShutdownAll"/>.</summary>
        public bool IsDisposed => handle.IsDisposed;

        /// <summary>Where the peer stands now.</summary>
        public PeerInfo Info
        {
            get
            {
                var info = new InstepPeerInfo { struct_size = (uint)sizeof(InstepPeerInfo) };
                Check(instep_peer_info(Handle, &info));
                return new PeerInfo(info);
            }
        }

        /// <summary>
        /// What our heartbeats say the game is doing: 0 in the menu, 1 playing, or a value of the game's own. The
        /// library sets 1 when a match has loaded, and 0 when it ends. With 0 during play, we show as disconnected.
        /// </summary>
        public uint GameState
        {
            get => Info.GameState;
            set => Check(instep_peer_set_game_state(Handle, value));
        }

        internal ulong Handle => handle.Value;

        /// <summary>
        /// Takes in what has arrived, raises events, finishes tasks, and runs the <see cref="MatchLoop"/> if there is
        /// one. What the game's code throws meanwhile goes to <see cref="Faulted"/>.
        /// </summary>
        public void Update() => UpdateWith(loop);

        /// <summary>
        /// Exports the identity, which directly or on a server is a secret key. A later peer that is given it as
        /// <see cref="PeerConfig.Identity"/> has the same id, and so the same seats. Offline and on Steam it is
        /// the one that was given, or null.
        /// </summary>
        public byte[]? GetIdentity() =>
            ReadArray<byte>((to, capacity, length) => instep_peer_identity(Handle, to, capacity, length));

        /// <summary>Steam guest: hands over one of Steam's callbacks, as its id and its struct's bytes.</summary>
        public void ForwardSteamCallback(int id, ReadOnlySpan<byte> data)
        {
            fixed (byte* bytes = data)
            {
                Check(instep_steam_callback(Handle, id, bytes, (uint)data.Length));
            }
        }

        /// <summary>
        /// Leaves the lobby, frees the peer and cancels its tasks. It waits up to 250 ms for its goodbyes to arrive.
        /// </summary>
        public void Dispose()
        {
            if (isDisposing)
            {
                return;
            }
            isDisposing = true;
            Events.Raise(nameof(Disposing), Disposing);
            handle.Dispose();
            Library.Forget(this);
            Lobby.CancelTasks();
            Server.CancelTasks();
            outcomes.CancelAll();
        }

        /// <summary>An update that does this work in place of the loop's.</summary>
        internal void UpdateWith(Action? work)
        {
            using var occupation = Occupy();
            if (isUpdating)
            {
                throw new InvalidOperationException(
                    "Peer.Update was called from inside itself. Call it once a frame, and verify or sync-test a " +
                    "replay outside it.");
            }
            isUpdating = true;
            try
            {
                Check(instep_peer_update(Handle));
                Lobby.Update();
                work?.Invoke();
            }
            catch (ObjectDisposedException) when (IsDisposed)
            {
                // The game disposed the peer from one of its callbacks.
            }
            finally
            {
                isUpdating = false;
            }
        }

        /// <summary>Keeps other threads out. A draw in the middle of an action would be a desync.</summary>
        internal Handle.Occupation Occupy() => handle.Occupy();

        internal void Attach(Action update) =>
            loop = loop == null ? update : throw new InvalidOperationException("This peer already has a loop.");

        internal Task<Outcome> OutcomeOf(ulong request) => outcomes.Await(request);

        /// <summary>Empties the queue of events.</summary>
        internal void RaiseEvents()
        {
            while (TryNextEvent(out PeerEvent next))
            {
                Store.Notice(next);
                Events.Raise(next);
                Lobby.Notice(next);
                Server.Notice(next);
                outcomes.Notice(next);
            }
        }

        internal void ReportFault(string what, Exception? cause)
        {
            var fault = new GameException(what, cause);
            if (Faulted == null)
            {
                Console.Error.WriteLine(fault);
                return;
            }
            foreach (Delegate handler in Faulted.GetInvocationList())
            {
                try
                {
                    ((Action<GameException>)handler)(fault);
                }
                catch (Exception error)
                {
                    Console.Error.WriteLine(new AggregateException("A handler of Faulted threw.", error, fault));
                }
            }
        }

        private bool TryNextEvent(out PeerEvent next)
        {
            var native = new InstepEvent { struct_size = (uint)sizeof(InstepEvent) };
            Status status;
            uint length = 0;
            do
            {
                fixed (byte* buffer = eventBuffer)
                {
                    status = instep_event_next(Handle, &native, buffer, (uint)eventBuffer.Length, &length);
                }
            } while (Grew(ref eventBuffer, status, length));
            next = new PeerEvent(native, eventBuffer.AsSpan(0, (int)length));
            return Check(status);
        }
    }
}
