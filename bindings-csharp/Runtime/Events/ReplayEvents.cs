#nullable enable

namespace Instep
{
    /// <summary>A recording whose file is closed.</summary>
    public readonly struct RecordingEnd
    {
        internal RecordingEnd(string path, PeerEvent raw)
        {
            Path = path;
            LastVersion = raw.Native.status == Status.Ok ? raw.Version : (ulong?)null;
            Error = raw.GetError();
        }

        /// <summary>The file.</summary>
        public string Path { get; }

        /// <summary>Its last entry, or null if it failed or there was no match to record.</summary>
        public ulong? LastVersion { get; }

        /// <summary>Why it failed, as on a full disk, or null. What was written before that can be played.</summary>
        public InstepException? Error { get; }
    }

    /// <summary>Playback that has nothing more to play.</summary>
    public readonly struct PlaybackEnd
    {
        internal PlaybackEnd(PeerEvent raw)
        {
            Version = raw.Version;
            Damage = raw.GetError();
        }

        /// <summary>The last entry played.</summary>
        public ulong Version { get; }

        /// <summary>How the file is damaged after that, or null if it is whole.</summary>
        public InstepException? Damage { get; }
    }
}
