#nullable enable

using System;
using Instep;
using MemoryPack;
using RuntimeData;
using TH1_Logic.Core;
using TH1_Logic.Net;
using UnityEngine;

namespace TH1_Logic.Steam
{
    /// <summary>Passes what happens on to the game's hooks. Actions and maps come through TurnGame instead.</summary>
    public sealed class GameNetReceiver
    {
        private GameNetReceiver()
        {
        }

        /// <summary>The only one.</summary>
        public static GameNetReceiver Instance { get; } = new GameNetReceiver();

        /// <summary>Null for bytes that are no such thing. Another player may send anything.</summary>
        internal static T? TryDeserialize<T>(ReadOnlySpan<byte> bytes) where T : class
        {
            try
            {
                return MemoryPackSerializer.Deserialize<T>(bytes);
            }
            catch (Exception)
            {
                return null;
            }
        }

        internal void ListenToMatch(NetSession session)
        {
            PeerEvents events = session.Peer.Events;
            events.MatchEnded += how =>
            {
                session.Game.Forget();
                if (session != LobbyManager.Instance.Online && !session.IsHeadless)
                {
                    session.Peer.Dispose();
                }
                GameHooks.OnMatchEnded(how);
            };
            events.LoadDiffers += difference => Debug.LogError(
                $"{difference.First} changed while it was being loaded. NetStartGame and NetResumeMatch may change "
                + "only what OwnFields lists, and the map must serialize to the bytes that it was read from.");
            events.RepairFailed += member => GameHooks.OnRepairFailed(member.Id);
            events.ReportReady += desync =>
            {
                using Report? report = session.Peer.Match.GetDesyncReport(desync.Member.Id);
                if (report != null)
                {
                    GameHooks.OnReport(report);
                }
            };
        }

        internal void ListenToRoom(NetSession session)
        {
            PeerEvents events = session.Peer.Events;
            session.Loop.CheckChoice = OnChangeCiv;
            events.LobbyEntered += _ => ListMembers(session);
            events.MemberJoined += _ => ListMembers(session);
            events.MemberLeft += _ => ListMembers(session);
            events.LobbyEntered += _ => OnLobbyData(session);
            events.SettingsChanged += () => OnLobbyData(session);

            events.HostLost += _ => GameHooks.OnHostState(HostState.Lost);
            events.Stranded += () => GameHooks.OnHostState(HostState.Stranded);
            events.HostFound += () => GameHooks.OnHostState(HostState.Present);
            events.HostChanged += _ =>
            {
                if (session.Game.IsEndWanted)
                {
                    session.Game.Quit();
                }
                ReadConfig(session);
                ListMembers(session);
                GameHooks.OnHostState(HostState.Present);
            };

            events.Message += OnMessage;
            events.Chat += line =>
                GameHooks.OnMessage(line.Sender.Id, new ChatMessage { Content = GameHooks.AsText(line.Text) });
            events.Invited += invite => GameHooks.OnMessage(
                invite.SenderId,
                new InviteMessage { LobbyId = invite.LobbyId, SenderName = GameHooks.AsText(invite.SenderName) });
        }

        private static void OnMessage(ulong senderId, ReadOnlySpan<byte> bytes, bool isReliable)
        {
            if (TryDeserialize<BaseMessage>(bytes) is not BaseMessage message)
            {
                Debug.LogWarning($"Member {senderId} sent {bytes.Length} bytes that are no BaseMessage.");
                return;
            }
            if (message is StringMessage line)
            {
                line.Content = GameHooks.AsText(line.Content);
            }
            GameHooks.OnMessage(senderId, message);
        }

        // The wish is granted here, not on a later event, so that of two for one civilisation the second fails.
        private static bool OnChangeCiv(ulong memberId, ReadOnlySpan<byte> choice, out uint reason)
        {
            MemberCiv? wish = TryDeserialize<MemberCiv>(choice);
            reason = (uint)(wish == null ? Refusal.Malformed : Refusal.AgainstRules);
            return wish != null
                && GameHooks.TryChangeCiv(Main.Instance.MapConfig, memberId, wish)
                && GameNetSender.Instance.UpdateLobbyData();
        }

        private static void OnLobbyData(NetSession session)
        {
            // The host's own object stays, since its screen may be editing it.
            if (!session.IsHost)
            {
                ReadConfig(session);
            }
            GameHooks.OnLobbyDataChanged();
        }

        private static void ListMembers(NetSession session)
        {
            if (session.IsHost)
            {
                GameHooks.ListMembers(Main.Instance.MapConfig, LobbyManager.Instance.Lobby.GetMemberIds());
                _ = GameNetSender.Instance.UpdateLobbyData();
            }
        }

        private static void ReadConfig(NetSession session)
        {
            if (session.IsInLobby && TryDeserialize<MapConfig>(session.Peer.Lobby.GetSettings()) is MapConfig config)
            {
                Main.Instance.MapConfig = config;
            }
        }
    }
}
