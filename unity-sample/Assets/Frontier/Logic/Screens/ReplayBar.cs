#nullable enable

using System;
using Instep;

namespace Frontier
{
    /// <summary>The controls of a replay. The match itself is shown as any other is.</summary>
    internal static class ReplayBar
    {
        private const int MostSpeed = 16, Jumps = 10;

        public static void Show(Page page, App app, Playback playback, PlaybackInfo now)
        {
            ulong length = now.LastVersion - now.FirstVersion, done = now.Version - now.FirstVersion;
            ulong jump = Math.Max(length / Jumps, 1);
            int speed = now.SpeedPercent / 100;
            page.Text($"Replay: {done} of {length}{(now.IsSeeking ? ", seeking..." : "")}");
            page.Row(
                now.IsPaused ? app.Button("Play", playback.Resume) : app.Button("Pause", playback.Pause),
                app.Button("Step", playback.Step, !now.IsAtEnd),
                app.Button($"Speed: {speed}", () => playback.SetSpeed(100 * (speed < MostSpeed ? 2 * speed : 1))));
            page.Row(
                Seek("Beginning", now.FirstVersion),
                Seek("Back", now.Version - Math.Min(jump, done)),
                Seek("Forward", now.Version + jump),
                Seek("End", now.LastVersion));
            page.Row(app.Button("Leave", playback.Stop));

            Widget Seek(string text, ulong version) => app.Button(text, () => playback.Seek(version));
        }
    }
}
