#nullable enable
using System;
using static Instep.Calls;

namespace Instep
{
    /// <summary>What a player looks for in the queue. Those who meet also have one game, version and content.</summary>
    public sealed class QueueOptions
    {
        /// <summary>Starts from how many players a room has, from 1 to 64.</summary>
        public QueueOptions(int roomSize) => RoomSize = roomSize;

        /// <summary>How many players a room has.</summary>
        public int RoomSize { get; }

        /// <summary>Any text of the game's own, such as a map's name. Only equal ones meet.</summary>
        public string? Pool { get; set; }

        /// <summary>How long it may take until a room is full; by default 60 s.</summary>
        public TimeSpan Timeout { get; set; }

        internal unsafe InstepQueueOptions ToNative(Pins pins) => new InstepQueueOptions
        {
            struct_size = (uint)sizeof(InstepQueueOptions),
            room_size = Count(RoomSize, nameof(RoomSize)),
            pool = pins.Text(Pool),
            timeout_ms = Milliseconds(Timeout, nameof(Timeout)),
        };
    }
}
