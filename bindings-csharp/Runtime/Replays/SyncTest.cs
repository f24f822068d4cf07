#nullable enable
using System;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>
    /// Finds, with no second machine, the state that a game keeps and does not write. That is what desyncs a player
    /// who joins late, is repaired or resumes a save. Each call runs to its end, and shows nothing.
    /// </summary>
    public static unsafe class SyncTest
    {
        /// <summary>The table in which a report has the bytes of a game's own save, as record 0.</summary>
        public const string BytesTable = "save";

        /// <summary>
        /// Runs the game twice through a replay's actions or frames, once reloaded before each and once left alone, and
        /// compares every step. The replay's own hashes and build do not count. A step that throws fails the test, and
        /// <see cref="Peer.Faulted"/> gets the exception.
        /// </summary>
        /// <param name="peer">In no lobby. If it has a loop, that loop's game is not called.</param>
        /// <param name="replay">Any replay of the game.</param>
        /// <param name="makeGame">
        /// Makes a game for each load, as a player who has just joined has one. A game made of statics can return the
        /// same one, and should first clear all that a new process would lack.
        /// </param>
        /// <param name="maxSteps">How many steps to test; by default all.</param>
        /// <exception cref="GameException">The game threw while loading a state, so there is no result.</exception>
        public static SyncTestResult Run(Peer peer, Replay replay, Func<IGame> makeGame, int maxSteps = 0)
        {
            uint most = Count(maxSteps, nameof(maxSteps));
            SyncTestResult result =
                Run(peer, makeGame, () => instep_sync_test_start(peer.Handle, replay.Handle.Value, most));
            result.Damage = replay.Damage;
            return result;
        }

        /// <summary>Has a new game load a save and write it back, and compares the records.</summary>
        /// <exception cref="GameException">The game threw, so there is no result.</exception>
        public static SyncTestResult Reload(Peer peer, Save save, Func<IGame> makeGame)
        {
            SyncTestResult result =
                Run(peer, makeGame, () => instep_sync_test_start_save(peer.Handle, save.Handle.Value));
            GC.KeepAlive(save);
            return result;
        }

        /// <summary>
        /// Tests whether a save in the game's own format survives a reload. It needs no peer and nothing of the game
        /// but its serializer, so it can be run before porting.
        /// </summary>
        /// <param name="save">The bytes that the serializer wrote, before any compression.</param>
        /// <param name="reload">Deserializes them into new objects, and serializes those.</param>
        /// <exception cref="GameException"><paramref name="reload"/> threw, so there is no result.</exception>
        public static SyncTestResult Reload(byte[] save, Func<byte[], byte[]> reload)
        {
            var game = new Serializer(reload ?? throw new ArgumentNullException(nameof(reload)));
            using var pins = new Pins();
            InstepText table = pins.Text(BytesTable);
            InstepBytes bytes = pins.Bytes(save ?? throw new ArgumentNullException(nameof(save)));
            using var peer = new Peer(new PeerConfig("sync test") { Platform = Platform.Offline });
            return Run(peer, () => game, () =>
                instep_sync_test_start_bytes(peer.Handle, table.data, table.len, bytes.data, bytes.len));
        }

        private static SyncTestResult Run(Peer peer, Func<IGame> makeGame, Func<Status> start)
        {
            new HeadlessRun(peer, makeGame ?? throw new ArgumentNullException(nameof(makeGame))).Run(start);
            ulong steps, report;
            Check(instep_sync_test_result(peer.Handle, &steps, &report));
            return new SyncTestResult((long)steps, report == 0 ? null : new Report(report));
        }

        /// <summary>A game with one record and no rules.</summary>
        private sealed class Serializer : IGame
        {
            private readonly Func<byte[], byte[]> reload;
            private byte[] rewritten = Array.Empty<byte>();

            public Serializer(Func<byte[], byte[]> reload) => this.reload = reload;

            public void LoadState(Store store, LoadCause cause) =>
                rewritten = reload(store.Read(BytesTable, 0).ToArray());

            public void WriteState(Store store, bool everything) => store.Write(BytesTable, 0, rewritten);
        }
    }
}
