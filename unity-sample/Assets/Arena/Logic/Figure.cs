#nullable enable

using System.Numerics;

namespace Arena
{
    /// <summary>A fighter or a gem, as it is to be drawn.</summary>
    public readonly struct Figure
    {
        internal Figure(Vector2 position, Vector2 facing = default, int score = 0) =>
            (Position, Facing, Score) = (position, facing, score);

        /// <summary>From 0 to <see cref="Game.Side"/>, with y upwards.</summary>
        public Vector2 Position { get; }

        /// <summary>A fighter's direction, of length 1.</summary>
        public Vector2 Facing { get; }

        /// <summary>A fighter's gems.</summary>
        public int Score { get; }
    }
}
