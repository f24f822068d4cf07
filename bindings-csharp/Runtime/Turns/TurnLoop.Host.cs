#nullable enable
using System;

namespace Instep
{
    public sealed partial class TurnLoop
    {
        /// <summary>The <see cref="Outcome.GameCode"/> of a request with a waiver that is not allowed.</summary>
        public const uint WaiverRefused = uint.MaxValue;

        private readonly ByteWriter owedAction = new ByteWriter();
        private bool isOwedFirst = true;

        /// <summary>
        /// The waivers that reach <see cref="ITurnGame.IsLegal"/>, which must then say for which actions they hold. By
        /// default a request with any is rejected, so that nobody can act out of turn.
        /// </summary>
        public Waivers AllowedWaivers { get; set; }

        /// <summary>After which actions the state is written and compared.</summary>
        public Checkpoints Checkpoints { get; set; }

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
                Match.BeginAction(seat, action);
                return Author(own);
            }
            finally
            {
                IsCallingGame = false;
            }
        }

        private protected override Turn PresentTurn() => game.Turn;

        /// <summary>
        /// Requests and owed entries take turns, so that neither a flood nor a long AI turn holds up the other.
        /// </summary>
        private bool Host() => Peer.Info.IsHost && (isOwedFirst ? MakeOwed() || Answer() : Answer() || MakeOwed());

        private bool Answer()
        {
            if (!Match.TryNextRequest(out Request request, out ReadOnlySpan<byte> bytes))
            {
                return false;
            }
            isOwedFirst = true;
            if (request.Kind == RequestKind.Choice)
            {
                AnswerChoice(request.MemberId, bytes);
                return true;
            }
            var asked = new GameAction(request.Seat, bytes, request.MemberId, request.Waivers);
            bool isAccepted = IsLegal(asked, out uint gameCode);
            if (!Peer.Info.IsHost)
            {
                // The game left the lobby from inside its check.
                return true;
            }
            if (!isAccepted)
            {
                Match.Reject(gameCode);
            }
            else
            {
                Match.BeginRequest(bytes);
                // Only IsLegal is told of waivers, here as on a member.
                _ = Author(new GameAction(request.Seat, bytes, request.MemberId));
            }
            return true;
        }

        private bool MakeOwed()
        {
            if (IsResting || !Peer.Info.IsHostReady)
            {
                return false;
            }
            Owed owed;
            owedAction.Clear();
            try
            {
                owed = game.NextOwed(Match, owedAction);
                if (owed.Kind == null || !Peer.Info.IsHost)
                {
                    return false;
                }
                Begin(owed);
            }
            catch (Exception error) when (!Peer.IsDisposed)
            {
                Rest();
                Peer.ReportFault("NextOwed, or IsLegal over what it owed, failed. It will be asked again.", error);
                return false;
            }
            isOwedFirst = false;
            if (!Author(new GameAction(owed.Seat, owedAction.Written), isAction: owed.Kind == EntryKind.Action))
            {
                Rest();
            }
            return true;
        }

        private void Begin(Owed owed)
        {
            if (owed.Kind == EntryKind.End)
            {
                Match.BeginEnd();
            }
            else if (game.IsLegal(new GameAction(owed.Seat, owedAction.Written), out uint gameCode))
            {
                Match.BeginAction(owed.Seat, owedAction.Written);
            }
            else
            {
                throw new InvalidOperationException(
                    $"IsLegal refused the action that the host owes, with the code {gameCode}.");
            }
        }

        private bool IsLegal(GameAction action, out uint gameCode)
        {
            try
            {
                gameCode = WaiverRefused;
                return (action.Waivers & ~AllowedWaivers) == 0 && game.IsLegal(action, out gameCode);
            }
            catch (Exception error) when (!Peer.IsDisposed)
            {
                gameCode = CheckThrew;
                Peer.ReportFault($"IsLegal threw over an action of seat {action.Seat}, which was rejected.", error);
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
                Peer.ReportFault("Execute, WriteState or Turn failed, so the entry was aborted unseen.", error);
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
                Checkpoints.EveryTurn => turn.Id == Match.Info?.TurnId,
                _ => !Match.IsCheckpointDue(turn.Id),
            };
            // The library insists on a checkpoint when the entries since the last fill half of the log.
            if (!mayWait || !Calls.CheckUnless(Status.LimitExceeded, Match.CommitUnchecked(turn, CheckpointChoice.No)))
            {
                game.WriteState(Peer.Store, everything: false);
                Match.Commit(turn, CheckpointChoice.Yes);
            }
        }
    }
}
