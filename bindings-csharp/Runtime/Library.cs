#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>The calls that belong to no peer. Any thread may make them.</summary>
    public static unsafe class Library
    {
        private static readonly List<Peer> Peers = new List<Peer>();
        private static volatile bool isLoaded;
        private static volatile int life;

        /// <summary>The ABI version of the native plugin.</summary>
        /// <exception cref="PluginException">The plugin is missing, or does not fit these scripts.</exception>
        public static uint AbiVersion
        {
            get
            {
                Load();
                return instep_abi_version();
            }
        }

        /// <summary>Changes with each shutdown, which ends every handle.</summary>
        internal static int Life => life;

        private static string PluginName =>
            RuntimeInformation.IsOSPlatform(OSPlatform.Windows) ? "instep.dll"
            : RuntimeInformation.IsOSPlatform(OSPlatform.OSX) ? "libinstep.dylib"
            : "libinstep.so";

        /// <summary>The plain BLAKE3 hash.</summary>
        public static Hash256 Hash(ReadOnlySpan<byte> data)
        {
            Load();
            byte* hash = stackalloc byte[Hash256.Size];
            fixed (byte* input = data)
            {
                Check(instep_hash(input, (uint)data.Length, hash));
            }
            return new Hash256(hash);
        }

        /// <summary>
        /// Disposes every peer, file, stream and network, which ends every thread and frees every port. Call
        /// it on the game's thread, before a script reload. New ones can be made afterwards.
        /// </summary>
        public static void ShutdownAll()
        {
            if (!isLoaded)
            {
                return;
            }
            Peer[] peers;
            lock (Peers)
            {
                peers = Peers.ToArray();
            }
            Array.ForEach(peers, peer => peer.Dispose());
            Check(instep_shutdown_all());
            life++;
        }

        /// <summary>Comes before the first call of the plugin, on every path.</summary>
        internal static void Load()
        {
            if (isLoaded)
            {
                return;
            }
            uint version;
            try
            {
                version = instep_abi_version();
            }
            catch (Exception error) when (error is DllNotFoundException || error is BadImageFormatException)
            {
                throw Unusable("is missing, damaged, or for another system or CPU", error);
            }
            catch (EntryPointNotFoundException error)
            {
                throw Unusable("is some other library of that name", error);
            }
            if (version < INSTEP_ABI_VERSION)
            {
                throw Unusable($"has ABI version {version}, and these scripts need {INSTEP_ABI_VERSION} or later",
                    null);
            }
            isLoaded = true;
        }

        internal static void Track(Peer peer)
        {
            lock (Peers)
            {
                Peers.Add(peer);
            }
        }

        internal static void Forget(Peer peer)
        {
            lock (Peers)
            {
                Peers.Remove(peer);
            }
        }

        private static PluginException Unusable(string fault, Exception? cause) => new PluginException(
            $"Instep's plugin, {PluginName} for {RuntimeInformation.ProcessArchitecture}, {fault}. Use the one from " +
            "the same Instep archive as these scripts. In Unity, keep it in Plugins with its .meta file and restart " +
            "the editor, which never unloads a plugin. Elsewhere, put it beside the program.",
            cause);
    }
}
