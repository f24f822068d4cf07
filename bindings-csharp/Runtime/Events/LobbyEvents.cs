#nullable enable
using System;

namespace Instep
{
    /// <summary>Handles a message of the game's own. The bytes are valid until it returns.</summary>
    public delegate void MessageCallback(ulong sender, ReadOnlySpan<byte> message, bool isReliable);

    /// <summary>The end of a membership, a link or an attempt to join.</summary>
    public readonly struct Ending
    {
        internal Ending(Member member, Reason reason, string text)
        {
            Member = member;
            Reason = reason;
            Detail = text;
        }

        /// <summary>Who left or was refused. For what happens to us, that is us.</summary>
        public Member Member { get; }

        /// <summary>Why, for a game that has its own wording.</summary>
        public Reason Reason { get; }

        /// <summary>Why, as a sentence of English. It may come from another player: show it as plain text.</summary>
        public string Detail { get; }
    }

    /// <summary>A chat line or a debug string.</summary>
    public readonly struct TextLine
    {
        internal TextLine(Member sender, string text)
        {
            Sender = sender;
            Text = text;
        }

        /// <summary>Who sent it.</summary>
        public Member Sender { get; }

        /// <summary>What the sender wrote. Show it as plain text.</summary>
        public string Text { get; }
    }

    /// <summary>A change in how a member is doing.</summary>
    public readonly struct StateChange
    {
        internal StateChange(Member member, MemberState state)
        {
            Member = member;
            State = state;
        }

        /// <summary>Who, as that member is now.</summary>
        public Member Member { get; }

        /// <summary>The state that it entered, and may have left since.</summary>
        public MemberState State { get; }
    }

    /// <summary>A Steam lobby that the player may want to join.</summary>
    public readonly struct Invitation
    {
        internal Invitation(PeerEvent raw)
        {
            LobbyId = raw.Native.lobby;
            SenderId = raw.MemberId;
            SenderName = raw.GetText();
        }

        /// <summary>Leave any lobby, and join this one.</summary>
        public ulong LobbyId { get; }

        /// <summary>Who invites or is being joined, or 0 if the game was started for it.</summary>
        public ulong SenderId { get; }

        /// <summary>For an in-game invite, the name that the sender gives. Show it as plain text.</summary>
        public string SenderName { get; }
    }
}
