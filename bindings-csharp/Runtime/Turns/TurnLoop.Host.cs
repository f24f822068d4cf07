#nullable enable
using System;

namespace Instep
{
    /// <summary>Whether a member may have a choice, such as a civilisation. If not, it gets the reason.</summary>
    public delegate bool ChoiceCheck(ulong member, ReadOnlySpan<byte> choice, out uint reason);

    public sealed partial class TurnLoop
    {
        /// <summary>The <see cref="Outcome.GameCode"/> of a request with a waiver that is not allowed.</summary>
        public const uint WaiverRefused = uint.MaxValue;

        /// <summary>The <see cref="Outcome.GameCode"/> of a request over which the host's check threw.</summary>
        public const uint CheckThrew = uint.MaxValue - 1;

        private readonly ByteWriter owedAction = new ByteWriter();
        private bool isOwedFirst = true;
        private int owedRest;

        /// <summary>
        /// The waivers that reach <see cref="ITurnGame.IsLegal"/>, which must then say for which actions they hold. By
        /// default a request with any is rejected, so that nobody can act out of turn.
        /// </summary>
        public Waivers AllowedWaivers { get; set; }

        /// <summary>Judges the members' choices in the lobby. By default all are accepted.</summary>
        public ChoiceCheck? CheckChoice { get; set; }

        /// <summary>After which actions the state is written and compared.</summary>
        public Checkpoints Checkpoints { get; set; }

        /// <summary>
        /// Host: starts a match from the game's present state. Everyone then loads it, the host too. A member with no
        /// seat is a spectator. If this throws, no match has started.
        /// </summary>
        public void Start(ulong seed, params Seat[] seats)
        {
            match.Begin(seed, seats);
            Open(WriteOpening);
        }

        /// <summary>
        /// Host: as <see cref="Start"/>, with a state from a save in the game's own format. The AI plays for a holder
        /// who is not in the lobby, until that one joins.
        /// </summary>
        public void StartImported(ulong seed, ulong version, params Seat[] seats)
        {
            match.BeginImported(seed, version, seats);
            Open(WriteOpening);
        }

        /// <summary>
        /// Host: starts a match from a save. The AI plays for a holder who is not in the lobby, until that one joins.
        /// </summary>
        /// <param name="save">It may be disposed afterwards.</param>
        /// <param name="seats">By default each seat returns to its holder.</param>
        /// <param name="upgrade">
        /// For a save from an older version of the game: rewrites the records that have changed.
        /// </param>
        /// <exception cref="InvalidOperationException">No seats were given, and no holder is here.</exception>
        public void Resume(Save save, Seat[]? seats = null, Action<Save, Store>? upgrade = null)
        {
            Seat[] held = Array.FindAll(save.GetSeats(), seat => seat.Holder != Seat.AI);
            if (seats == null && held.Length > 0 && Peer.Lobby.IsHost
                && !Array.Exists(held, seat => Peer.Lobby.GetMember(seat.Holder).IsPresent))
            {
                throw new InvalidOperationException(
                    "None of the save's players is in the lobby, so the AI would play every seat. Give the seats, or " +
                    "keep Peer.GetIdentity and set PeerConfig.Identity.");
            }
            match.BeginResume(save, seats);
            Open(() =>
            {
                upgrade?.Invoke(save, Peer.Store);
                return new Turn(save.TurnId, save.GetActiveSeats());
            });
        }

        /// <summary>
        /// Host: executes an action before returning, where
        /// <see cref="Match.TryPropose(uint, ReadOnlySpan{byte}, Waivers)"/> takes until the next update. Only
        /// <see cref="ITurnGame.IsLegal"/> checks it. Returns false if we are not a ready host, the action is not
        /// legal, or it threw and was aborted.
        /// </summary>
        /// <exception cref="InvalidOperationException">
        /// It was called from inside one of the game's own methods.
        /// </exception>
        public bool TryExecute(uint seat, ReadOnlySpan<byte> action)
        {
            if (IsCallingGame)
            {
                throw new InvalidOperationException(
                    "TryExecute was called while the loop was calling the game. A follow-up comes from NextOwed; " +
                    "a player's action can be proposed.");
            }
            using var occupation = Peer.Occupy();
            IsCallingGame = true;
            try
            {
                var own = new GameAction(seat, action);
                if (!Peer.Info.IsHostReady || !IsLegal(own, out _))
                {
                    return false;
                }
                match.BeginAction(seat, action);
                return Author(own);
            }
            finally
            {
                IsCallingGame = false;
            }
        }

        /// <summary>
        /// Requests and owed entries take turns, so that neither a flood nor a long AI turn holds up the other.
        /// </summary>
        private bool Host() => Peer.Info.IsHost && (isOwedFirst ? MakeOwed() || Answer() : Answer() || MakeOwed());

        private bool Answer()
        {
            if (!match.TryNextRequest(out Request request, out ReadOnlySpan<byte> bytes))
            {
                return false;
            }
            isOwedFirst = true;
            bool isChoice = request.Kind == RequestKind.Choice;
            var asked = new GameAction(request.Seat, bytes, request.Member, request.Waivers);
            bool isAccepted = isChoice ? IsAllowed(request.Member, bytes, out uint reason) : IsLegal(asked, out reason);
            if (!Peer.Info.IsHost)
            {
                // The game left the lobby from inside its check.
                return true;
            }
            if (!isAccepted)
            {
                match.Reject(reason);
            }
            else if (isChoice)
            {
                match.AcceptChoice();
            }
            else
            {
                match.BeginRequest(bytes);
                // Only IsLegal is told of waivers, here as on a member.
                _ = Author(new GameAction(request.Seat, bytes, request.Member));
            }
            return true;
        }

        private bool MakeOwed()
        {
            if (owedRest > 0 || !Peer.Info.IsHostReady)
            {
                return false;
            }
            Owed owed;
            owedAction.Clear();
            try
            {
                owed = game.NextOwed(match, owedAction);
                if (owed.Kind == null || !Peer.Info.IsHost)
                {
                    return false;
                }
                Begin(owed);
            }
            catch (Exception error) when (!Peer.IsDisposed)
            {
                owedRest = RetryUpdates;
                Peer.ReportFault("NextOwed, or IsLegal over what it owed, failed. It will be asked again.", error);
                return false;
            }
            isOwedFirst = false;
            if (!Author(new GameAction(owed.Seat, owedAction.Written), isAction: owed.Kind == EntryKind.Action))
            {
                owedRest = RetryUpdates;
            }
            return true;
        }

        private void Begin(Owed owed)
        {
            if (owed.Kind == EntryKind.End)
            {
                match.BeginEnd();
            }
            else if (game.IsLegal(new GameAction(owed.Seat, owedAction.Written), out uint reason))
            {
                match.BeginAction(owed.Seat, owedAction.Written);
            }
            else
            {
                throw new InvalidOperationException(
                    $"IsLegal refused the action that the host owes, with reason {reason}.");
            }
        }

        private bool IsLegal(GameAction action, out uint reason)
        {
            try
            {
                reason = WaiverRefused;
                return (action.Waivers & ~AllowedWaivers) == 0 && game.IsLegal(action, out reason);
            }
            catch (Exception error) when (!Peer.IsDisposed)
            {
                reason = CheckThrew;
                Peer.ReportFault($"IsLegal threw over an action of seat {action.Seat}, which was rejected.", error);
                return false;
            }
        }

        private bool IsAllowed(ulong member, ReadOnlySpan<byte> choice, out uint reason)
        {
            reason = CheckThrew;
            try
            {
                return CheckChoice == null || CheckChoice(member, choice, out reason);
            }
            catch (Exception error) when (!Peer.IsDisposed)
            {
                reason = CheckThrew;
                Peer.ReportFault($"CheckChoice threw over a choice of member {member}, which was rejected.", error);
                return false;
            }
        }

        /// <summary>Executes and commits the begun entry, or aborts it and returns false.</summary>
        private bool Author(GameAction action, bool isAction = true)
        {
            try
            {
                if (isAction)
                {
                    game.Execute(action);
                }
                Commit(game.Turn, isAction ? Checkpoints : Checkpoints.EveryAction);
            }
            catch (Exception error) when (!Peer.IsDisposed)
            {
                Abort();
                Peer.ReportFault("Executing or writing an entry threw, so it was aborted. No member saw it.", error);
                return false;
            }
            if (isAction)
            {
                Present(action);
            }
            return true;
        }

        private void Commit(Turn turn, Checkpoints checkpoints)
        {
            bool mayWait = checkpoints switch
            {
                Checkpoints.EveryAction => false,
                Checkpoints.EveryTurn => turn.Id == match.Info?.TurnId,
                _ => !match.IsCheckpointDue(turn.Id),
            };
            // The library insists on a checkpoint when the entries since the last fill half of the log.
            if (!mayWait || !Calls.CheckUnless(Status.LimitExceeded, match.CommitUnchecked(turn, CheckpointChoice.No)))
            {
                game.WriteState(Peer.Store, everything: false);
                match.Commit(turn, CheckpointChoice.Yes);
            }
        }

        private Turn WriteOpening()
        {
            game.WriteState(Peer.Store, everything: true);
            return game.Turn;
        }

        private void Open(Func<Turn> write)
        {
            try
            {
                match.Commit(write());
            }
            catch when (!Peer.IsDisposed)
            {
                Abort();
                throw;
            }
        }

        // Refused only if the game has left the lobby meanwhile.
        private void Abort() => _ = NativeMethods.instep_entry_abort(Peer.Handle);
    }
}
