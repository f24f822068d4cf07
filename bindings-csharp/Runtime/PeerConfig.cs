#nullable enable

namespace Instep
{
    /// <summary>A peer's settings. Whatever is not set has the library's default.</summary>
    public sealed class PeerConfig
    {
        /// <summary>Starts from the game's name. A host admits only the same game.</summary>
        public PeerConfig(string game) => Game = game;

        /// <summary>The game's name.</summary>
        public string Game { get; }

        /// <summary>A host admits only the same version.</summary>
        public string? GameVersion { get; set; }

        /// <summary>What the other players see.</summary>
        public string? PlayerName { get; set; }

        /// <summary>Direct, which is the default, or offline.</summary>
        public Platform Platform { get; set; }

        /// <summary>Direct: <c>ip:port</c> to listen on. With a loopback address, nothing leaves the machine.</summary>
        public string? ListenAddress { get; set; }

        /// <summary>Direct: turns off LAN search and room codes.</summary>
        public bool NoSearch { get; set; }
    }
}
