#nullable enable

using Instep;

namespace Arena
{
    /// <summary>Hosts with no seat and no window, and starts a match whenever enough players are there.</summary>
    public sealed class DedicatedHost
    {
        private readonly Game game;
        private readonly int players;

        /// <summary>For a game whose peer has created a lobby, or is about to.</summary>
        public DedicatedHost(Game game, int players) => (this.game, this.players) = (game, players);

        /// <summary>Call it after each update of the peer.</summary>
        public void Update()
        {
            Peer peer = game.Peer;
            if (peer.Lobby.IsHost && peer.Match.Phase == MatchPhase.None && peer.Lobby.Info.MemberCount > players)
            {
                game.Start(peer.Random.NextUInt64(), isDedicated: true);
            }
        }
    }
}
