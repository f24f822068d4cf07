using System.Buffers;
using System.Collections.Generic;
using System.Linq;

namespace Instep.Tests
{
    /// <summary>Twenty units, a byte each. An action wounds one.</summary>
    internal sealed class Skirmish : ITurnGame
    {
        internal Skirmish(Peer peer) => Loop = new TurnLoop(peer, this);

        public Turn Turn => new Turn(1, 0);

        internal TurnLoop Loop { get; }
        internal byte[] Hp { get; private set; } = Enumerable.Repeat((byte)10, 20).ToArray();

        /// <summary>More records, which a test makes differ.</summary>
        internal Dictionary<(string Table, ulong Id), byte[]> Extras { get; } = new();

        public bool IsLegal(GameAction action, out uint gameCode)
        {
            gameCode = 0;
            return true;
        }

        public void Execute(GameAction action) => Hp[action.Bytes[0]]--;

        public void Present(GameAction action)
        {
        }

        public void WriteState(Store store, bool everything)
        {
            store.Write("map", 0, Hp);
            foreach (var ((table, id), bytes) in Extras)
            {
                store.Write(table, id, bytes);
            }
        }

        public void LoadState(Store store, LoadCause cause)
        {
            Hp = store.Read("map", 0).ToArray();
            Extras.Clear();
        }

        public Owed NextOwed(Match match, IBufferWriter<byte> action) => Owed.Nothing;

        internal void Wound(byte unit) => Assert.True(Loop.TryExecute(0, new[] { unit }), "the host could not act");
    }
}
