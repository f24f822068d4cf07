using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Runtime.InteropServices;

namespace Instep.Tests
{
    /// <summary>What docs/determinism.md says of the runtimes, and what it advises instead.</summary>
    internal static class HazardTests
    {
        private static bool IsMono => Type.GetType("Mono.Runtime") != null;

        public static void ADictionaryOrASetThatHadARemovalHasAnotherOrderAfterAReload()
        {
            var played = new Dictionary<int, string> { [1] = "a", [2] = "b", [3] = "c" };
            played.Remove(1);
            var loaded = played.ToDictionary(unit => unit.Key, unit => unit.Value);
            played[4] = loaded[4] = "d";
            Assert.Equal(string.Concat(played.Values), "dbc");
            Assert.Equal(string.Concat(loaded.Values), "bcd");

            var set = new HashSet<int> { 1, 2, 3 };
            set.Remove(1);
            var loadedSet = new HashSet<int>(set.ToArray()) { 4 };
            set.Add(4);
            Assert.Equal((string.Concat(set), string.Concat(loadedSet)), ("423", "234"));

            var sorted = new SortedDictionary<int, string> { [1] = "a", [2] = "b", [3] = "c" };
            sorted.Remove(1);
            sorted[4] = "d";
            Assert.Equal(string.Concat(sorted.Values), "bcd");
        }

        public static void SortReordersTiesInMoreThanSixteenItemsAndOrderByDoesNot()
        {
            foreach (int count in new[] { 16, 17 })
            {
                var units = Enumerable.Range(0, count).Select(id => (Id: id, Speed: 5)).ToList();
                var inOrder = units.ToList();
                Assert.True(units.OrderBy(unit => unit.Speed).SequenceEqual(inOrder), "OrderBy reordered ties");
                units.Sort((a, b) => a.Speed.CompareTo(b.Speed));
                Assert.Equal(units.SequenceEqual(inOrder), count == 16);
                units.Sort((a, b) => (a.Speed, a.Id).CompareTo((b.Speed, b.Id)));
                Assert.True(units.SequenceEqual(inOrder), "the id did not break the ties");
            }
        }

        public static void EqualStructsCanDifferInTheirPadding()
        {
            byte[] zeros = new byte[8], used = Enumerable.Repeat((byte)9, 8).ToArray();
            foreach (byte[] memory in new[] { zeros, used })
            {
                ref Padded unit = ref MemoryMarshal.Cast<byte, Padded>(memory.AsSpan())[0];
                (unit.Kind, unit.Health) = (1, 2);
            }
            Padded[] copies = { MemoryMarshal.Read<Padded>(zeros), MemoryMarshal.Read<Padded>(used) };
            Assert.Equal(copies[0], copies[1]);
            Assert.Equal(
                BitConverter.ToString(MemoryMarshal.AsBytes(copies.AsSpan()).ToArray()),
                "01-00-00-00-02-00-00-00-01-09-09-09-02-00-00-00");
            Assert.Equal((SizeOf<Packed>(), SizeOf<(byte, int)>()), (5, 8));
        }

        public static void ASortedSetOfTextFollowsThePlayersLanguageUnlessItIsOrdinal()
        {
            CultureInfo own = CultureInfo.CurrentCulture;
            try
            {
                string[] names = { "farm", "chariot" };
                CultureInfo.CurrentCulture = new CultureInfo("en-US");
                Assert.Equal(new SortedSet<string>(names).Min, "chariot");
                CultureInfo.CurrentCulture = new CultureInfo("cs-CZ");
                Assert.Equal(new SortedSet<string>(names).Min, "farm");
                Assert.Equal(new SortedSet<string>(names, StringComparer.Ordinal).Min, "chariot");
            }
            finally
            {
                CultureInfo.CurrentCulture = own;
            }
        }

        public static void NumbersAndCaseFollowThePlayersLanguage()
        {
            Assert.Equal(double.Parse("1.5", new CultureInfo("de-DE")), 15);
            Assert.Equal("KNIGHT".ToLower(new CultureInfo("tr-TR")), "kn\u0131ght");
        }

        public static void MonoAndDotNetConvertFloatsDifferently()
        {
            Assert.Equal((0.1 + 0.2).ToString(CultureInfo.InvariantCulture), IsMono ? "0.3" : "0.30000000000000004");
            Assert.Equal(TimeSpan.FromSeconds(1 / 60f).Ticks, IsMono ? 170_000 : 166_666);
        }

        private static unsafe int SizeOf<T>() where T : unmanaged => sizeof(T);

        private struct Padded
        {
            public byte Kind;
            public int Health;
        }

        [StructLayout(LayoutKind.Sequential, Pack = 1)]
        private struct Packed
        {
            public byte Kind;
            public int Health;
        }
    }
}
