#nullable enable
using System;
using System.Threading.Tasks;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>
    /// A peer's dealings with lobbies. It can be out of its lobby after any update, so outside one each Get method
    /// gives nothing and each Try method false. The other calls are then refused, and some need it to be the host.
    /// </summary>
    public sealed unsafe partial class Lobby
    {
        /// <summary>The most members that a lobby can hold.</summary>
        public static readonly int MaxMembers = (int)INSTEP_MAX_MEMBERS;

        private readonly Peer peer;

        internal Lobby(Peer peer) => this.peer = peer;

        /// <summary>Where we stand with a lobby.</summary>
        public LobbyState State => peer.Info.LobbyState;

        /// <summary>Whether we host one. Any player can become the host.</summary>
        public bool IsHost => peer.Info.IsHost;

        /// <summary>The lobby that we are in. Refused unless <see cref="State"/> is InLobby.</summary>
        public LobbyInfo Info
        {
            get
            {
                var info = new InstepLobbyInfo { struct_size = (uint)sizeof(InstepLobbyInfo) };
                Check(instep_lobby_info(Handle, &info));
                return new LobbyInfo(info);
            }
        }

        private ulong Handle => peer.Handle;

        /// <summary>Reads the room code: at most 16 letters and digits. Offline it is empty.</summary>
        public string GetRoomCode() =>
            ReadText((to, capacity, length) => OrEmpty(instep_lobby_room_code(Handle, (byte*)to, capacity, length)))
            ?? "";

        /// <summary>Reads the invite: one word to paste. It does not carry the password. Offline it is empty.</summary>
        public string GetInvite() =>
            ReadText((to, capacity, length) => OrEmpty(instep_lobby_invite(Handle, (byte*)to, capacity, length)))
            ?? "";

        /// <summary>
        /// Reads the members, in the order of joining. Those who drop out of a match are listed until it ends.
        /// </summary>
        public Member[] GetMembers() => Array.ConvertAll(
            ReadArray<ulong>((to, capacity, length) =>
                OrEmpty(instep_lobby_members(Handle, (ulong*)to, capacity, length))) ?? Array.Empty<ulong>(),
            GetMember);

        /// <summary>
        /// Reads a member, or one of the last 64 who left. Anyone else has an empty name and the state None.
        /// </summary>
        public Member GetMember(ulong id)
        {
            var info = new InstepMemberInfo { struct_size = (uint)sizeof(InstepMemberInfo) };
            if (!CheckUnless(Status.NotFound, OrEmpty(instep_member_info(Handle, id, &info))))
            {
                return new Member(id, "", default);
            }
            string? name =
                ReadText((to, capacity, length) => instep_member_name(Handle, id, (byte*)to, capacity, length));
            return new Member(id, name ?? "", info);
        }

        /// <summary>Reads a member's latest choice that the host accepted. Before the first it is empty.</summary>
        public byte[] GetChoice(ulong member) =>
            ReadArray<byte>((to, capacity, length) =>
                OrEmpty(instep_member_choice(Handle, member, to, capacity, length))) ?? Array.Empty<byte>();

        /// <summary>Asks the host's game to accept a choice of at most 1,024 bytes, such as a civilisation.</summary>
        public Task<Outcome> ChooseAsync(ReadOnlySpan<byte> choice)
        {
            ulong request;
            fixed (byte* data = choice)
            {
                Check(instep_lobby_choose(Handle, data, (uint)choice.Length, &request));
            }
            return peer.OutcomeOf(request);
        }

        /// <summary>Reads a key of the lobby's public data, or gives null if it is not set.</summary>
        public string? GetData(string key)
        {
            using var pins = new Pins();
            InstepText name = pins.Text(key);
            return ReadText((to, capacity, length) =>
                OrEmpty(instep_lobby_data(Handle, name.data, name.len, (byte*)to, capacity, length)));
        }

        /// <summary>Host: sets a key of the lobby's public data, or with no value removes it.</summary>
        public void SetData(string key, string? value)
        {
            using var pins = new Pins();
            InstepText name = pins.Text(key), text = pins.Text(value);
            Check(instep_lobby_set_data(Handle, name.data, name.len, text.data, text.len));
        }

        /// <summary>
        /// Reads the lobby's settings, in the game's own bytes. Until the host sets them they are empty.
        /// </summary>
        public byte[] GetSettings() =>
            ReadArray<byte>((to, capacity, length) => OrEmpty(instep_lobby_settings(Handle, to, capacity, length)))
            ?? Array.Empty<byte>();

        /// <summary>Host: sets the lobby's settings. Members get them when they change and when they enter.</summary>
        public void SetSettings(ReadOnlySpan<byte> settings)
        {
            fixed (byte* data = settings)
            {
                Check(instep_lobby_set_settings(Handle, data, (uint)settings.Length));
            }
        }

        /// <summary>Asks the host for the settings again.</summary>
        public void RequestSettings() => Check(instep_lobby_request_settings(Handle));

        /// <summary>Host: closes a member's link, and bans its identity for as long as the lobby lasts.</summary>
        public void Kick(ulong member) => Check(instep_lobby_kick(Handle, member));

        /// <summary>Host: closes the lobby for everyone.</summary>
        public void Disband() => Check(instep_lobby_disband(Handle));

        /// <summary>
        /// With the host lost, becomes the host of a separate match that never merges back. The AI plays for everyone
        /// else. Returns false if we have a host, as we may at any moment.
        /// </summary>
        public bool TryGoOnAlone() => Check(instep_lobby_go_on_alone(Handle));

        /// <summary>Raises the peer's events, and finishes the tasks that they settle.</summary>
        internal void Update()
        {
            // An event may be left from an earlier attempt, so the state decides. Read before the queue is emptied,
            // it is never ahead of the events that explain it.
            Attempt? current = attempt;
            LobbyState state = current == null ? default : State;
            peer.RaiseEvents();
            if (current != null && current == attempt)
            {
                Settle(current, state);
            }
        }

        internal void Notice(PeerEvent raw)
        {
            if (raw.Kind == EventKind.SearchFinished)
            {
                FinishSearch((int)raw.Native.count);
            }
            else if (attempt != null && (raw.Kind == EventKind.LobbyFailed || raw.Kind == EventKind.LobbyLeft))
            {
                attempt.Failure = new LobbyException(raw.Native.reason, raw.GetText());
            }
            else if (attempt != null && (raw.Kind == EventKind.LobbyEntered || raw.Kind == EventKind.MatchFound))
            {
                // Entering undoes a match that was found by an earlier attempt.
                attempt.HasMatch = raw.Kind == EventKind.MatchFound;
            }
        }

        internal void CancelTasks()
        {
            Replace(null);
            CancelSearches();
        }
    }
}
