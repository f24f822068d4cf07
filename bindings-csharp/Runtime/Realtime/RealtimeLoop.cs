#nullable enable
using System;

namespace Instep
{
    /// <summary>
    /// What a <see cref="LockstepLoop"/> and a <see cref="StateSyncLoop"/> share. An update runs all that is due, up to
    /// <see cref="PeerConfig.FramesPerUpdate"/>. A host whose id holds no seat is a dedicated one.
    /// </summary>
    public abstract class RealtimeLoop : MatchLoop
    {
        private readonly IRealtimeGame game;

        private protected RealtimeLoop(Peer peer, IRealtimeGame game, Netcode netcode) : base(peer, game, netcode) =>
            this.game = game;

        /// <summary>
        /// Runs a frame or a tick if one is due. One that fails gives false too, so that an update tries it only once.
        /// </summary>
        private protected abstract bool Advance();

        private protected sealed override bool Play() => End() || Advance() || Answer();

        // With a budget, a game whose frames are slow would fall behind for good.
        private protected sealed override bool IsOutOfTime(long start) => false;

        private protected void Present()
        {
            try
            {
                game.Present();
            }
            catch (Exception error) when (!Peer.IsDisposed)
            {
                Peer.ReportFault("Present threw. Play goes on.", error);
            }
        }

        // There are no actions in real time, so every request is a choice.
        private bool Answer()
        {
            if (!Peer.Info.IsHost || !Match.TryNextRequest(out Request request, out ReadOnlySpan<byte> choice))
            {
                return false;
            }
            AnswerChoice(request.MemberId, choice);
            return true;
        }

        private bool End()
        {
            if (IsResting || Peer.Info is not { IsHost: true, MatchPhase: MatchPhase.Playing })
            {
                return false;
            }
            try
            {
                return game.IsOver && TryEnd();
            }
            catch (Exception error) when (!Peer.IsDisposed)
            {
                Rest();
                Peer.ReportFault("IsOver, or WriteState for the match's end, threw. It will be asked again.", error);
                return true;
            }
        }
    }
}
