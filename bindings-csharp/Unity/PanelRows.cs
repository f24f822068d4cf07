#nullable enable

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using UnityEngine;
using static System.FormattableString;

namespace Instep.Unity
{
    /// <summary>What the debug panel says and offers. A name ends its row, so a long one hides no figure.</summary>
    internal sealed class PanelRows
    {
        private const int ChoiceBytesShown = 8;

        private readonly PeerRunner runner;
        private readonly Peer peer;
        private List<PanelRow> rows = new List<PanelRow>();
        private Task<Outcome>? choosing;
        private string notice = "";

        internal PanelRows(PeerRunner runner)
        {
            this.runner = runner;
            peer = runner.Peer;
            if (IsOnSteam)
            {
                Attempt(peer.Friends.Watch);
            }
        }

        private bool IsOnSteam => peer.Platform is Platform.SteamGuest or Platform.SteamOwner;

        internal List<PanelRow> Read()
        {
            if (choosing is { IsCompletedSuccessfully: true, Result: var outcome })
            {
                notice = outcome.IsApplied
                    ? "The choice was accepted."
                    : Invariant($"The choice was rejected: {outcome.Rejection}, code {outcome.GameCode}.");
                choosing = null;
            }
            rows = new List<PanelRow>();
            Attempt(AddAll);
            rows.Insert(0, new PanelRow($"{notice}"));
            return rows;
        }

        /// <summary>Any call may be refused, since the lobby changes on the library's thread.</summary>
        internal void Attempt(Action call)
        {
            try
            {
                call();
            }
            catch (InstepException error)
            {
                notice = error.Message;
            }
        }

        private void Add(FormattableString text, string? button = null, Action? press = null) =>
            rows.Add(new PanelRow(text, button, press));

        private void AddAll()
        {
            PeerInfo info = peer.Info;
            Add(
                $"Platform: {peer.Platform}, {info.PlatformState}, ABI {Library.AbiVersion}",
                runner.Next == runner ? null : "Next peer",
                () => runner.Next.IsPanelShown = true);
            Add($"User: {peer.Id} {peer.Lobby.GetMember(peer.Id).Name}");
            bool isInLobby = info.LobbyState == LobbyState.InLobby;
            Member[] members = isInLobby ? peer.Lobby.GetMembers() : Array.Empty<Member>();
            MatchInfo? match = peer.Match.Info;
            if (isInLobby)
            {
                AddLobby(info, members);
            }
            else
            {
                Add($"Lobby: {info.LobbyState}");
            }
            AddMatch(info, match);
            AddReplay();
            AddDesync();
            foreach (Member member in members)
            {
                AddMember(member, info, match);
            }
            foreach (var (name, bytes) in runner.Choices.Where(_ => isInLobby))
            {
                Add($"Choice: {name}", "Choose", () => choosing = peer.Lobby.ChooseAsync(bytes));
            }
            if (IsOnSteam)
            {
                AddFriends(isInLobby);
            }
        }

        private void AddLobby(PeerInfo info, Member[] members)
        {
            LobbyInfo lobby = peer.Lobby.Info;
            string invite = peer.Lobby.GetInvite();
            string code = peer.Lobby.GetRoomCode() is { Length: > 0 } text ? $", code {text}" : "";
            Add(
                $"Lobby: {lobby.Id}, {lobby.Visibility}, {lobby.MemberCount} of {lobby.MaxMembers}{code}",
                invite.Length == 0 ? null : "Copy invite",
                () => (GUIUtility.systemCopyBuffer, notice) = (invite, "The invite is on the clipboard."));
            if (info.IsHost)
            {
                Add($"Links: {members.Count(it => it.IsPresent && it.Id != peer.Id)}, as the host");
            }
            else
            {
                Add($"Link to the host: {info.LinkState}, host {info.HostState}");
            }
        }

        private void AddMatch(PeerInfo info, MatchInfo? held)
        {
            if (held is not MatchInfo match)
            {
                Add($"Match: {info.MatchPhase}");
                return;
            }
            string hash = match.StateHash.ToString().Substring(0, 16);
            Add($"Match: {info.MatchPhase}, {info.Mode}, turn {match.TurnId}, epoch {match.Epoch}");
            Add($"Versions: applied {match.Applied}, received {match.Received}, backlog {match.Backlog}");
            Add($"Checkpoint: {match.Checkpoint}, hash {hash}");
            if (peer.Match.Timing is { Netcode: not Netcode.Turns } timing)
            {
                string pace = timing.IsPaused ? "paused" : Invariant($"{timing.SpeedPercent}%");
                (double delay, double buffer) = (timing.InputDelay.TotalMilliseconds, timing.Buffer.TotalMilliseconds);
                Add($"{timing.Netcode}: frame {timing.Frame}, received {timing.Received}, {timing.Rate} Hz, {pace}");
                Add($"Input delay {delay:0} ms, buffer {buffer:0} ms, stalls {timing.Stalls}");
            }
        }

        private void AddReplay()
        {
            if (peer.Recording.Path is string path)
            {
                Add($"Recording: {path}", "Stop", peer.Recording.Stop);
            }
            if (peer.Playback.Info is PlaybackInfo it)
            {
                string speed =
                    it.SpeedPercent == Playback.FullSpeed ? "full speed" : Invariant($"speed {it.SpeedPercent}%");
                string state = it.IsSeeking ? "seeking" : it.IsAtEnd ? "at the end" : it.IsPaused ? "paused" : speed;
                Add(
                    $"Playback: version {it.Version} of {it.LastVersion}, {state}",
                    it.IsPaused ? "Resume" : "Pause",
                    it.IsPaused ? peer.Playback.Resume : peer.Playback.Pause);
            }
        }

        private void AddDesync()
        {
            if (runner.LastDesync is Desync desync)
            {
                Member who = desync.Member;
                Add($"Last desync: version {desync.Version}, {who.Name}", "Save report", () => SaveReport(who.Id));
            }
            else
            {
                Add($"Last desync: none");
            }
        }

        private void AddMember(Member member, PeerInfo info, MatchInfo? match)
        {
            string role = member.IsHost ? "Host" : "Member";
            string version = match == null ? "" : Invariant($", applied {member.Applied}");
            string choice = NameOf(peer.Lobby.GetChoice(member.Id));
            double ping = member.Ping.TotalMilliseconds;
            Add(
                $"{role} {member.Id}: {member.State}, {ping} ms{version}, choice {choice}, {member.Name}",
                info.IsHost && member.Id != peer.Id ? "Kick" : null,
                () => peer.Lobby.Kick(member.Id));
        }

        private void AddFriends(bool canInvite)
        {
            Friend[] friends = peer.Friends.GetAll();
            Add($"Friends: {friends.Length}", canInvite ? "Overlay" : null, peer.Friends.OpenOverlay);
            var nearestFirst = friends.OrderBy(it => !it.IsInGame).ThenBy(it => it.Status == FriendStatus.Offline);
            foreach (Friend friend in nearestFirst)
            {
                string place = friend.IsInGame ? ", in this game" : "";
                string? button = canInvite ? "Invite" : null;
                Add($"Friend: {friend.Status}{place}, {friend.Name}", button, () => Invite(friend));
            }
        }

        private void Invite(Friend friend)
        {
            peer.Friends.Invite(friend.Id);
            notice = $"Invited {friend.Name}";
        }

        private string NameOf(byte[] choice)
        {
            if (choice.Length == 0)
            {
                return "none";
            }
            string rest = choice.Length > ChoiceBytesShown ? "..." : "";
            return runner.Choices.Find(it => it.Bytes.SequenceEqual(choice)).Name
                ?? BitConverter.ToString(choice, 0, Math.Min(choice.Length, ChoiceBytesShown)) + rest;
        }

        private void SaveReport(ulong member)
        {
            using Report? report = peer.Match.GetDesyncReport(member);
            if (report == null)
            {
                notice = "There is no report. It usually comes within two heartbeats of the desync.";
                return;
            }
            string path = Path.Combine(Application.persistentDataPath, Invariant($"{report.Version}-{member}.report"));
            report.ExportFile(path);
            notice = $"Saved {path}";
            Debug.Log($"Instep: saved {path}");
        }
    }
}
