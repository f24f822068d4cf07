using System;
using System.Buffers;
using System.Collections.Generic;
using System.Linq;

namespace Instep.Tests
{
    /// <summary>A game of crates, with a choice of the classic mistakes. An action is a verb and a crate.</summary>
    internal sealed class Depot : ITurnGame
    {
        public const byte Add = 1, Remove = 2, ShipFirst = 3, Charge = 4;

        private readonly Flaw flaw;
        private readonly Dictionary<byte, bool> crates = new();
        private byte gold;
        private byte? price;

        public Depot(Flaw flaw) => this.flaw = flaw;

        public enum Flaw
        {
            None,
            KeepsACache,
            TrustsDictionaryOrder,
            LosesGoldInLoading,
            NeedsWhatItNeverWrote,
        }

        public Turn Turn => new(0, 0);

        public bool IsLegal(GameAction action, out uint gameCode)
        {
            gameCode = 0;
            return true;
        }

        public void Execute(GameAction action)
        {
            switch (action.Bytes[0])
            {
                case Add:
                    crates.Add(action.Bytes[1], true);
                    price = flaw == Flaw.NeedsWhatItNeverWrote ? (byte)crates.Count : price;
                    break;
                case Remove:
                    crates.Remove(action.Bytes[1]);
                    break;
                case ShipFirst:
                    crates.Remove(flaw == Flaw.TrustsDictionaryOrder ? crates.Keys.First() : crates.Keys.Min());
                    break;
                default:
                    gold += flaw switch
                    {
                        Flaw.KeepsACache => price ??= (byte)crates.Count,
                        Flaw.NeedsWhatItNeverWrote => price ?? throw new InvalidOperationException("no price"),
                        _ => (byte)crates.Count,
                    };
                    break;
            }
        }

        public void Present(GameAction action)
        {
        }

        public void WriteState(Store store, bool everything)
        {
            store.Write("gold", 0, new[] { gold });
            store.Write("crates", 0, crates.Keys.OrderBy(crate => crate).ToArray());
        }

        // It leaves the price alone, which only a new object would show.
        public void LoadState(Store store, LoadCause cause)
        {
            gold = flaw == Flaw.LosesGoldInLoading ? default : store.Read("gold", 0)[0];
            crates.Clear();
            Array.ForEach(store.Read("crates", 0).ToArray(), crate => crates.Add(crate, true));
        }

        public Owed NextOwed(Match match, IBufferWriter<byte> action) => Owed.Nothing;
    }
}
