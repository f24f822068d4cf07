#nullable enable

namespace Instep
{
    /// <summary>How a request of ours ended. Each has exactly one outcome.</summary>
    public readonly struct Outcome
    {
        private readonly InstepEvent native;

        internal Outcome(in InstepEvent native) => this.native = native;

        /// <summary>The request's id.</summary>
        public ulong Request => native.request;

        /// <summary>Whether it took effect.</summary>
        public bool IsApplied => native.kind == EventKind.RequestApplied;

        /// <summary>An action that took effect is at or before this version.</summary>
        public ulong Version => native.version;

        /// <summary>Why it did not take effect.</summary>
        public Rejection Rejection => native.rejection;

        /// <summary>With <see cref="Rejection.ByGame"/>, the reason that the host's game gave.</summary>
        public uint GameCode => native.game_code;

        /// <summary>For a log.</summary>
        public override string ToString() => (IsApplied, Rejection, GameCode) switch
        {
            (true, _, _) => $"applied by version {Version}",
            (_, Rejection.ByGame, MatchLoop.CheckThrew) => "rejected, because the host's check threw",
            (_, Rejection.ByGame, TurnLoop.WaiverRefused) => "rejected, because the host does not allow its waivers",
            (_, Rejection.ByGame, _) => $"rejected by the game, with the code {GameCode}",
            _ => $"rejected: {Rejection}",
        };
    }
}
