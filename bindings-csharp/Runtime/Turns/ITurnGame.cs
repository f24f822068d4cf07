#nullable enable
using System.Buffers;

namespace Instep
{
    /// <summary>
    /// A turn-based game, as a <see cref="TurnLoop"/> sees it. The same code serves a single player, a host and a
    /// member, since any player can become the host.
    /// </summary>
    public interface ITurnGame : IGame
    {
        /// <summary>Whose turn the state says it is. The host and a verifier read it after each action.</summary>
        Turn Turn { get; }

        /// <summary>
        /// Host and verifier: whether the rules allow an action now. A member's bytes may be anything; its seat is its
        /// own, and is active unless that check was waived. The host's own actions come here too. Change no state.
        /// </summary>
        /// <param name="action">What is asked for. Trust its seat, never one that its bytes name.</param>
        /// <param name="gameCode">If not, a code of the game's own, which the sender gets.</param>
        bool IsLegal(GameAction action, out uint gameCode);

        /// <summary>
        /// Changes the state, the same way on every peer. Roll with <see cref="Peer.Random"/>. If it throws, a host
        /// aborts the action and a member is repaired; both then load a state that is whole.
        /// </summary>
        void Execute(GameAction action);

        /// <summary>
        /// Shows the action that was just executed. Change no state. If it throws, that is only reported. After a
        /// load, the actions since its checkpoint are executed and shown again. Those that a replay seeks past are
        /// not shown.
        /// </summary>
        void Present(GameAction action);

        /// <summary>
        /// Host: the entry that nobody will ask for, if the state calls for one: the start of a turn, a move of a seat
        /// that the AI plays, the end of a turn that has expired, or the end of the match. Derive it from the state and
        /// never from a queue, which would die with its host. It is asked each frame, so an AI that is still thinking
        /// on another thread owes nothing yet.
        /// </summary>
        /// <param name="match">For <see cref="Match.IsAI"/> and <see cref="Match.IsTurnExpired"/>.</param>
        /// <param name="action">Where to write the bytes of an action that is owed.</param>
        Owed NextOwed(Match match, IBufferWriter<byte> action);
    }
}
