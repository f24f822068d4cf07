#nullable enable
using System;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>The calls that belong to no peer.</summary>
    public static unsafe class Library
    {
        /// <summary>The ABI version of the native library that was loaded.</summary>
        public static uint AbiVersion => instep_abi_version();

        /// <summary>The 32 bytes of the plain BLAKE3 hash.</summary>
        public static byte[] Hash(ReadOnlySpan<byte> data)
        {
            var hash = new byte[32];
            fixed (byte* input = data, output = hash)
            {
                Check(instep_hash(input, (uint)data.Length, output));
            }
            return hash;
        }

        /// <summary>Ends every peer and thread. Call it before a script reload. New peers can be made afterwards.</summary>
        public static void ShutdownAll() => Check(instep_shutdown_all());
    }
}
