using System;
using System.IO;
using static Instep.NativeMethods;

namespace Instep.Tests
{
    internal static unsafe class AbiTests
    {
        private delegate Status StructCall<T>(T* value) where T : unmanaged;

        private delegate Status OpenCall(void* data, uint length, InstepOpenOptions* options, ulong* handle);

        public static void TheLibraryHasTheVersionOfTheImports() => Assert.Equal(Library.AbiVersion, INSTEP_ABI_VERSION);

        public static void TheHashIsPlainBlake3() => Assert.Equal(
            Convert.ToHexString(Library.Hash(ReadOnlySpan<byte>.Empty)),
            "AF1349B9F5F9A1A6A0404DEA36DCC9499BCB25C9ADC112B7CC9A93CAE41F3262");

        public static void SizedStructsHaveTheLibrarysSizes()
        {
            ulong peer = CreateOffline(null, 0);
            CheckSize<InstepConfig>(it => instep_peer_create(it, null));
            CheckSize<InstepPeerInfo>(it => instep_peer_info(peer, it));
            CheckSize<InstepEvent>(it => instep_event_next(peer, it, null, 0, null));
            CheckSize<InstepLobbyOptions>(it => instep_lobby_create(peer, it));
            CheckSize<InstepLobbyInfo>(it => instep_lobby_info(peer, it));
            CheckSize<InstepListingInfo>(it => instep_listing_info(peer, 0, it));
            CheckSize<InstepMemberInfo>(it => instep_member_info(peer, 0, it));
            CheckSize<InstepMatchInfo>(it => instep_match_info(peer, it));
            CheckSize<InstepTurnClock>(it => instep_match_turn_clock(peer, it));
            CheckSize<InstepRequest>(it => instep_request_next(peer, it, null, 0, null));
            CheckSize<InstepEntry>(it => instep_entry_next(peer, it, null, 0, null));
            CheckSize<InstepFriendInfo>(it => instep_friend_info(peer, 0, it));
            CheckSize<InstepConditions>(it => instep_network_create(0, it, null));
            CheckSize<InstepOpenOptions>(it => instep_save_open(null, 0, it, null));
            Calls.Check(instep_peer_destroy(peer));
        }

        public static void TheStructsOfSavesAndReportsHaveTheLibrarysSizes()
        {
            ulong save = OpenFixture("format-1.save", instep_save_open);
            ulong report = OpenFixture("format-1.report", instep_report_open);
            CheckSize<InstepSaveInfo>(it => instep_save_info(save, it));
            CheckSize<InstepReportInfo>(it => instep_report_info(report, it));
            CheckSize<InstepWitness>(it => instep_report_witness(report, 0, it, null, 0, null));
            CheckSize<InstepDifference>(it => instep_report_difference(report, 0, it, null, 0, null));
            Calls.Check(instep_save_destroy(save));
            Calls.Check(instep_report_destroy(report));
        }

        // An item has no struct_size. The library sees the second one's name only if the sizes agree.
        public static void ContentItemsHaveTheLibrarysLayout() => Assert.Refused(() =>
        {
            byte name = (byte)'m';
            var items = stackalloc InstepContent[2];
            items[0] = items[1] = new InstepContent { name = new InstepText { data = &name, len = 1 } };
            CreateOffline(items, 2);
        }, Status.BadArgument, "\"m\" twice");

        public static void ARefusalThrowsItsStatusAndMessage()
        {
            using var player = new Player("Player");
            Assert.Refused(() => player.Peer.SendChat("hello"), Status.WrongPhase, "in no lobby");
            Assert.Refused(() => player.Peer.TryRead("game", 0, out _), Status.WrongPhase, "no match");
            Assert.Refused(() => player.Peer.JoinLobby("房间"), Status.BadArgument, "房间");
            Assert.Refused(() => player.Peer.CreateLobby((Visibility)9), Status.BadArgument, "`visibility` is 9");
            Assert.Refused(() => new Player(new string('名', 43)).Dispose(), Status.LimitExceeded, "129 bytes");
        }

        public static void DisposingIsSafeTwiceAndAfterAShutdown()
        {
            var peer = new Peer(new PeerConfig("tests") { Platform = Platform.Offline });
            Library.ShutdownAll();
            Assert.Refused(peer.Update, Status.BadHandle, "was destroyed");
            peer.Dispose();
            peer.Dispose();
            Assert.Throws<ObjectDisposedException>(peer.Update);
        }

        // The library answers a struct_size of 0 with the size that it has itself.
        private static void CheckSize<T>(StructCall<T> call) where T : unmanaged
        {
            string message = Assert.Throws<InstepException>(() =>
            {
                T unset = default;
                Calls.Check(call(&unset));
            }).Message;
            Assert.True(message.EndsWith($"size, {sizeof(T)}", StringComparison.Ordinal), $"C# has {sizeof(T)} bytes: {message}");
        }

        private static ulong OpenFixture(string name, OpenCall open)
        {
            byte[] bytes = File.ReadAllBytes($"../tests/formats/fixtures/{name}");
            var options = new InstepOpenOptions { struct_size = (uint)sizeof(InstepOpenOptions) };
            ulong handle;
            fixed (byte* data = bytes)
            {
                Calls.Check(open(data, (uint)bytes.Length, &options, &handle));
            }
            return handle;
        }

        private static ulong CreateOffline(InstepContent* content, uint count)
        {
            byte game = (byte)'g';
            var config = new InstepConfig
            {
                struct_size = (uint)sizeof(InstepConfig),
                platform = (uint)Platform.Offline,
                game = new InstepText { data = &game, len = 1 },
                content = content,
                content_count = count,
            };
            ulong peer;
            Calls.Check(instep_peer_create(&config, &peer));
            return peer;
        }
    }
}
