using System;
using System.Buffers;

namespace Instep.Tests
{
    /// <summary>A game for any loop, which counts its actions or its inputs. In turns, the AI makes three.</summary>
    internal sealed class Counter : ITurnGame, ILockstepGame, IStateSyncGame
    {
        public int Count { get; private set; }

        public Turn Turn => new Turn((ulong)Count, 0);

        public bool IsOver => false;

        public bool IsLegal(GameAction action, out uint gameCode) => (gameCode = 0) == 0;

        public void Execute(GameAction action) => Count++;

        public void Present(GameAction action) { }

        public Owed NextOwed(Match match, IBufferWriter<byte> action) => Count < 3 ? Owed.Action(0) : Owed.End;

        public void Simulate(Frame frame)
        {
            foreach (FrameInput input in frame.Inputs)
            {
                Count += input.Bytes.Length;
            }
        }

        public void Present() { }

        public void Apply(Store store, Tick tick) => LoadState(store, LoadCause.Join);

        public void WriteState(Store store, bool everything) => store.Write("count", 0, BitConverter.GetBytes(Count));

        public void LoadState(Store store, LoadCause cause) => Count = BitConverter.ToInt32(store.Read("count", 0));
    }
}
