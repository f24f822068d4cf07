#nullable enable
using System;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>
    /// A recorded match, as far as its file is whole. Like a save, it belongs to no peer and never changes. Several
    /// peers may play it at once, and it may be disposed while they do.
    /// </summary>
    public sealed unsafe class Replay : IDisposable
    {
        private readonly InstepReplayInfo info;

        private Replay(ulong handle)
        {
            Handle = new Handle(nameof(Replay), handle, instep_replay_destroy);
            var native = new InstepReplayInfo { struct_size = (uint)sizeof(InstepReplayInfo) };
            Check(instep_replay_info(handle, &native));
            info = native;
            ChainHash = new Hash256(native.chain_hash);
            Game = ReadText((to, capacity, length) => instep_replay_game(handle, (byte*)to, capacity, length))!;
            GameVersion =
                ReadText((to, capacity, length) => instep_replay_game_version(handle, (byte*)to, capacity, length))!;
            string? damage =
                ReadText((to, capacity, length) => instep_replay_damage(handle, (byte*)to, capacity, length));
            Damage = damage == null ? null : new InstepException(native.damage, damage);
        }

        /// <summary>The name of the game that made it.</summary>
        public string Game { get; }

        /// <summary>The version of the game that made it.</summary>
        public string GameVersion { get; }

        /// <summary>The seed of the shared randomness.</summary>
        public ulong Seed => info.seed;

        /// <summary>The entry that it starts from.</summary>
        public ulong FirstVersion => info.first_version;

        /// <summary>The last entry that can be played.</summary>
        public ulong LastVersion => info.last_version;

        /// <summary>How many actions or frames it holds.</summary>
        public long ActionCount => (long)info.action_count;

        /// <summary>How long its entries took when they were recorded.</summary>
        public TimeSpan Duration => TimeSpan.FromTicks(
            (long)Math.Min(info.duration_ms, long.MaxValue / TimeSpan.TicksPerMillisecond)
            * TimeSpan.TicksPerMillisecond);

        /// <summary>The member who began the recording.</summary>
        public ulong RecordedBy => info.recorded_by;

        /// <summary>Whether its last entry is the match's end.</summary>
        public bool IsFinished => info.is_finished != 0;

        /// <summary>
        /// Whether it lacks the match's start, or entries between two keyframes. It plays all the same, and cannot be
        /// verified.
        /// </summary>
        public bool HasGaps => info.has_gaps != 0;

        /// <summary>The hash of the entries up to <see cref="LastVersion"/>.</summary>
        public Hash256 ChainHash { get; }

        /// <summary>
        /// Why it cannot be read past <see cref="LastVersion"/>, or null if the file is whole. One that is still being
        /// recorded, or whose game crashed, is <see cref="Status.FileTruncated"/>.
        /// </summary>
        public InstepException? Damage { get; }

        internal Handle Handle { get; }

        /// <summary>Opens a replay from its bytes, which it copies, and checks all of them.</summary>
        /// <exception cref="InstepException">None of it can be played; the status and the message say why.</exception>
        public static Replay Open(ReadOnlySpan<byte> bytes, OpenOptions? options = null) => new Replay(OpenOptions.Open(
            bytes, options, (data, length, native, replay) => instep_replay_open(data, length, native, replay)));

        /// <summary>Opens a replay from a file, checks all of it, and keeps it open instead of in memory.</summary>
        /// <exception cref="InstepException">
        /// It is missing, or nothing of it can be played; the status and the message say why.
        /// </exception>
        public static Replay OpenFile(string path, OpenOptions? options = null) =>
            new Replay(OpenOptions.Open(Utf8(path), options, instep_replay_open_file));

        /// <summary>Reads who held each seat when the recording began.</summary>
        public Seat[] GetSeats() =>
            ReadArray<Seat>((to, capacity, length) =>
                instep_replay_seats(Handle.Value, (InstepSeat*)to, capacity, length))!;

        /// <summary>Reads what a member was called, or gives null if the replay has no name for it.</summary>
        public string? GetMemberName(ulong member) =>
            ReadText((to, capacity, length) =>
                instep_replay_member_name(Handle.Value, member, (byte*)to, capacity, length));

        /// <summary>Reads the settings that the lobby had.</summary>
        public byte[] GetSettings() =>
            ReadArray<byte>((to, capacity, length) => instep_replay_settings(Handle.Value, to, capacity, length))!;

        /// <summary>Frees it.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
