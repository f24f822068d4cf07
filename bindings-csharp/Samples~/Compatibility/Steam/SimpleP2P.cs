#nullable enable

using Instep;
using TH1_Logic.Net;

namespace TH1_Logic.Steam
{
    /// <summary>What is left of the transport. Instep listens, connects, retries and disconnects by itself.</summary>
    public sealed class SimpleP2P
    {
        private SimpleP2P()
        {
        }

        /// <summary>The only one.</summary>
        public static SimpleP2P Instance { get; } = new SimpleP2P();

        /// <summary>The state of our link to the host. A host has none.</summary>
        public LinkState State => Online.Peer.IsDisposed ? LinkState.None : Online.Peer.Info.LinkState;

        private static NetSession Online => LobbyManager.Instance.Online;

        /// <summary>Sends a serialized BaseMessage to a member, of at most 1,024 bytes if it is not reliable.</summary>
        /// <returns>False if it was not sent, as when the link has no room for now.</returns>
        public bool SendTo(ulong memberId, byte[] data, bool reliable = true) =>
            Online.TrySend(lobby => lobby.TrySendMessage(memberId, data, reliable));

        /// <summary>As <see cref="SendTo"/>, to everyone else.</summary>
        public bool Broadcast(byte[] data, bool reliable = true) => SendTo(Lobby.ToOthers, data, reliable);

        /// <summary>Takes in what has arrived, and acts on it. That happens once a frame without this call.</summary>
        public void PollMessages() => Online.Try(peer => peer.Update());
    }
}
