using System;
using System.IO;
using System.Linq;

namespace Instep.Tests
{
    internal static class VerifyTests
    {
        public static void AnHonestMatchIsVerifiedWithNoGateBudgetOrShowing()
        {
            using var table = Table.InLobby();
            Hash256 opening = default;
            using var file = Recorded.At(table, () =>
            {
                opening = table.Host.Peer.Store.Digest;
                table.Stir(10);
                table.Move(table.Host, Player.Pass);
                table.Move(table.Guest, Player.Stir);
            });
            Player judge = table.Add();
            (judge.Loop.IsBusy, judge.Loop.Budget) = (() => true, TimeSpan.Zero);
            Hash256 chain = table.Host.Match.Info!.Value.ChainHash;
            var required = new VerifyOptions { Seed = 42, OpeningDigest = opening, ChainHash = chain };
            Verification found = judge.Loop.VerifyFile(file.Path, required);
            Assert.Equal((found.Verdict, found.Version, found.Steps, found.Seed), (Verdict.Verified, 15UL, 15L, 42UL));
            Assert.Equal((found.OpeningDigest, found.FinalDigest, found.ChainHash),
                (opening, table.Host.Peer.Store.Digest, chain));
            Assert.Equal((judge.Sum, judge.Shown.Count, judge.Faults.Count), (table.Host.Sum, 0, 0));
            Assert.Equal(judge.Loop.Verify(File.ReadAllBytes(file.Path)).Detail, found.Detail);
        }

        public static void EachOtherVerdictNamesItsCause()
        {
            using var table = Table.InLobby();
            using var file = Recorded.Stirring(table, 10);
            byte[] bytes = File.ReadAllBytes(file.Path);
            TurnLoop loop = table.Add().Loop;
            Hash256 other = Library.Hash(bytes);
            Expect(loop.Verify(bytes, new VerifyOptions { Seed = 0 }), Verdict.Diverged, "its seed is 42");
            Expect(loop.Verify(bytes, new VerifyOptions { OpeningDigest = other }), Verdict.Diverged, "opening state");
            Expect(loop.Verify(bytes, new VerifyOptions { ChainHash = other }), Verdict.Diverged, "chain hash");
            Expect(table.Add(config => config.GameVersion = "2.0").Loop.Verify(bytes), Verdict.OtherBuild, "2.0");
            Expect(loop.Verify(bytes, new VerifyOptions { MaxSteps = 4 }), Verdict.Incomplete, "4 steps");
            Expect(loop.Verify(bytes.AsSpan(0, bytes.Length * 2 / 3)), Verdict.Incomplete, "after version");
            Expect(loop.VerifyFile(file.Path + ".gone"), Verdict.Unreadable, ".gone");
            bytes[bytes.Length * 2 / 3] ^= 1;
            Expect(loop.Verify(bytes), Verdict.Unreadable, "unreadable");
            Expect(loop.VerifyFile(file.Path), Verdict.Verified, "verified");
        }

        public static void AHostThatCheatsIsCaughtThoughItsHashesAgree()
        {
            using var table = Table.InLobby();
            using var illegal = Recorded.At(table, () =>
            {
                table.Stir(2);
                var action = new GameAction(0, new byte[] { 99 });
                table.Host.Match.BeginAction(action.Seat, action.Bytes);
                table.Host.Execute(action);
                table.Host.WriteState(table.Host.Peer.Store, everything: false);
                table.Host.Match.Commit(table.Host.Turn);
            });
            Expect(table.Add().Loop.VerifyFile(illegal.Path), Verdict.Diverged,
                $"version 3: the game refuses the action with code {Player.NoSuchMove}");

            using var second = Table.InLobby();
            using var richer = Recorded.At(second, () =>
            {
                second.Stir(2);
                second.Run(TimeSpan.FromSeconds(1));
                second.Players.ForEach(player => player.Sum += 1000);
                second.Stir(1);
            });
            Expect(table.Add().Loop.VerifyFile(richer.Path), Verdict.Diverged, "version 3: the game's state is not");
        }

        public static void AnActionOutOfTurnNeedsItsWaiverAndTheVerdictSaysSo()
        {
            using var table = Table.InLobby();
            using var file = Recorded.At(table, () =>
            {
                table.Move(table.Host, Player.Pass);
                Assert.True(table.Host.Loop.TryExecute(0, new[] { Player.Resign }), "the host could not resign");
            });
            TurnLoop loop = table.Add().Loop;
            Expect(loop.VerifyFile(file.Path), Verdict.Diverged, "add Waivers.Turn to AllowedWaivers");
            loop.AllowedWaivers = Waivers.Turn;
            Expect(loop.VerifyFile(file.Path), Verdict.Verified, "");
        }

        public static void AGameThatThrowsQuitsOrDisposesIsNeverVerified()
        {
            using var table = Table.InLobby();
            using var file = Recorded.Stirring(table, 3);
            Player judge = table.Add();
            foreach (string method in "Turn IsLegal Execute WriteState".Split(' '))
            {
                // Past the load, which writes too.
                judge.Trap = name => _ = name == method && judge.Sum != 1 ? throw new FormatException(name) : 0;
                Expect(judge.Loop.VerifyFile(file.Path), Verdict.Diverged, "");
                Assert.Equal(judge.Faults.Single().InnerException!.Message, method);
                judge.Faults.Clear();
            }
            foreach (string method in "LoadState WriteState".Split(' '))
            {
                judge.ThrowOnceIn(method);
                GameException error = Assert.Throws<GameException>(() => judge.Loop.VerifyFile(file.Path));
                Assert.Equal((error.InnerException!.Message, judge.Match.Phase), ($"planted in {method}", default));
            }
            Expect(judge.Loop.VerifyFile(file.Path), Verdict.Verified, "");

            judge.Trap = name => _ = name == nameof(Player.Execute) && judge.Match.TryQuit();
            Assert.Contains(Assert.Throws<InvalidOperationException>(() => judge.Loop.VerifyFile(file.Path)).Message,
                "must not quit");
            judge.Trap = name => (name == nameof(Player.Execute) ? judge.Peer : null)?.Dispose();
            Assert.Throws<ObjectDisposedException>(() => judge.Loop.VerifyFile(file.Path));
        }

        public static void ARollInIsLegalIsLocalAsOnTheHost()
        {
            using var table = Table.InLobby();
            using var file = Recorded.Stirring(table, 3);
            Player judge = table.Add();
            judge.Trap = name => _ = name == nameof(Player.IsLegal) ? judge.Peer.Random.Next(1, 7) : 0;
            Expect(judge.Loop.VerifyFile(file.Path), Verdict.Verified, "");
        }

        public static void AHashIsReadAsPeoplePasteIt()
        {
            Hash256 hash = Library.Hash(new byte[] { 1 });
            Assert.Equal(Hash256.Parse($" {hash.ToString().ToUpperInvariant()}\r\n"), hash);
            Assert.Contains(Assert.Throws<FormatException>(() => Hash256.Parse("abc")).Message, "\"abc\"");
            Assert.Throws<FormatException>(() => Hash256.Parse(hash.ToString().Remove(9, 1).Insert(9, " ")));
        }

        private static void Expect(Verification found, Verdict verdict, string words)
        {
            Assert.True(found.Verdict == verdict, $"wanted {verdict}, and it is {found}");
            Assert.Contains(found.Detail, words);
        }
    }
}
