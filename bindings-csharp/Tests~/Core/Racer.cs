using System;
using System.Collections.Generic;
using System.Linq;

namespace Instep.Tests
{
    /// <summary>
    /// A peer and its real-time game, in either mode. Each seat runs along a line at the speed that it holds. A tap
    /// drops a flag with a die on it, or picks that up again. The AI runs backwards.
    /// </summary>
    internal sealed class Racer : ILockstepGame, IStateSyncGame
    {
        public const byte Hold = 1, Tap = 2, Finish = 3;
        public const int Rate = 25, Seats = 3;

        public Racer(PeerConfig config, Netcode netcode)
        {
            Peer = new Peer(config);
            Loop = netcode == Netcode.Lockstep
                ? new LockstepLoop(Peer, this) { Options = { Rate = Rate, CheckpointFrames = 5 } }
                : new StateSyncLoop(Peer, this) { Options = { Rate = Rate } };
            Peer.Faulted += Faults.Add;
            Peer.Events.Any += raw => Heard.Add(raw.Kind);
        }

        public Peer Peer { get; }

        public RealtimeLoop Loop { get; }

        public Match Match => Peer.Match;

        public Timing Timing => Match.Timing!.Value;

        public int[] Places { get; } = new int[Seats];

        public int[] Speeds { get; } = new int[Seats];

        public int[] Taps { get; } = new int[Seats];

        public SortedDictionary<ulong, byte> Flags { get; } = new();

        public bool IsOver { get; private set; }

        public bool WroteEverything { get; private set; }

        public string State => string.Join(" ", Places.Concat(Speeds).Concat(Taps)) + string.Concat(Flags);

        /// <summary>Runs in each of the game's methods, with its name.</summary>
        public Action<string>? Trap { get; set; }

        public List<GameException> Faults { get; } = new();

        public List<EventKind> Heard { get; } = new();

        public List<LoadCause> Loads { get; } = new();

        public List<string> Changes { get; } = new();

        public List<byte[]> Inputs { get; } = new();

        public ulong LastInput { get; private set; }

        public int Simulated { get; private set; }

        public int Shown { get; private set; }

        public void ThrowOnceIn(string method) => Trap = name =>
        {
            if (name == method)
            {
                Trap = null;
                throw new FormatException($"planted in {method}");
            }
        };

        public void Simulate(Frame frame)
        {
            Simulated++;
            foreach (FrameInput input in frame.Inputs)
            {
                Inputs.Add(input.Bytes.ToArray());
                Obey(input.Seat, input.Bytes);
            }
            for (uint seat = 0; seat < Seats; seat++)
            {
                Places[seat] += frame.PresenceOf(seat) == Presence.AI ? -1 : Speeds[seat];
            }
            Trap?.Invoke(nameof(Simulate));
        }

        public void Present()
        {
            Trap?.Invoke(nameof(Present));
            Shown++;
        }

        public void WriteState(Store store, bool everything)
        {
            Trap?.Invoke(nameof(WriteState));
            WroteEverything = everything;
            store.Write("over", 0, BitConverter.GetBytes(IsOver));
            for (uint seat = 0; seat < Seats; seat++)
            {
                int[] runner = { Places[seat], Speeds[seat], Taps[seat] };
                store.Write("runners", seat, runner.SelectMany(BitConverter.GetBytes).ToArray());
                if (Flags.TryGetValue(seat, out byte die))
                {
                    store.Write("旗", seat, new[] { die });
                }
                else
                {
                    store.Remove("旗", seat);
                }
            }
        }

        public void LoadState(Store store, LoadCause cause)
        {
            Loads.Add(cause);
            Flags.Clear();
            foreach (string table in store.GetTables())
            {
                Array.ForEach(store.GetIds(table), id => Read(store, table, id));
            }
        }

        public void Apply(Store store, Tick tick)
        {
            Trap?.Invoke(nameof(Apply));
            LastInput = tick.LastInput;
            foreach (RecordKey key in tick.Changed)
            {
                Changes.Add(key.ToString());
                Read(store, key.Table, key.Id);
            }
        }

        private void Obey(uint seat, ReadOnlySpan<byte> input)
        {
            IsOver |= input[0] == Finish;
            if (input[0] == Hold)
            {
                Speeds[seat] = input[1];
            }
            else if (input[0] == Tap)
            {
                Taps[seat]++;
                if (!Flags.Remove(seat))
                {
                    Flags[seat] = (byte)Peer.Random.Next(256);
                }
            }
        }

        private void Read(Store store, string table, ulong id)
        {
            if (!store.TryRead(table, id, out ReadOnlySpan<byte> record))
            {
                Flags.Remove(id);
            }
            else if (table == "runners")
            {
                Places[id] = BitConverter.ToInt32(record);
                Speeds[id] = BitConverter.ToInt32(record[4..]);
                Taps[id] = BitConverter.ToInt32(record[8..]);
            }
            else if (table == "over")
            {
                IsOver = record[0] != 0;
            }
            else
            {
                Flags[id] = record[0];
            }
        }
    }
}
