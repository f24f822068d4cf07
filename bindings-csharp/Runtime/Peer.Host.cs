#nullable enable
using System;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    public sealed unsafe partial class Peer
    {
        private byte[] requestBuffer = Array.Empty<byte>();

        /// <summary>Host: begins a match's first entry. Write the opening state, then <see cref="Commit"/>.</summary>
        public void BeginMatch(ulong seed, ReadOnlySpan<Seat> seats)
        {
            fixed (Seat* data = seats)
            {
                Check(instep_match_begin(Handle, seed, (InstepSeat*)data, (uint)seats.Length));
            }
        }

        /// <summary>Host: begins a match's last entry. Write the state, then <see cref="Commit"/>.</summary>
        public void BeginEnd() => Check(instep_match_begin_end(Handle));

        /// <summary>Takes the next request, if there is one. Begin it or reject it before taking another.</summary>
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

        /// <summary>Host: begins the entry that answers the request just taken. Every peer will execute this action.</summary>
        public void BeginRequest(ReadOnlySpan<byte> action)
        {
            fixed (byte* data = action)
            {
                Check(instep_request_begin(Handle, data, (uint)action.Length));
            }
        }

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

        /// <summary>Host: appends the begun entry to the log and sends it, with the seats that may act next.</summary>
        public void Commit(ReadOnlySpan<uint> activeSeats, ulong turnId, CheckpointChoice checkpoint = default)
        {
            fixed (uint* data = activeSeats)
            {
                Check(instep_entry_commit(Handle, data, (uint)activeSeats.Length, turnId, (uint)checkpoint));
            }
        }

        /// <summary>Host: gives up the begun entry. A Load event takes the game back to the last checkpoint.</summary>
        public void Abort() => Check(instep_entry_abort(Handle));
    }
}
