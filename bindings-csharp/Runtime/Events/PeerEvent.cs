#nullable enable
using System;
using System.Text;

namespace Instep
{
    /// <summary>Handles an event of any kind.</summary>
    public delegate void PeerEventCallback(PeerEvent happened);

    /// <summary>
    /// An event as the library gives it. The fields that its <see cref="Kind"/> does not name are 0. The typed events
    /// of <see cref="PeerEvents"/> are made from it.
    /// </summary>
    public readonly ref struct PeerEvent
    {
        internal readonly InstepEvent Native;

        internal PeerEvent(InstepEvent native, ReadOnlySpan<byte> bytes)
        {
            Native = native;
            Bytes = bytes;
        }

        /// <summary>What happened. Ignore a kind that you do not know.</summary>
        public EventKind Kind => Native.kind;

        /// <summary>Whom it is about, or from.</summary>
        public ulong MemberId => Native.member;

        /// <summary>The entry that it is about.</summary>
        public ulong Version => Native.version;

        /// <summary>Its bytes or its UTF-8 text, valid until the handler returns.</summary>
        public ReadOnlySpan<byte> Bytes { get; }

        /// <summary>Its bytes as text, which may come from another player.</summary>
        public string GetText() => Encoding.UTF8.GetString(Bytes);

        internal InstepException? GetError() =>
            Native.status < 0 ? new InstepException(Native.status, GetText()) : null;
    }
}
