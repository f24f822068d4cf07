#nullable enable

using System;
using System.IO;
using System.Linq;
using Instep;

namespace Frontier
{
    /// <summary>What a player keeps between runs, in a folder. Two copies of the game need two folders.</summary>
    public sealed class Profile
    {
        /// <summary>Opens the folder, and makes it if need be.</summary>
        public Profile(string folder) => Folder = Directory.CreateDirectory(folder).FullName;

        /// <summary>Where it is.</summary>
        public string Folder { get; }

        /// <summary>What the player is called, off Steam.</summary>
        public string Name
        {
            get => ReadText("name.txt") ?? "Player";
            set => File.WriteAllText(PathOf("name.txt"), value);
        }

        /// <summary>The secret key that makes a restarted game the same member again, with the same seat.</summary>
        public byte[]? Identity => File.Exists(PathOf("identity")) ? File.ReadAllBytes(PathOf("identity")) : null;

        /// <summary>The invite of the match that was left unfinished on a platform, if one was.</summary>
        public string? GetInvite(Platform platform) => ReadText(InviteFile(platform));

        /// <summary>The paths of the saves, newest first.</summary>
        public string[] GetSaves() => NewestFirst("*.save");

        /// <summary>The paths of the replays, newest first.</summary>
        public string[] GetReplays() => NewestFirst("*.replay");

        internal void KeepIdentity(byte[] identity)
        {
            if (Identity == null)
            {
                File.WriteAllBytes(PathOf("identity"), identity);
            }
        }

        internal void KeepInvite(Platform platform, string invite) =>
            File.WriteAllText(PathOf(InviteFile(platform)), invite);

        internal string NewSavePath(int round) =>
            PathOf(FormattableString.Invariant($"{DateTime.Now:yyyy-MM-dd HH.mm.ss}, round {round}.save"));

        /// <summary>A match keeps its seed through saves and rejoins, and so keeps one replay.</summary>
        internal string ReplayPath(ulong seed) => PathOf(FormattableString.Invariant($"{seed}.replay"));

        private static string InviteFile(Platform platform) =>
            platform == Platform.SteamGuest ? "invite-steam.txt" : "invite.txt";

        private string[] NewestFirst(string pattern) =>
            Directory.GetFiles(Folder, pattern).OrderByDescending(File.GetLastWriteTimeUtc).ToArray();

        private string PathOf(string file) => Path.Combine(Folder, file);

        private string? ReadText(string file) =>
            File.Exists(PathOf(file)) && File.ReadAllText(PathOf(file)).Trim() is { Length: > 0 } text ? text : null;
    }
}
