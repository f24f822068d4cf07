using System;
using System.IO;

namespace Instep.Tests
{
    /// <summary>A replay's file, which goes when this is disposed.</summary>
    internal sealed class Recorded : IDisposable
    {
        public string Path { get; } = System.IO.Path.Combine(System.IO.Path.GetTempPath(), $"录像 {Guid.NewGuid()}");

        /// <summary>Has the guest record the story that the table plays, to the match's end.</summary>
        public static Recorded At(Table table, Action story)
        {
            var file = new Recorded();
            table.Guest.Peer.Recording.Start(file.Path, keyframeEntries: 8);
            table.Start();
            story();
            table.End();
            table.Guest.Peer.Recording.Stop();
            return file;
        }

        /// <summary>So many stirs, a second apart, and then a resignation and the end.</summary>
        public static Recorded Stirring(Table table, int stirs) => At(table, () => table.Stir(stirs));

        public Replay Open() => Replay.OpenFile(Path);

        public void Dispose() => File.Delete(Path);
    }
}
