#nullable enable
using System;

namespace Instep
{
    /// <summary>A Steam user's picture. For a user who has none, it has no pixels.</summary>
    public readonly struct SteamAvatar
    {
        internal SteamAvatar(PeerEvent raw)
        {
            User = raw.MemberId;
            Width = (int)raw.Native.width;
            Height = (int)raw.Native.height;
            Pixels = raw.Bytes.ToArray();
        }

        /// <summary>Whose it is.</summary>
        public ulong User { get; }

        /// <summary>In pixels.</summary>
        public int Width { get; }

        /// <summary>In pixels.</summary>
        public int Height { get; }

        /// <summary>RGBA, with the top row first. A Unity texture has the bottom row first.</summary>
        public ReadOnlyMemory<byte> Pixels { get; }
    }
}
