#nullable enable
using System;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    public sealed unsafe partial class Peer
    {
        private byte[] recordBuffer = Array.Empty<byte>();

        /// <summary>Writes a record, during an entry. It takes effect at the next checkpoint.</summary>
        public void Write(string table, ulong id, ReadOnlySpan<byte> content)
        {
            byte[] name = Utf8(table);
            fixed (byte* nameData = name, data = content)
            {
                Check(instep_store_write(Handle, nameData, (uint)name.Length, id, data, (uint)content.Length));
            }
        }

        /// <summary>Removes a record, during an entry. It need not exist.</summary>
        public void Remove(string table, ulong id)
        {
            byte[] name = Utf8(table);
            fixed (byte* nameData = name)
            {
                Check(instep_store_remove(Handle, nameData, (uint)name.Length, id));
            }
        }

        /// <summary>Reads a record as of the latest checkpoint, if it exists.</summary>
        public bool TryRead(string table, ulong id, out ReadOnlySpan<byte> content)
        {
            byte[] name = Utf8(table);
            Status status;
            uint length = 0;
            do
            {
                fixed (byte* nameData = name, buffer = recordBuffer)
                {
                    status = instep_store_read(Handle, nameData, (uint)name.Length, id, buffer, (uint)recordBuffer.Length, &length);
                }
            } while (Grew(ref recordBuffer, status, length));
            content = recordBuffer.AsSpan(0, (int)length);
            return Check(status);
        }
    }
}
