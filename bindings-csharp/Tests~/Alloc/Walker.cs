using System;
using System.Numerics;

namespace Instep.Tests
{
    /// <summary>A peer, and a real-time game of either mode that allocates nothing itself.</summary>
    internal sealed class Walker : ILockstepGame, IStateSyncGame
    {
        private const uint Seats = 3;

        private static readonly MoveRule<float> Walk = (place, input, seconds) => place + input[0] * seconds;

        private readonly int[] places = new int[Seats];
        private readonly Smoother smoother = new();
        private int rendered;

        public Walker(MemoryNetwork network, Netcode netcode)
        {
            Peer = new Peer(new PeerConfig("alloc") { Platform = Platform.Memory, Network = network });
            Loop = netcode == Netcode.Lockstep ? new LockstepLoop(Peer, this) : new StateSyncLoop(Peer, this);
            Peer.Faulted += fault => Trouble = fault.ToString();
            Peer.Events.Desync += _ => Trouble = "a desync";
        }

        public Peer Peer { get; }

        public RealtimeLoop Loop { get; }

        public bool IsOver => false;

        public int Shown { get; private set; }

        public int Place => places[1];

        public long Allocated { get; set; }

        public string? Trouble { get; private set; }

        /// <summary>What a game does each rendered frame: it updates, gives input and draws.</summary>
        public void Render()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            Peer.Update();
            if (Peer.Match.Phase == MatchPhase.Playing)
            {
                uint seat = Peer.Lobby.IsHost ? 0u : 1u;
                _ = Peer.Match.TrySetInput(seat, stackalloc[] { (byte)(++rendered / 3) });
                _ = rendered % 5 == 0 && Peer.Match.TrySendInput(seat, stackalloc byte[] { 1, 2 });
                float place = Loop is StateSyncLoop loop
                    ? loop.Predict(seat, places[seat], Walk)
                    : places[seat] + Peer.Match.Timing!.Value.Fraction.ToFloat();
                smoother.Correct(new Vector3(place, 0, 0), smoother.Velocity, smoother.Rotation);
                smoother.Advance(0.02f);
            }
            Allocated += GC.GetAllocatedBytesForCurrentThread() - before;
        }

        public void Simulate(Frame frame)
        {
            foreach (FrameInput input in frame.Inputs)
            {
                places[input.Seat] += input.Bytes.Length;
            }
            places[2] += frame.PresenceOf(2) == Presence.AI ? Peer.Random.Next(1, 7) : 0;
        }

        public void Present() => Shown++;

        public void WriteState(Store store, bool everything)
        {
            for (uint seat = 0; seat < Seats; seat++)
            {
                using RecordWriter record = store.Open("units", seat);
                _ = BitConverter.TryWriteBytes(record.GetSpan(sizeof(int)), places[seat]);
                record.Advance(sizeof(int));
            }
        }

        public void LoadState(Store store, LoadCause cause)
        {
            for (uint seat = 0; seat < Seats; seat++)
            {
                places[seat] = BitConverter.ToInt32(store.Read("units", seat));
            }
        }

        public void Apply(Store store, Tick tick)
        {
            foreach (RecordKey key in tick.Changed)
            {
                places[key.Id] = BitConverter.ToInt32(store.Read(key.Table, key.Id));
            }
        }
    }
}
