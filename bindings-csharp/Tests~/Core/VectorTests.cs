using System;
using System.Globalization;
using System.IO;
using System.Linq;

namespace Instep.Tests
{
    /// <summary>C# gives the results in tests/vectors/vectors.txt, whose first lines say how to read it.</summary>
    internal static class VectorTests
    {
        public static void EveryVectorHolds()
        {
            using var file = new StreamReader(typeof(VectorTests).Assembly.GetManifestResourceStream("vectors.txt"));
            Check(file.ReadToEnd());
        }

        public static void TheVectorReaderTakesEitherLineEndAndPassesNothingByDefault()
        {
            static string Fault(string file) => Assert.Throws<InvalidOperationException>(() => Check(file)).Message;

            Check("# A sum.\r\n\r\nfixed_add 1 2 = 3\r\n");
            Assert.Contains(Fault("fixed_add 1 2 = 4"), "got fixed_add 1 2 = 3");
            Assert.Equal(Fault("cube 2 = 8"), "cube is no known operation");
            Assert.Equal(Fault("# Nothing.\n"), "there are no vectors");
        }

        private static void Check(string file)
        {
            string[] vectors = file.Split('\r', '\n').Where(line => line.Length > 0 && line[0] != '#').ToArray();
            Assert.True(vectors.Length > 0, "there are no vectors");
            foreach (string line in vectors)
            {
                string question = line.Split(" = ")[0];
                string[] parts = question.Split(' ', 2);
                Assert.Equal($"{question} = {Answer(parts[0], parts[1])}", line);
            }
        }

        private static string Answer(string operation, string rest)
        {
            long[] Integers() => rest.Split(' ').Select(it => long.Parse(it, CultureInfo.InvariantCulture)).ToArray();

            return operation switch
            {
                "fixed_parse" => Parse(rest.Trim('"')),
                "fixed_format" => Fixed.FromRaw(Integers()[0]).ToString(),
                "hash" => Library.Hash(Pattern(Integers()[0])).ToString(),
                "state_hash" => StateHash(Integers()[0]).ToString(),
                "sweep" => Words(Sweep(rest)),
                _ => Words(Operations.Compute(operation, Integers())),
            };
        }

        private static string Words(params long[] numbers) =>
            string.Join(' ', numbers.Select(number => number.ToString(CultureInfo.InvariantCulture)));

        private static string Parse(string text)
        {
            try
            {
                return Words(Fixed.Parse(text).Raw);
            }
            catch (FormatException error)
            {
                return error.Message;
            }
        }

        private static long Sweep(string operation)
        {
            using var random = new RandomStream(0);
            long sum = 0;
            long[] arguments = new long[8];
            for (int call = 0; call < 1000; call++)
            {
                for (int at = 0; at < arguments.Length; at++)
                {
                    arguments[at] = (long)random.NextUInt64() >> (int)(random.NextUInt64() % 64);
                }
                sum = Operations.Compute(operation, arguments).Aggregate(sum, (it, result) => it * 1000003 + result);
            }
            return sum;
        }

        private static byte[] Pattern(long length) =>
            Enumerable.Range(0, (int)length).Select(index => (byte)(index % 251)).ToArray();

        private static Hash256 StateHash(long records)
        {
            using var peer = new Peer(new PeerConfig("Vectors") { Platform = Platform.Offline });
            _ = peer.Lobby.CreateAsync();
            peer.Update();
            peer.Match.Begin(0, new[] { new Seat(0, Seat.AI) });
            for (long id = 0; id < records; id++)
            {
                peer.Store.Write("tiles", (ulong)id, Pattern(id));
            }
            peer.Match.Commit(new Turn(0, 0), CheckpointChoice.Yes);
            return peer.Match.Info!.Value.StateHash;
        }
    }
}
