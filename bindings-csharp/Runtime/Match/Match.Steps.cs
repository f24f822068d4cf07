#nullable enable
using System;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    // The steps that a TurnLoop takes, for a game that runs its own loop.
    public sealed unsafe partial class Match
    {
        private byte[] requestBuffer = new byte[1024];
        private byte[] entryBuffer = new byte[1024];

        /// <summary>Host: begins a match's first entry. Write the opening state, then <see cref="Commit"/>.</summary>
        public void Begin(ulong seed, ReadOnlySpan<Seat> seats)
        {
            fixed (Seat* data = seats)
            {
                Check(instep_match_begin(Handle, seed, (InstepSeat*)data, (uint)seats.Length));
            }
        }

        /// <summary>
        /// Host: as <see cref="Begin"/>, with a save's records. Seats go as in <see cref="MatchLoop.Resume"/>.
        /// </summary>
        public void BeginResume(Save save, ReadOnlySpan<Seat> seats = default)
        {
            fixed (Seat* data = seats)
            {
                save.Handle.Check(
                    instep_match_begin_resume(Handle, save.Handle.Value, (InstepSeat*)data, (uint)seats.Length));
            }
        }

        /// <summary>Host: as <see cref="Begin"/>, at a version and with holders who need not be in the lobby.</summary>
        public void BeginImported(ulong seed, ulong version, ReadOnlySpan<Seat> seats)
        {
            fixed (Seat* data = seats)
            {
                Check(instep_match_begin_imported(Handle, seed, version, (InstepSeat*)data, (uint)seats.Length));
            }
        }

        /// <summary>Host: begins a match's last entry. Write the state, then <see cref="Commit"/>.</summary>
        public void BeginEnd() => Check(instep_match_begin_end(Handle));

        /// <summary>Says that the game's state is now the store's, as the load with this id asked.</summary>
        public void Loaded(ulong load) => Check(instep_match_loaded(Handle, load));

        /// <summary>
        /// Takes the next request, if there is one, and its bytes until the next. Answer it before anything else.
        /// </summary>
        public bool TryNextRequest(out Request request, out ReadOnlySpan<byte> bytes)
        {
            var native = new InstepRequest { struct_size = (uint)sizeof(InstepRequest) };
            Status status;
            uint length = 0;
            do
            {
                fixed (byte* buffer = requestBuffer)
                {
                    status = instep_request_next(Handle, &native, buffer, (uint)requestBuffer.Length, &length);
                }
            } while (Grew(ref requestBuffer, status, length));
            request = new Request(native);
            bytes = requestBuffer.AsSpan(0, (int)length);
            return Check(status);
        }

        /// <summary>
        /// Host: begins the entry that answers the request just taken. Every peer will execute this action.
        /// </summary>
        public void BeginRequest(ReadOnlySpan<byte> action)
        {
            fixed (byte* data = action)
            {
                Check(instep_request_begin(Handle, data, (uint)action.Length));
            }
        }

        /// <summary>Host: accepts the choice just taken.</summary>
        public void AcceptChoice() => Check(instep_request_accept_choice(Handle));

        /// <summary>Host: rejects the request just taken. Its sender gets the code.</summary>
        public void Reject(uint gameCode) => Check(instep_request_reject(Handle, gameCode));

        /// <summary>Host: begins an action of its own. Execute it, write the state, then commit or abort.</summary>
        public void BeginAction(uint seat, ReadOnlySpan<byte> action)
        {
            fixed (byte* data = action)
            {
                Check(instep_action_begin(Handle, seat, data, (uint)action.Length));
            }
        }

        /// <summary>
        /// Host: whether, by default, committing the begun entry with this turn id makes it a checkpoint.
        /// </summary>
        public bool IsCheckpointDue(ulong turnId)
        {
            uint isDue;
            Check(instep_entry_checkpoint_due(Handle, turnId, &isDue));
            return isDue != 0;
        }

        /// <summary>Host: appends the begun entry to the log and sends it, with who may act next.</summary>
        public void Commit(Turn turn, CheckpointChoice checkpoint = CheckpointChoice.Default) =>
            Check(CommitUnchecked(turn, checkpoint));

        /// <summary>Host: gives up the begun entry. A load takes the game back to the last checkpoint.</summary>
        public void Abort() => Check(instep_entry_abort(Handle));

        /// <summary>
        /// Takes the next entry, if there is one, and its bytes until the next. Then say how it went.
        /// </summary>
        public bool TryNextEntry(out Entry entry, out ReadOnlySpan<byte> bytes)
        {
            var native = new InstepEntry { struct_size = (uint)sizeof(InstepEntry) };
            Status status;
            uint length = 0;
            do
            {
                fixed (byte* buffer = entryBuffer)
                {
                    status = instep_entry_next(Handle, &native, buffer, (uint)entryBuffer.Length, &length);
                }
            } while (Grew(ref entryBuffer, status, length));
            entry = new Entry(native);
            bytes = entryBuffer.AsSpan(0, (int)length);
            return Check(status);
        }

        /// <summary>Finishes the entry just taken. If the hashes differ, a desync and a repair follow.</summary>
        public void Applied() => Check(instep_entry_applied(Handle));

        /// <summary>Says that the game could not execute the entry just taken. A member is then repaired.</summary>
        public void Failed() => Check(instep_entry_failed(Handle));

        /// <summary>
        /// Begins a snapshot: write every record, then save, check or cancel it. Returns false inside an entry, and
        /// during a load or a desync, which on a member can begin at any moment.
        /// </summary>
        public bool TryBeginSnapshot() => CheckUnless(Status.WrongPhase, instep_snapshot_begin(Handle));

        /// <summary>Ends a snapshot, and forgets what was written.</summary>
        public void CancelSnapshot() => Check(instep_snapshot_cancel(Handle));

        /// <summary>Ends a snapshot by comparing it with the store, and gives a report if they differ.</summary>
        /// <exception cref="InstepException">An action has been applied since the last checkpoint.</exception>
        public Report? CheckSnapshot()
        {
            ulong report;
            Check(instep_snapshot_check(Handle, &report));
            return report != 0 ? new Report(report) : null;
        }

        /// <summary>
        /// Saves the snapshot if one was begun, and otherwise the store, which must include the last action.
        /// </summary>
        public Save Save()
        {
            ulong save;
            Check(instep_match_save(Handle, &save));
            return new Save(save);
        }

        /// <summary>Gives a verifier the game's word on the entry just taken. False if that ends the match.</summary>
        internal bool Judge(Turn turn, bool isLegal, uint gameCode)
        {
            ReadOnlySpan<uint> seats = turn.GetSeats(stackalloc uint[1]);
            fixed (uint* data = seats)
            {
                return Check(instep_verify_entry(Handle, data, (uint)seats.Length, turn.Id, Flag(isLegal), gameCode));
            }
        }

        internal Status CommitUnchecked(Turn turn, CheckpointChoice checkpoint)
        {
            ReadOnlySpan<uint> seats = turn.GetSeats(stackalloc uint[1]);
            fixed (uint* data = seats)
            {
                return instep_entry_commit(Handle, data, (uint)seats.Length, turn.Id, (uint)checkpoint);
            }
        }
    }
}
