#nullable enable

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Instep;

namespace Frontier
{
    /// <summary>Says whether a replay is of an honest match. It needs no screen and no network.</summary>
    public static class Referee
    {
        /// <summary>Plays a replay by the rules, and gives the verdict with its sentence.</summary>
        /// <param name="path">The replay.</param>
        /// <param name="options">
        /// With no opening digest, it is given that of the world that the replay's seed and settings make.
        /// </param>
        public static (Verdict Verdict, string Detail) Judge(string path, VerifyOptions options)
        {
            bool mustOpenAnew = options.OpeningDigest == null;
            if (mustOpenAnew)
            {
                (ulong? seed, Hash256 opening) = FairOpening(path);
                (options.Seed, options.OpeningDigest) = (options.Seed ?? seed, opening);
            }
            using var peer = new Peer(Session.Configure(Platform.Offline));
            var game = new Game(peer.Random);
            var loop = new TurnLoop(peer, game) { AllowedWaivers = Session.AnyTime };
            Verification found = loop.VerifyFile(path, options);
            return found switch
            {
                // Instep lets a host end a match at any time, and Frontier does not.
                { Verdict: Verdict.Verified } when !game.World.IsOver =>
                    (Verdict.Diverged, $"diverged at version {found.Version}: it is ended before it is decided"),

                // To have recorded only from a save on is no cheating.
                { Verdict: Verdict.Diverged, Steps: 0, Version: > 0 } when mustOpenAnew =>
                    (Verdict.Incomplete, $"incomplete: it starts from a save, at version {found.Version}"),
                _ => (found.Verdict, found.Detail),
            };
        }

        /// <summary>Makes the world again. Only the choice of peoples is taken from the opening state.</summary>
        private static (ulong? Seed, Hash256 Opening) FairOpening(string path)
        {
            using var peer = new Peer(Session.Configure(Platform.Offline));
            try
            {
                using Replay replay = Replay.OpenFile(path);
                peer.Playback.Start(replay);
                IEnumerable<People> chosen = WorldRecords.Read(peer.Store.Read).Realms.Select(realm => realm.People);
                peer.Playback.Stop();

                var game = new Game(peer.Random);
                var loop = new TurnLoop(peer, game);
                _ = peer.Lobby.CreateAsync();
                peer.Update();
                game.World = Settings.Parse(replay.GetSettings()).MakeWorld(replay.Seed, chosen.Distinct().ToList());
                loop.Start(replay.Seed, new Seat(0, peer.Id));
                return (replay.Seed, peer.Store.Digest);
            }
            catch (Exception error) when (error is InstepException or InvalidDataException or KeyNotFoundException)
            {
                // No state has this digest, so the verdict will name what is wrong with the file.
                return default;
            }
        }
    }
}
