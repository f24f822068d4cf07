using System;
using System.Collections.Generic;

namespace Instep.Tests
{
    internal static class Program
    {
        private static readonly Action[] Tests =
        {
            MatchTests.AMatchSurvivesADesyncOverLoopback,
            MatchTests.AnAbortedActionLeavesTheStoreAsItWas,
            MatchTests.AnEntryThatFailsIsRepaired,
            AbiTests.TheLibraryHasTheVersionOfTheImports,
            AbiTests.TheHashIsPlainBlake3,
            AbiTests.SizedStructsHaveTheLibrarysSizes,
            AbiTests.TheStructsOfSavesAndReportsHaveTheLibrarysSizes,
            AbiTests.ContentItemsHaveTheLibrarysLayout,
            AbiTests.ARefusalThrowsItsStatusAndMessage,
            AbiTests.DisposingIsSafeTwiceAndAfterAShutdown,
        };

        private static int Main()
        {
            int failed = 0;
            foreach (Action test in Tests)
            {
                try
                {
                    test();
                    Console.WriteLine($"ok      {test.Method.Name}");
                }
                catch (Exception error)
                {
                    Console.WriteLine($"{error}\nFAILED  {test.Method.Name}");
                    failed++;
                }
            }
            Console.WriteLine($"{Tests.Length - failed} passed, {failed} failed");
            return failed == 0 ? 0 : 1;
        }
    }

    internal static class Assert
    {
        public static void True(bool condition, string otherwise)
        {
            if (!condition)
            {
                throw new InvalidOperationException(otherwise);
            }
        }

        public static void Equal<T>(T value, T wanted) =>
            True(EqualityComparer<T>.Default.Equals(value, wanted), $"got {value}, and wanted {wanted}");

        public static T Throws<T>(Action call) where T : Exception
        {
            try
            {
                call();
            }
            catch (T error)
            {
                return error;
            }
            throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
        }

        public static void Refused(Action call, Status status, string words)
        {
            InstepException error = Throws<InstepException>(call);
            Equal(error.Status, status);
            True(error.Message.Contains(words), $"\"{error.Message}\" lacks \"{words}\"");
        }
    }
}
