using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEngine;

namespace UnityStubs
{
    /// <summary>Plays Unity's part for a test: sends the messages and events, in the documented order.</summary>
    public static class Engine
    {
        private const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        internal static readonly List<GameObject> Objects = new List<GameObject>();
        internal static readonly List<UnityEngine.Object> Doomed = new List<UnityEngine.Object>();

        /// <summary>The console. An exception that leaves a message lands here, as it does in Unity.</summary>
        public static List<(LogType Type, string Text)> Log { get; } = new List<(LogType, string)>();

        /// <summary>What the next file dialog returns. Empty is Cancel.</summary>
        public static string ChosenFile { get; set; } = "";

        public static IEnumerable<GameObject> GameObjects => Objects;

        public static IEnumerable<T> Find<T>() => Objects.SelectMany(it => it.Components).OfType<T>().ToList();

        /// <summary>The editor has loaded these scripts, at its start or after a reload.</summary>
        public static void LoadEditor(params Assembly[] scripts)
        {
            foreach (var (method, _) in Marked<InitializeOnLoadMethodAttribute>(scripts))
            {
                Guard(() => method.Invoke(null, null));
            }
        }

        public static void ChooseMenuItem(string path, params Assembly[] scripts)
        {
            var (method, _) = Marked<MenuItem>(scripts).Single(it => it.Mark.menuItem == path);
            Guard(() => method.Invoke(null, null));
        }

        /// <summary>Starts a player, or play mode. Statics are kept, as with domain reload turned off.</summary>
        public static void Play(params Assembly[] scripts)
        {
            EditorApplication.Raise(PlayModeStateChange.ExitingEditMode);
            Application.isPlaying = true;
            var marked = Marked<RuntimeInitializeOnLoadMethodAttribute>(scripts);
            foreach (var (method, _) in marked.OrderByDescending(it => it.Mark.loadType))
            {
                Guard(() => method.Invoke(null, null));
            }
            EditorApplication.Raise(PlayModeStateChange.EnteredPlayMode);
        }

        public static void Frame()
        {
            Time.frameCount++;
            Devices.BeginFrame();
            foreach (var script in Active().Where(it => !it.HasStarted))
            {
                script.HasStarted = true;
                Send(script, "Start");
            }
            if (Time.timeScale > 0)
            {
                SendToActive("FixedUpdate");
            }
            SendToActive("Update");
            SendToActive("LateUpdate");
            DestroyNow(Doomed);
            Gui.Run(Active().Where(it => !Application.isBatchMode && Message(it, "OnGUI") != null).ToList());
        }

        /// <summary>Replaces the scene with an empty one.</summary>
        public static void UnloadScene() => DestroyNow(Objects.Where(it => !it.OutlivesScenes));

        /// <summary>Closes the player, unless a handler of wantsToQuit refuses.</summary>
        public static void Quit() => End(mayRefuse: true);

        public static void ExitPlayMode()
        {
            EditorApplication.Raise(PlayModeStateChange.ExitingPlayMode);
            End(mayRefuse: false);
            EditorApplication.Raise(PlayModeStateChange.EnteredEditMode);
        }

        public static void QuitEditor() => Guard(EditorApplication.RaiseQuitting);

        /// <summary>All that scripts hear before their domain is unloaded. No OnDestroy is sent.</summary>
        public static void BeginReload()
        {
            Guard(AssemblyReloadEvents.RaiseBefore);
            SendToActive("OnDisable");
        }

        internal static void Send(MonoBehaviour script, string message) =>
            Guard(() => Message(script, message)?.Invoke(script, null));

        internal static void Guard(Action call)
        {
            try
            {
                call();
            }
            catch (Exception error)
            {
                Debug.LogException(error is TargetInvocationException ? error.InnerException : error);
            }
        }

        internal static void DestroyNow(IEnumerable<UnityEngine.Object> targets)
        {
            foreach (var target in targets.ToList().Where(it => it != null))
            {
                target.TearDown();
                target.IsDestroyed = true;
            }
            Doomed.RemoveAll(it => it == null);
        }

        private static void End(bool mayRefuse)
        {
            foreach (var script in Find<MonoBehaviour>())
            {
                Send(script, "OnApplicationQuit");
            }
            if (Application.AskToQuit() || !mayRefuse)
            {
                Guard(Application.RaiseQuitting);
                DestroyNow(Objects);
                Application.isPlaying = false;
            }
        }

        private static void SendToActive(string message)
        {
            foreach (var script in Active())
            {
                Send(script, message);
            }
        }

        private static IEnumerable<MonoBehaviour> Active() => Find<MonoBehaviour>()
            .OrderBy(it => it.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0)
            .Where(it => it != null && it.enabled);

        private static MethodInfo Message(MonoBehaviour script, string name)
        {
            MethodInfo found = null;
            for (Type type = script.GetType(); type != null && found == null; type = type.BaseType)
            {
                found = type.GetMethod(name, Declared | BindingFlags.Instance);
            }
            return found;
        }

        private static IEnumerable<(MethodInfo Method, T Mark)> Marked<T>(Assembly[] scripts) where T : Attribute =>
            from type in scripts.SelectMany(it => it.GetTypes())
            from method in type.GetMethods(Declared | BindingFlags.Static)
            from mark in method.GetCustomAttributes<T>()
            select (method, mark);
    }
}
