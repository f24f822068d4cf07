using System;
using System.IO;
using System.Linq;

namespace UnityEngine
{
    public class Application
    {
        public static event Action quitting;
        public static event Func<bool> wantsToQuit;

        public static bool runInBackground { get; set; }
        public static bool isPlaying { get; internal set; }
        public static bool isEditor => false;
        public static bool isBatchMode => Environment.GetCommandLineArgs().Contains("-batchmode");
        public static string version => "1.0";
        public static int targetFrameRate { get; set; } = -1;

        /// <summary>The working folder, which a test chooses.</summary>
        public static string persistentDataPath => Directory.GetCurrentDirectory();

        internal static bool AskToQuit() =>
            wantsToQuit?.GetInvocationList().All(it => ((Func<bool>)it)()) ?? true;

        internal static void RaiseQuitting() => quitting?.Invoke();
    }
}
