using System;
using Instep.Tests;
using UnityEngine;

namespace Arena.Tests
{
    internal static class Program
    {
        /// <summary>With a server's arguments, which the scene reads too, it runs the test of that.</summary>
        private static int Main(string[] args) => Application.isBatchMode
            ? Runner.Run(Array.Empty<string>(), Scene.EachSceneServesAPlayerWithNoWindow)
            : Runner.Run(args, typeof(Program).Assembly);
    }
}
