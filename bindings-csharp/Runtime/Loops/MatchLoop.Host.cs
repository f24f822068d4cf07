#nullable enable
using System;

namespace Instep
{
    /// <summary>Whether a member may have a choice, such as a civilisation. If not, it gets the reason.</summary>
    public delegate bool ChoiceCheck(ulong member, ReadOnlySpan<byte> choice, out uint gameCode);

    public abstract partial class MatchLoop
    {
        /// <summary>The <see cref="Outcome.GameCode"/> of a request over which the host's check threw.</summary>
        public const uint CheckThrew = uint.MaxValue - 1;

        /// <summary>Judges the members' choices in the lobby. By default all are accepted.</summary>
        public ChoiceCheck? CheckChoice { get; set; }

        /// <summary>Whether an entry that the host owed has failed, and it is too soon to try again.</summary>
        private protected bool IsResting => owedRest > 0;

        /// <summary>
        /// Host: starts a match from the game's present state. Everyone then loads it, the host too. A member with no
        /// seat is a spectator. If this throws, no match has started.
        /// </summary>
        public void Start(ulong seed, params Seat[] seats)
        {
            Match.Begin(seed, seats);
            Open(() => Write(everything: true));
        }

        /// <summary>
        /// Host: as <see cref="Start"/>, with a state from a save in the game's own format. The AI plays for a holder
        /// who is not in the lobby, until that one joins.
        /// </summary>
        public void StartImported(ulong seed, ulong version, params Seat[] seats)
        {
            Match.BeginImported(seed, version, seats);
            Open(() => Write(everything: true));
        }

        /// <summary>
        /// Host: starts a match from a save. The AI plays for a holder who is not in the lobby, until that one joins.
        /// With no seats given, those of a player who was alone in the match, and is not here, become ours.
        /// </summary>
        /// <param name="save">It may be disposed afterwards.</param>
        /// <param name="seats">Those that change hands. The rest return to their holders.</param>
        /// <param name="upgrade">
        /// For a save from an older version of the game: rewrites the records that have changed.
        /// </param>
        /// <exception cref="InstepException">No seats were given, and no holder of a shared match is here.</exception>
        /// <exception cref="InvalidOperationException">The save is for another kind of loop.</exception>
        public void Resume(Save save, Seat[]? seats = null, Action<Save, Store>? upgrade = null)
        {
            Require(save.Netcode);
            Match.BeginResume(save, seats);
            Open(() =>
            {
                upgrade?.Invoke(save, Peer.Store);
                return new Turn(save.TurnId, save.GetActiveSeats());
            });
        }

        /// <summary>
        /// Host: ends the match as it stands, whatever the game says, such as to load another. The event
        /// <see cref="PeerEvents.MatchEnded"/> follows in an update. Returns false if we are not the host, or have
        /// yet to catch up, as is usual in lockstep. Then call it again after the next update.
        /// </summary>
        public bool TryEnd()
        {
            if (!Peer.Info.IsHost || !Match.TryBeginEnd())
            {
                return false;
            }
            Commit(() => Write(everything: false));
            return true;
        }

        /// <summary>Says what kind of match the begun one is.</summary>
        private protected virtual void Configure()
        {
        }

        /// <summary>Whose turn the game says it is.</summary>
        private protected virtual Turn PresentTurn() => default;

        private protected void Rest() => owedRest = RetryUpdates;

        /// <summary>Accepts or rejects the choice just taken.</summary>
        private protected void AnswerChoice(ulong member, ReadOnlySpan<byte> choice)
        {
            bool isAllowed = IsAllowed(member, choice, out uint gameCode);
            if (!Peer.Info.IsHost)
            {
                // The game left the lobby from inside its check.
                return;
            }
            if (isAllowed)
            {
                Match.AcceptChoice();
            }
            else
            {
                Match.Reject(gameCode);
            }
        }

        // Refused only if the game has left the lobby meanwhile.
        private protected void Abort() => _ = NativeMethods.instep_entry_abort(Peer.Handle);

        private bool IsAllowed(ulong member, ReadOnlySpan<byte> choice, out uint gameCode)
        {
            gameCode = CheckThrew;
            try
            {
                return CheckChoice == null || CheckChoice(member, choice, out gameCode);
            }
            catch (Exception error) when (!Peer.IsDisposed)
            {
                gameCode = CheckThrew;
                Peer.ReportFault($"CheckChoice threw over a choice of member {member}, which was rejected.", error);
                return false;
            }
        }

        private Turn Write(bool everything)
        {
            game.WriteState(Peer.Store, everything);
            return PresentTurn();
        }

        private void Open(Func<Turn> write) => Commit(() =>
        {
            Configure();
            return write();
        });

        private void Commit(Func<Turn> write)
        {
            try
            {
                Match.Commit(write());
            }
            catch when (!Peer.IsDisposed)
            {
                Abort();
                throw;
            }
        }
    }
}
