using System;
using System.Globalization;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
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
  --server ADDRESS --fingerprint TEXT
                  Have that `instep serve` verify it, by the options that its own verifier has
Exit codes: 0 verified, 10 diverged, 11 another build, 12 incomplete, 13 unreadable. Any other is no verdict.";

        private static int Main(string[] args)
        {
            try
            {
                PeerConfig remote = Session.Configure(Platform.Server);
                (string path, VerifyOptions options) = Parse(args, remote);
                (Verdict? verdict, string detail) = remote.ServerAddress == null
                    ? Referee.Judge(path, options)
                    : Submit(path, remote);
                Console.WriteLine(PlayerText.OneLine(detail));
                return (int?)verdict ?? Failed;
            }
            catch (FormatException error)
            {
                Console.Error.WriteLine($"{PlayerText.OneLine(error.Message)}\n{Usage}");
                return Misused;
            }
            catch (Exception error)
            {
                Console.Error.WriteLine(
                    error is PluginException or InstepException or IOException ? error.Message : error.ToString());
                return Failed;
            }
        }

        private static (Verdict?, string) Submit(string path, PeerConfig remote)
        {
            using var peer = new Peer(remote);
            Task<Judgement> answer = peer.Server.SubmitReplayAsync(File.ReadAllBytes(path));
            while (!answer.IsCompleted)
            {
                Thread.Sleep(10);
                peer.Update();
            }
            return (answer.Result.Verdict, answer.Result.Detail);
        }

        private static (string, VerifyOptions) Parse(string[] args, PeerConfig remote)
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
                    case "--opening": options.OpeningDigest = Hash256.Parse(Value()); break;
                    case "--chain": options.ChainHash = Hash256.Parse(Value()); break;
                    case "--server": remote.ServerAddress = Value(); break;
                    case "--fingerprint": remote.ServerFingerprint = Value(); break;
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
