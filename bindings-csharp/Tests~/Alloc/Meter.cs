using System;

namespace Instep.Tests
{
    /// <summary>Plays one peer's frames, and counts the bytes that they allocate.</summary>
    internal sealed class Meter
    {
        private readonly Player player;
        private ulong? movedAt;
        private long bytes;

        public Meter(Player player) => this.player = player;

        /// <summary>What a game does each frame. The player moves in turn, until there are so many actions.</summary>
        public void Frame(ulong actions)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            player.Peer.Update();
            _ = (player.Peer.Playback.Info, player.Peer.Recording.Path);
            if (player.Peer.Match.CanAct(player.ActiveSeat) && player.Actions < actions && movedAt != player.Actions)
            {
                ReadOnlySpan<byte> action = stackalloc byte[1];
                // A host has two ways to act, and uses them in turn.
                movedAt = player.Actions;
                bool hasMoved = player.Peer.Lobby.IsHost && player.Actions % 2 == 0
                    ? player.Loop.TryExecute(player.ActiveSeat, action)
                    : player.Peer.Match.TryPropose(player.ActiveSeat, action);
                movedAt = hasMoved ? movedAt : null;
            }
            bytes += GC.GetAllocatedBytesForCurrentThread() - before;
        }

        /// <summary>The bytes since the last call.</summary>
        public long Take()
        {
            long taken = bytes;
            bytes = 0;
            return taken;
        }
    }
}
