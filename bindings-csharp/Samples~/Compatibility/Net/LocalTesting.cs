#nullable enable

using System;
using System.IO;
using Instep;
using UnityEngine;

namespace TH1_Logic.Net
{
    /// <summary>
    /// Several players on one machine, with no Steam: for a build started with <c>-direct NAME</c>, and for the editor
    /// when INSTEP_DIRECT is defined. Any player on the direct platform keeps its identity.
    /// </summary>
    internal static class LocalTesting
    {
        public static PeerConfig Apply(PeerConfig config, string[] arguments)
        {
            if (PlayerName(arguments) is string name)
            {
                config.Platform = Platform.Direct;
                config.ListenAddress = "127.0.0.1:0";
                config.PlayerName = name;
            }
            if (config.Platform == Platform.Direct)
            {
                config.Identity ??= IdentityOf(config.PlayerName ?? "", config);
            }
            return config;
        }

        private static string? PlayerName(string[] arguments)
        {
            int at = Array.FindIndex(arguments, it => it.Equals("-direct", StringComparison.OrdinalIgnoreCase));
            if (at >= 0)
            {
                return at + 1 < arguments.Length && !arguments[at + 1].StartsWith('-') ? arguments[at + 1] : "Player";
            }
#if UNITY_EDITOR && INSTEP_DIRECT
            return "Editor";
#else
            return null;
#endif
        }

        // The editor and its builds share this folder, so each name has a key. A restart gets its player back.
        private static byte[] IdentityOf(string name, PeerConfig config)
        {
            string path = Path.Combine(Application.persistentDataPath, $"direct-{Uri.EscapeDataString(name)}.key");
            if (!File.Exists(path))
            {
                using var maker = new Peer(config);
                File.WriteAllBytes(path, maker.GetIdentity()!);
            }
            return File.ReadAllBytes(path);
        }
    }
}
