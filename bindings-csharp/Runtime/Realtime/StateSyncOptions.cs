#nullable enable
using static Instep.Calls;

namespace Instep
{
    /// <summary>How a state-sync match runs. The host's count. What is left 0 has the library's default.</summary>
    public sealed class StateSyncOptions
    {
        /// <summary>Ticks a second, at most 240; by default 20.</summary>
        public int Rate { get; set; }

        internal unsafe InstepStateSyncOptions ToNative() => new InstepStateSyncOptions
        {
            struct_size = (uint)sizeof(InstepStateSyncOptions),
            rate = Count(Rate, nameof(Rate)),
        };
    }
}
