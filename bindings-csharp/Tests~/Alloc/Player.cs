using System;
using System.Buffers;

namespace Instep.Tests
{
    /// <summary>A peer, and a game that allocates nothing itself. Each action rolls a die.</summary>
    internal sealed class Player : ITurnGame, IDisposable
    {
        public const uint Seats = 3;

        private const int Units = 16;
        private const int UnitBytes = 80;

        private readonly ulong[] scores = new ulong[Units];
        private ulong writtenAt;

        public Player(MemoryNetwork network)
        {
            Peer = new Peer(new PeerConfig("alloc") { Platform = Platform.Memory, Network = network });
            Loop = new TurnLoop(Peer, this) { IsBusy = () => false };
            Peer.Faulted += fault => Trouble = fault.ToString();
            Peer.Events.Desync += _ => Trouble = "a desync";
            Peer.Events.RequestRejected += _ => Trouble = "a rejection";
            // Two handlers of one event, which are called apart so that one's exception spares the other.
            Peer.Events.RequestApplied += _ => Heard++;
            Peer.Events.RequestApplied += _ => Heard++;
            Peer.Events.HostReady += () => Heard++;
            Peer.Events.Any += _ => Heard++;
        }

        public Peer Peer { get; }

        public TurnLoop Loop { get; }

        public ulong Actions { get; private set; }

        public int Heard { get; private set; }

        public string? Trouble { get; private set; }

        public uint ActiveSeat => (uint)(Actions % Seats);

        public Turn Turn => new(Actions, ActiveSeat);

        public bool IsLegal(GameAction action, out uint gameCode)
        {
            gameCode = 0;
            return action.Bytes.Length == 1;
        }

        public void Execute(GameAction action) => scores[++Actions % Units] += (ulong)Peer.Random.Next(1, 7);

        public void Present(GameAction action)
        {
        }

        public void WriteState(Store store, bool everything)
        {
            Write(store, "game", 0, Actions);
            for (ulong unit = 0; unit < Units; unit++)
            {
                // A seek executes many actions between two checkpoints.
                if (everything || (Actions + Units - unit) % Units < Actions - writtenAt)
                {
                    Write(store, "units", unit, scores[unit]);
                }
            }
            writtenAt = everything ? writtenAt : Actions;
        }

        public void LoadState(Store store, LoadCause cause)
        {
            writtenAt = Actions = BitConverter.ToUInt64(store.Read("game", 0));
            for (ulong unit = 0; unit < Units; unit++)
            {
                scores[unit] = BitConverter.ToUInt64(store.Read("units", unit));
            }
        }

        public Owed NextOwed(Match match, IBufferWriter<byte> action)
        {
            if (!match.IsAI(ActiveSeat) && !match.IsTurnExpired)
            {
                return Owed.Nothing;
            }
            action.Write(stackalloc byte[1]);
            return Owed.Action(ActiveSeat);
        }

        public void Dispose() => Peer.Dispose();

        private static void Write(Store store, string table, ulong id, ulong value)
        {
            using RecordWriter record = store.Open(table, id);
            Span<byte> bytes = record.GetSpan(UnitBytes);
            bytes.Clear();
            _ = BitConverter.TryWriteBytes(bytes, value);
            record.Advance(UnitBytes);
        }
    }
}
