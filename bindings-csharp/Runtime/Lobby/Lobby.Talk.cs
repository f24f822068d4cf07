#nullable enable
using System;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    public sealed unsafe partial class Lobby
    {
        /// <summary>In place of a member id: the host, which may be us.</summary>
        public const ulong ToHost = INSTEP_TO_HOST;

        /// <summary>In place of a member id: everyone but us.</summary>
        public const ulong ToOthers = INSTEP_TO_OTHERS;

        /// <summary>
        /// Sends a chat line to everyone, ourselves included. Returns false, having sent nothing, past about eight
        /// lines a second and while the host is lost. A line past <see cref="PeerConfig.ChatBytes"/> throws: see
        /// <see cref="PlayerText.Fit"/>.
        /// </summary>
        public bool TrySendChat(string line)
        {
            byte[] text = Utf8(line);
            fixed (byte* data = text)
            {
                return Tried(instep_chat_send(Handle, data, (uint)text.Length));
            }
        }

        /// <summary>Sends a string that is meant for a log. Returns false as <see cref="TrySendChat"/> does.</summary>
        /// <param name="to">A member id, <see cref="ToHost"/> or <see cref="ToOthers"/>.</param>
        /// <param name="line">What to send.</param>
        public bool TrySendDebug(ulong to, string line)
        {
            byte[] text = Utf8(line);
            fixed (byte* data = text)
            {
                return Tried(instep_debug_send(Handle, to, data, (uint)text.Length));
            }
        }

        /// <summary>
        /// Sends a message of the game's own, outside the log. Returns false, having sent nothing, when the link or our
        /// rate has no room for now.
        /// </summary>
        /// <param name="to">A member id, <see cref="ToHost"/> or <see cref="ToOthers"/>.</param>
        /// <param name="message">What to send.</param>
        /// <param name="isReliable">If false, it has at most 1,024 bytes, and may be lost or overtaken.</param>
        public bool TrySendMessage(ulong to, ReadOnlySpan<byte> message, bool isReliable = true)
        {
            fixed (byte* data = message)
            {
                return Tried(instep_message_send(Handle, to, Flag(isReliable), data, (uint)message.Length));
            }
        }
    }
}
