#nullable enable
using System;
using System.Collections.Generic;
using System.Text;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>Reads which records a load or a tick changed. Names are kept, so that a tick makes no garbage.</summary>
    internal sealed unsafe class ChangedRecords
    {
        private const int MostNames = 256;

        private readonly List<(byte[] Bytes, string Text)> names = new List<(byte[], string)>();
        private RecordKey[] keys = Array.Empty<RecordKey>();
        private byte[] nameBuffer = new byte[128];

        public ReadOnlySpan<RecordKey> Read(ulong peer)
        {
            int count = 0;
            while (TryRead(peer, (uint)count, out RecordKey key))
            {
                Append(ref keys, ref count, key);
            }
            return keys.AsSpan(0, count);
        }

        private bool TryRead(ulong peer, uint index, out RecordKey key)
        {
            Status status;
            ulong id = 0;
            uint length = 0;
            do
            {
                fixed (byte* buffer = nameBuffer)
                {
                    status = instep_match_changed_record(peer, index, &id, buffer, (uint)nameBuffer.Length, &length);
                }
            } while (Grew(ref nameBuffer, status, length));
            key = Check(status) ? new RecordKey(NameOf(nameBuffer.AsSpan(0, (int)length)), id) : default;
            return status == Status.Ok;
        }

        private string NameOf(ReadOnlySpan<byte> name)
        {
            foreach ((byte[] bytes, string text) in names)
            {
                if (name.SequenceEqual(bytes))
                {
                    return text;
                }
            }
            if (names.Count == MostNames)
            {
                names.Clear();
            }
            names.Add((name.ToArray(), Encoding.UTF8.GetString(name)));
            return names[names.Count - 1].Text;
        }
    }
}
