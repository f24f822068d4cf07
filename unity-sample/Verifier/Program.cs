using System;
using System.Globalization;
using Instep;

namespace Frontier.Verifier
{
    /// <summary>Verifies a replay of Frontier. It prints one line, and its exit code is the verdict.</summary>
    internal static class Program
    {
        private const int Failed = 1, Misused = 2;

        private const string Usage = @"Usage: Frontier.Verifier [OPTIONS] REPLAY
  --max-steps N   Go through at most N entries; by default a million
  --seed N        Require this seed
  --opening HASH  Require this opening digest; by default, that of the world that the seed and settings make
  --chain HASH    Require this chain hash at the end
Exit codes: 0 verified, 10 diverged, 11 another build, 12 incomplete, 13 unreadable. Any other is no verdict.";

        private static int Main(string[] args)
        {
            try
            {
                (string path, VerifyOptions options) = Parse(args);
                (Verdict verdict, string detail) = Referee.Judge(path, options);
                Console.WriteLine(PlayerText.OneLine(detail));
                return (int)verdict;
            }
            catch (FormatException error)
            {
                Console.Error.WriteLine($"{PlayerText.OneLine(error.Message)}\n{Usage}");
                return Misused;
            }
            catch (Exception error)
            {
                Console.Error.WriteLine(error is PluginException ? error.Message : error.ToString());
                return Failed;
            }
        }

        private static (string, VerifyOptions) Parse(string[] args)
        {
            string? path = null;
            var options = new VerifyOptions();
            for (int index = 0; index < args.Length; index++)
            {
                string word = args[index];
                string Value() =>
                    ++index < args.Length ? args[index] : throw new FormatException($"{word} needs a value.");
                switch (word)
                {
                    case "--max-steps": options.MaxSteps = (int)Number(word, Value(), 1, int.MaxValue); break;
                    case "--seed": options.Seed = Number(word, Value(), 0, ulong.MaxValue); break;
                    case "--opening": options.OpeningDigest = Digest.Parse(Value()); break;
                    case "--chain": options.ChainHash = Digest.Parse(Value()); break;
                    case var _ when word.StartsWith('-'): throw new FormatException($"There is no option {word}.");
                    default:
                        path = path == null ? word : throw new FormatException($"{word} is a second replay. Give one.");
                        break;
                }
            }
            return (path ?? throw new FormatException("Give the path of a replay."), options);
        }

        private static ulong Number(string option, string text, ulong least, ulong most) =>
            ulong.TryParse(text, NumberStyles.Integer, CultureInfo.InvariantCulture, out ulong number)
            && number >= least && number <= most
                ? number
                : throw new FormatException($"{option} takes a number from {least} to {most}, and not \"{text}\".");
    }
}
