#nullable enable

namespace Instep
{
    /// <summary>The server's answer to a replay.</summary>
    public readonly struct Judgement
    {
        internal Judgement(PeerEvent raw)
        {
            Verdict = raw.Kind == EventKind.ReplayJudged ? raw.Native.verdict : (Verdict?)null;
            Reason = raw.Native.reason;
            Detail = raw.GetText();
        }

        /// <summary>The verifier's verdict, or null if there is none.</summary>
        public Verdict? Verdict { get; }

        /// <summary>Why there is none. After ServerBusy or a lost link, a later try may do.</summary>
        public Reason Reason { get; }

        /// <summary>The verifier's sentence, or why there is no verdict. Show it as plain text.</summary>
        public string Detail { get; }
    }
}
