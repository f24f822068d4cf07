using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using Instep;
using Instep.Tests;

namespace Frontier.Tests
{
    /// <summary>People at their screens, on a simulated network.</summary>
    internal sealed class Table : IDisposable
    {
        private readonly MemoryNetwork network = new MemoryNetwork();
        private readonly List<Person> people = new List<Person>();

        /// <summary>Starts the program, with a new profile or with one that has been used.</summary>
        public Person Seat(string name, Profile? profile = null)
        {
            var person = new Person(this, profile ?? new Profile($"{Guid.NewGuid()}"), network);
            people.Add(person);
            Frame();
            person.Type("Your name", name);
            return person;
        }

        /// <summary>The first hosts, and the others join by its room code, typed carelessly.</summary>
        public static void Gather(Person host, params Person[] others)
        {
            host.Click("Host");
            foreach (Person other in others)
            {
                other.Type("Room code or invite", $" {host.Field("Room code").Text.ToLowerInvariant()} ");
                other.Click("Join");
                other.See("Waiting for the host");
            }
        }

        /// <summary>Ends a person's program with no goodbye.</summary>
        public void Crash(Person person)
        {
            SetCut(person, true);
            people.Remove(person);
            ulong id = person.Peer.Id;
            person.App.Dispose();
            Until(() => people.All(it =>
                !it.Peer.Lobby.GetMember(id).IsPresent || it.Peer.Info.HostState != HostState.Present));
            people.ForEach(other => SetCut(id, other.Peer.Id, false));
        }

        /// <summary>Waits in real time, on which a single player's peer and any recording run.</summary>
        public void Until(Func<bool> condition)
        {
            for (var clock = Stopwatch.StartNew(); !condition(); Frame())
            {
                string shown = string.Join("\n", people.Select(it => it.Text));
                Assert.True(clock.Elapsed.TotalSeconds < 120, $"it never came about:\n{shown}");
            }
        }

        public void Frame()
        {
            network.Advance(TimeSpan.FromMilliseconds(100));
            people.ForEach(person => person.Frame(0.1f));
        }

        public void Dispose()
        {
            people.ForEach(person => person.App.Dispose());
            network.Dispose();
        }

        private void SetCut(Person person, bool isCut) =>
            people.FindAll(it => it != person).ForEach(other => SetCut(person.Peer.Id, other.Peer.Id, isCut));

        private void SetCut(ulong one, ulong other, bool isCut)
        {
            network.SetCut(one, other, isCut);
            network.SetCut(other, one, isCut);
        }
    }
}
