#nullable enable
using System;
using System.Collections.Generic;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>
    /// A match's shared state. What is stored is what is hashed and what is sent, so keep out what differs between
    /// players. Writes take effect at the next checkpoint, and reads give the latest one.
    /// </summary>
    public sealed unsafe class Store : Records
    {
        private readonly Peer peer;
        private readonly Stack<RecordWriter> idleWriters = new Stack<RecordWriter>();
        private readonly ChangedRecords changed = new ChangedRecords();
        private bool isLoadWhole = true;

        internal Store(Peer peer) => this.peer = peer;

        /// <summary>
        /// A hash of the latest checkpoint's records that, unlike the state hash, resists crafted ones. A
        /// <see cref="Verification"/> names states by it. It costs in proportion to the number of records.
        /// </summary>
        public Hash256 Digest
        {
            get
            {
                byte* digest = stackalloc byte[Hash256.Size];
                Check(instep_store_digest(peer.Handle, digest));
                return new Hash256(digest);
            }
        }

        /// <summary>Writes a record, during an entry. Records that are not written stay as they were.</summary>
        public void Write(string table, ulong id, ReadOnlySpan<byte> content)
        {
            ReadOnlySpan<byte> name = Encode(table);
            fixed (byte* text = name, data = content)
            {
                Check(instep_store_write(peer.Handle, text, (uint)name.Length, id, data, (uint)content.Length));
            }
        }

        /// <summary>
        /// Gives a buffer for a serializer to fill, which becomes the record when it is disposed. Buffers are reused,
        /// so this makes no garbage.
        /// </summary>
        public RecordWriter Open(string table, ulong id)
        {
            _ = peer.Handle;
            RecordWriter writer = idleWriters.Count > 0 ? idleWriters.Pop() : new RecordWriter(this);
            writer.Open(table ?? throw new ArgumentNullException(nameof(table)), id);
            return writer;
        }

        /// <summary>Removes a record, during an entry. It need not exist.</summary>
        public void Remove(string table, ulong id)
        {
            ReadOnlySpan<byte> name = Encode(table);
            fixed (byte* text = name)
            {
                Check(instep_store_remove(peer.Handle, text, (uint)name.Length, id));
            }
        }

        /// <summary>
        /// Reads a record as of a checkpoint that the host retains, or gives null if it did not exist then.
        /// </summary>
        public byte[]? ReadAt(ulong version, string table, ulong id)
        {
            using var pins = new Pins();
            InstepText name = pins.Text(table);
            return ReadArray<byte>((to, capacity, length) =>
                instep_store_read_at(peer.Handle, version, name.data, name.len, id, to, capacity, length));
        }

        /// <summary>
        /// During a load, reads which records it changes or removes, so that the game need read no others. Gives null
        /// if it has to read them all.
        /// </summary>
        public RecordKey[]? GetChanged() => isLoadWhole ? null : ReadChanged().ToArray();

        /// <summary>
        /// Reads the state hash of the latest checkpoint, as 64 lower-case hexadecimal digits. Null if we hold no match.
        /// </summary>
        public string? GetHashText() => ReadText((to, capacity, length) =>
            OrEmpty(instep_store_hash_text(peer.Handle, (byte*)to, capacity, length)));

        /// <summary>What the last load or tick changed, valid until the next call.</summary>
        internal ReadOnlySpan<RecordKey> ReadChanged() => changed.Read(peer.Handle);

        internal void Notice(PeerEvent raw)
        {
            if (raw.Kind == EventKind.Load)
            {
                isLoadWhole = raw.Native.count == INSTEP_ALL_RECORDS;
            }
        }

        internal void Recycle(RecordWriter writer) => idleWriters.Push(writer);

        private protected override Status ReadContent(InstepText table, ulong id, byte* to, uint capacity,
            uint* length) =>
            instep_store_read(peer.Handle, table.data, table.len, id, to, capacity, length);

        private protected override Status ReadIds(InstepText table, ulong* to, uint capacity, uint* length) =>
            instep_store_ids(peer.Handle, table.data, table.len, to, capacity, length);

        private protected override Status ReadTable(uint index, byte* to, uint capacity, uint* length) =>
            instep_store_table(peer.Handle, index, to, capacity, length);
    }
}
