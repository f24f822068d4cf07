#nullable enable
using System;

namespace Instep
{
    /// <summary>What a <see cref="SyncTest"/> found.</summary>
    public sealed class SyncTestResult : IDisposable
    {
        internal SyncTestResult(long steps, Report? report)
        {
            Steps = steps;
            Report = report;
        }

        /// <summary>Whether nothing differed.</summary>
        public bool IsPassed => Report == null;

        /// <summary>How many entries gave the same state in both runs. A test of a save has none.</summary>
        public long Steps { get; }

        /// <summary>The first step that differed, with its records, or null if the test passed.</summary>
        public Report? Report { get; }

        /// <summary>Why only the first part of the replay was tested, or null if it is whole.</summary>
        public InstepException? Damage { get; internal set; }

        /// <summary>Frees the report.</summary>
        public void Dispose() => Report?.Dispose();
    }
}
