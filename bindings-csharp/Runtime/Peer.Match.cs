#nullable enable
using System;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    public sealed unsafe partial class Peer
    {
        private byte[] entryBuffer = Array.Empty<byte>();

        /// <summary>Reads the match that the peer holds: from its first Load event until the next match or lobby.</summary>
        public MatchInfo GetMatchInfo()
        {
            var info = new InstepMatchInfo { struct_size = (uint)sizeof(InstepMatchInfo) };
            Check(instep_match_info(Handle, &info));
            return new MatchInfo(info);
        }

        /// <summary>Reads the match's seats, in the order of their numbers.</summary>
        public Seat[] GetSeats()
        {
            var seats = stackalloc InstepSeat[(int)INSTEP_MAX_SEATS];
            uint count;
            Check(instep_match_seats(Handle, seats, INSTEP_MAX_SEATS, &count));
            return new ReadOnlySpan<Seat>(seats, (int)count).ToArray();
        }

        /// <summary>Says that the game's state is now the store's, as the Load event with this id asked.</summary>
        public void Loaded(ulong load) => Check(instep_match_loaded(Handle, load));

        /// <summary>Asks the host to execute an action, and gives the id that RequestApplied or RequestRejected will have.</summary>
        public ulong Propose(uint seat, ReadOnlySpan<byte> action)
        {
            ulong request;
            fixed (byte* data = action)
            {
                Check(instep_action_propose(Handle, seat, 0, data, (uint)action.Length, &request));
            }
            return request;
        }

        /// <summary>Takes the next entry, if there is one. Execute it, then say that it was applied or that it failed.</summary>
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

        /// <summary>Finishes the entry just taken. If the hashes differ, a Desync event and a repair follow.</summary>
        public void Applied() => Check(instep_entry_applied(Handle));

        /// <summary>Says that the game could not execute the entry just taken. A member is then repaired.</summary>
        public void Failed() => Check(instep_entry_failed(Handle));

        /// <summary>Draws from <paramref name="min"/> up to but not including <paramref name="max"/>. During an entry, every peer draws the same.</summary>
        public long RandomRange(long min, long max)
        {
            long value;
            Check(instep_random_range(Handle, min, max, &value));
            return value;
        }
    }
}
