#nullable enable
using System;
using System.Collections.Generic;
using static Instep.Calls;

namespace Instep
{
    /// <summary>A peer's settings. What is left null, 0 or false has the library's default.</summary>
    public sealed class PeerConfig
    {
        /// <summary>Starts from the game's name, of at most 255 bytes.</summary>
        public PeerConfig(string game) => Game = game;

        /// <summary>Searches list, and hosts admit, only the same game.</summary>
        public string Game { get; }

        /// <summary>A host admits only the same version.</summary>
        public string? GameVersion { get; set; }

        /// <summary>What the other players see. On Steam, by default the name that the player has there.</summary>
        public string? PlayerName { get; set; }

        /// <summary>By default, direct.</summary>
        public Platform Platform { get; set; }

        /// <summary>
        /// What must be the same on all peers, such as mods and rule files: for each name, its version, its hash or
        /// all of it. A refusal names the one that differs.
        /// </summary>
        public IDictionary<string, byte[]> Content { get; } = new Dictionary<string, byte[]>();

        /// <summary>
        /// Every platform but Steam, and offline: what <see cref="Peer.GetIdentity"/> gave, or null for a new one. An
        /// empty one is refused.
        /// </summary>
        public byte[]? Identity { get; set; }

        /// <summary>Direct: <c>ip:port</c> to listen on. With a loopback address, nothing leaves the machine.</summary>
        public string? ListenAddress { get; set; }

        /// <summary>Direct: <c>ip:port</c> to put in invites. By default, this machine's on its LAN.</summary>
        public string? InviteAddress { get; set; }

        /// <summary>Direct: the first of the 16 UDP ports for LAN search and room codes; by default 28640.</summary>
        public int SearchPort { get; set; }

        /// <summary>Direct: turns off LAN search and room codes.</summary>
        public bool NoSearch { get; set; }

        /// <summary>Server: its name or IP address, and its port unless that is 28660.</summary>
        public string? ServerAddress { get; set; }

        /// <summary>
        /// Server: the fingerprint that <c>instep serve</c> prints. With none, the server must have a certificate for
        /// the name in its address.
        /// </summary>
        public string? ServerFingerprint { get; set; }

        /// <summary>
        /// Server: the authorities that may have signed that certificate, as PEM. By default, the public ones.
        /// </summary>
        public byte[]? ServerRoots { get; set; }

        /// <summary>Server: from the game's own back end, for a server that wants one.</summary>
        public string? ServerToken { get; set; }

        /// <summary>Memory: the network to be on.</summary>
        public MemoryNetwork? Network { get; set; }

        /// <summary>
        /// Steam: the path of its library. By default a guest uses the copy that the game has loaded.
        /// </summary>
        public string? SteamLibrary { get; set; }

        /// <summary>
        /// Steam: where a host listens; by default 731. The same on all peers, and none of the game's own.
        /// </summary>
        public int SteamVirtualPort { get; set; }

        /// <summary>Steam: the fixed rate of each link; by default 256 KiB.</summary>
        public int SteamBytesPerSecond { get; set; }

        /// <summary>
        /// Steam: takes in-game invites. The game then cannot use <c>SteamNetworkingMessages</c> itself.
        /// </summary>
        public bool SteamGameInvites { get; set; }

        /// <summary>
        /// Steam: calls its sockets only in <see cref="Peer.Update"/>. A stalled game then sends no heartbeats.
        /// </summary>
        public bool SteamUpdateOnly { get; set; }

        /// <summary>Between heartbeats; by default 1 s.</summary>
        public TimeSpan Heartbeat { get; set; }

        /// <summary>Silence until a member's state is Timeout, or a member has lost its host; by default 5 s.</summary>
        public TimeSpan SilenceTimeout { get; set; }

        /// <summary>Silence until a link is closed; by default 30 s.</summary>
        public TimeSpan LinkTimeout { get; set; }

        /// <summary>Joining a lobby, all attempts together; by default 30 s.</summary>
        public TimeSpan ConnectTimeout { get; set; }

        /// <summary>How often an unreachable host is tried; by default 4.</summary>
        public int ConnectAttempts { get; set; }

        /// <summary>A load without progress, or a game that makes no call, until Timeout; by default 120 s.</summary>
        public TimeSpan StallTimeout { get; set; }

        /// <summary>How long a member may be unwell before its seats pass to the AI; by default 10 s.</summary>
        public TimeSpan TakeoverDelay { get; set; }

        /// <summary>Reports a hash mismatch and plays on, instead of stopping for a repair.</summary>
        public bool ReportOnly { get; set; }

        /// <summary>How many times a member is repaired before the host gives up; by default 3.</summary>
        public int RepairAttempts { get; set; }

        /// <summary>
        /// By default, at a member's second repair everyone reloads, the host too. This turns that off.
        /// </summary>
        public bool NoReloadAll { get; set; }

        /// <summary>
        /// The host adds entropy to each action, so that no member can work out a roll before acting.
        /// </summary>
        public bool SaltedRolls { get; set; }

        /// <summary>
        /// An action, a reliable message or the lobby's settings; by default 256 KiB, at most 350,000.
        /// </summary>
        public int PayloadBytes { get; set; }

        /// <summary>A chat line or a debug string; by default 2 KiB.</summary>
        public int ChatBytes { get; set; }

        /// <summary>A player's or a room's name; by default 128.</summary>
        public int NameBytes { get; set; }

        /// <summary>All records together; by default 256 MiB.</summary>
        public int StoreBytes { get; set; }

        /// <summary>How many records there are; by default 2,000,000.</summary>
        public int StoreRecords { get; set; }

        /// <summary>
        /// What a host keeps in order to rebuild earlier checkpoints; by default 128 MiB. 1 keeps none.
        /// </summary>
        public int RetainedBytes { get; set; }

        /// <summary>The log in memory; by default 64 MiB.</summary>
        public int LogBytes { get; set; }

        /// <summary>A member's chat and messages; by default 512 KiB.</summary>
        public int SendBytesPerSecond { get; set; }

        /// <summary>The most frames or ticks that one update runs while it catches up; by default 16.</summary>
        public int FramesPerUpdate { get; set; }

        internal unsafe InstepConfig ToNative(Pins pins) => new InstepConfig
        {
            struct_size = (uint)sizeof(InstepConfig),
            platform = (uint)Platform,
            game = pins.Text(Game),
            game_version = pins.Text(GameVersion),
            player_name = pins.Text(PlayerName),
            content = (InstepContent*)pins.Pin(ContentToNative(pins)),
            content_count = (uint)Content.Count,
            report_only = Flag(ReportOnly),
            identity = pins.Bytes(NotEmpty(Identity, nameof(Identity))),
            listen_address = pins.Text(ListenAddress),
            invite_address = pins.Text(InviteAddress),
            search_port = Count(SearchPort, nameof(SearchPort)),
            no_search = Flag(NoSearch),
            network = Network?.Handle ?? 0,
            heartbeat_ms = Milliseconds(Heartbeat, nameof(Heartbeat)),
            silence_ms = Milliseconds(SilenceTimeout, nameof(SilenceTimeout)),
            link_ms = Milliseconds(LinkTimeout, nameof(LinkTimeout)),
            connect_ms = Milliseconds(ConnectTimeout, nameof(ConnectTimeout)),
            connect_attempts = Count(ConnectAttempts, nameof(ConnectAttempts)),
            stall_ms = Milliseconds(StallTimeout, nameof(StallTimeout)),
            payload_bytes = Count(PayloadBytes, nameof(PayloadBytes)),
            chat_bytes = Count(ChatBytes, nameof(ChatBytes)),
            name_bytes = Count(NameBytes, nameof(NameBytes)),
            store_bytes = Count(StoreBytes, nameof(StoreBytes)),
            store_records = Count(StoreRecords, nameof(StoreRecords)),
            retained_bytes = Count(RetainedBytes, nameof(RetainedBytes)),
            log_bytes = Count(LogBytes, nameof(LogBytes)),
            send_bytes_per_second = Count(SendBytesPerSecond, nameof(SendBytesPerSecond)),
            steam_library = pins.Text(SteamLibrary),
            steam_virtual_port = Count(SteamVirtualPort, nameof(SteamVirtualPort)),
            steam_bytes_per_second = Count(SteamBytesPerSecond, nameof(SteamBytesPerSecond)),
            steam_game_invites = Flag(SteamGameInvites),
            steam_update_only = Flag(SteamUpdateOnly),
            takeover_ms = Milliseconds(TakeoverDelay, nameof(TakeoverDelay)),
            repair_attempts = Count(RepairAttempts, nameof(RepairAttempts)),
            no_reload_all = Flag(NoReloadAll),
            salted_rolls = Flag(SaltedRolls),
            frames_per_update = Count(FramesPerUpdate, nameof(FramesPerUpdate)),
            server_address = pins.Text(ServerAddress),
            server_fingerprint = pins.Text(ServerFingerprint),
            server_roots = pins.Bytes(ServerRoots),
            server_token = pins.Text(ServerToken),
        };

        // The C ABI takes no bytes to mean a new identity, and a file that was cut short would lose its seats unseen.
        private static byte[]? NotEmpty(byte[]? identity, string name) => identity is { Length: 0 }
            ? throw new ArgumentException("The identity is empty. For a new one, leave it null.", name)
            : identity;

        private InstepContent[] ContentToNative(Pins pins)
        {
            var items = new InstepContent[Content.Count];
            int index = 0;
            foreach (KeyValuePair<string, byte[]> item in Content)
            {
                items[index++] = new InstepContent { name = pins.Text(item.Key), value = pins.Bytes(item.Value) };
            }
            return items;
        }
    }
}
