#nullable enable
using System;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>
    /// One player, on one platform. Use it from one thread at a time. A call that the library refuses throws
    /// <see cref="InstepException"/>. A span that a method gives out is valid until that method is called again.
    /// </summary>
    public sealed unsafe partial class Peer : IDisposable
    {
        private ulong handle;
        private byte[] eventBuffer = Array.Empty<byte>();

        /// <summary>Makes a peer. On the direct platform that opens a UDP port and starts one thread.</summary>
        public Peer(PeerConfig config)
        {
            byte[] game = Utf8(config.Game), version = Utf8(config.GameVersion);
            byte[] name = Utf8(config.PlayerName), address = Utf8(config.ListenAddress);
            fixed (byte* gameData = game, versionData = version, nameData = name, addressData = address)
            {
                var native = new InstepConfig
                {
                    struct_size = (uint)sizeof(InstepConfig),
                    platform = (uint)config.Platform,
                    game = Text(gameData, game),
                    game_version = Text(versionData, version),
                    player_name = Text(nameData, name),
                    listen_address = Text(addressData, address),
                    no_search = config.NoSearch ? 1u : 0u,
                };
                ulong created;
                Check(instep_peer_create(&native, &created));
                handle = created;
            }
        }

        private ulong Handle => handle != 0 ? handle : throw new ObjectDisposedException(nameof(Peer));

        /// <summary>Leaves the lobby and frees the peer. It waits up to 250 ms for its goodbyes to arrive.</summary>
        public void Dispose()
        {
            if (handle != 0)
            {
                // It fails only if Library.ShutdownAll came first.
                _ = instep_peer_destroy(handle);
                handle = 0;
            }
        }

        /// <summary>Takes in what has arrived. Call it once a frame, before polling the queues.</summary>
        public void Update() => Check(instep_peer_update(Handle));

        /// <summary>Reads where the peer stands.</summary>
        public PeerInfo GetInfo()
        {
            var info = new InstepPeerInfo { struct_size = (uint)sizeof(InstepPeerInfo) };
            Check(instep_peer_info(Handle, &info));
            return new PeerInfo(info);
        }

        /// <summary>Takes the oldest event, if there is one, with its bytes or its UTF-8 text.</summary>
        public bool TryNextEvent(out PeerEvent next, out ReadOnlySpan<byte> bytes)
        {
            var native = new InstepEvent { struct_size = (uint)sizeof(InstepEvent) };
            Status status;
            uint length = 0;
            do
            {
                fixed (byte* buffer = eventBuffer)
                {
                    status = instep_event_next(Handle, &native, buffer, (uint)eventBuffer.Length, &length);
                }
            } while (Grew(ref eventBuffer, status, length));
            next = new PeerEvent(native);
            bytes = eventBuffer.AsSpan(0, (int)length);
            return Check(status);
        }
    }
}
