#nullable enable
using System;
using System.Text;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    public sealed unsafe partial class Peer
    {
        /// <summary>Starts to open a lobby, with us as its host. LobbyCreated or LobbyFailed follows.</summary>
        public void CreateLobby(Visibility visibility, string? roomName = null, string? password = null)
        {
            byte[] name = Utf8(roomName), secret = Utf8(password);
            fixed (byte* nameData = name, secretData = secret)
            {
                var options = new InstepLobbyOptions
                {
                    struct_size = (uint)sizeof(InstepLobbyOptions),
                    visibility = (uint)visibility,
                    room_name = Text(nameData, name),
                    password = Text(secretData, secret),
                };
                Check(instep_lobby_create(Handle, &options));
            }
        }

        /// <summary>Starts to join by an invite, a room code or <c>ip:port</c>. LobbyEntered or LobbyFailed follows.</summary>
        public void JoinLobby(string target, string? password = null)
        {
            byte[] typed = Utf8(target), secret = Utf8(password);
            fixed (byte* typedData = typed, secretData = secret)
            {
                Check(instep_lobby_join(Handle, typedData, (uint)typed.Length, secretData, (uint)secret.Length));
            }
        }

        /// <summary>Leaves the lobby and its match, or gives up entering one.</summary>
        public void LeaveLobby() => Check(instep_lobby_leave(Handle));

        /// <summary>Reads the lobby's invite: one word to paste. It does not carry the password.</summary>
        public string GetInvite()
        {
            var text = Array.Empty<byte>();
            Status status;
            uint length = 0;
            do
            {
                fixed (byte* buffer = text)
                {
                    status = instep_lobby_invite(Handle, buffer, (uint)text.Length, &length);
                }
            } while (Grew(ref text, status, length));
            Check(status);
            return Encoding.UTF8.GetString(text, 0, (int)length);
        }

        /// <summary>Reads the members' ids, in the order of joining.</summary>
        public ulong[] GetMembers()
        {
            var members = stackalloc ulong[(int)INSTEP_MAX_MEMBERS];
            uint count;
            Check(instep_lobby_members(Handle, members, INSTEP_MAX_MEMBERS, &count));
            return new ReadOnlySpan<ulong>(members, (int)count).ToArray();
        }

        /// <summary>Reads a member's name, or null if it is neither in the lobby nor among the last 64 who left.</summary>
        public string? GetName(ulong member)
        {
            var text = Array.Empty<byte>();
            Status status;
            uint length = 0;
            do
            {
                fixed (byte* buffer = text)
                {
                    status = instep_member_name(Handle, member, buffer, (uint)text.Length, &length);
                }
            } while (Grew(ref text, status, length));
            return status != Status.NotFound && Check(status) ? Encoding.UTF8.GetString(text, 0, (int)length) : null;
        }

        /// <summary>Sends a chat line to everyone, ourselves included.</summary>
        public void SendChat(string line)
        {
            byte[] text = Utf8(line);
            fixed (byte* data = text)
            {
                Check(instep_chat_send(Handle, data, (uint)text.Length));
            }
        }
    }
}
