#nullable enable

using System;
using System.Collections.Generic;
using Instep;

namespace Frontier
{
    /// <summary>What the host sets in the lobby.</summary>
    public sealed class Settings
    {
        /// <summary>The longest match.</summary>
        public const int MaxRounds = 100;

        /// <summary>The side of the map.</summary>
        public int MapSize { get; set; } = Map.MinSize;

        /// <summary>How many rounds there are at most.</summary>
        public int Rounds { get; set; } = 30;

        /// <summary>How many seats the AI gets, as far as the players leave room.</summary>
        public int AISeats { get; set; } = 1;

        /// <summary>How long a turn may take, or 0 for no limit.</summary>
        public int TurnSeconds { get; set; }

        /// <summary>Reads them. Until the host has set any, there are no bytes and the defaults hold.</summary>
        /// <exception cref="System.IO.InvalidDataException">One is out of range.</exception>
        public static Settings Parse(ReadOnlySpan<byte> bytes)
        {
            var record = new Numbers("settings", bytes);
            Settings settings = bytes.IsEmpty ? new Settings() : new Settings
            {
                MapSize = record.Read("map size", Map.MinSize, Map.MaxSize),
                Rounds = record.Read("rounds", 1, MaxRounds),
                AISeats = record.Read("AI seats", 0, People.All.Count - 1),
                TurnSeconds = record.Read("seconds a turn", 0, 3600),
            };
            record.End();
            return settings;
        }

        /// <summary>The opening state. The seed decides it, so that a verifier can make it again.</summary>
        public World MakeWorld(ulong seed, IReadOnlyList<People> peoples)
        {
            using var dice = new RandomStream(seed);
            return WorldMaker.Make(MapSize, Rounds, peoples, dice);
        }

        /// <summary>What is sent.</summary>
        public byte[] ToBytes()
        {
            var bytes = new ByteWriter();
            Numbers.Write(bytes, MapSize, Rounds, AISeats, TurnSeconds);
            return bytes.Written.ToArray();
        }
    }
}
