#nullable enable
using System;
using System.Threading.Tasks;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>
    /// The match of a peer's lobby. A peer holds it from its first load until the next match or lobby. At other times
    /// it has no seats, and most calls that would change it are refused.
    /// </summary>
    public sealed unsafe partial class Match
    {
        /// <summary>The most seats in a match.</summary>
        public static readonly int MaxSeats = (int)INSTEP_MAX_SEATS;

        /// <summary>Three minutes, for a game that wants a turn limit.</summary>
        public static readonly TimeSpan UsualTurnLimit = TimeSpan.FromMilliseconds(INSTEP_USUAL_TURN_LIMIT_MS);

        private readonly Peer peer;

        internal Match(Peer peer) => this.peer = peer;

        /// <summary>Where we stand with a match.</summary>
        public MatchPhase Phase => peer.Info.MatchPhase;

        /// <summary>The match that we hold, or null if we hold none.</summary>
        public MatchInfo? Info
        {
            get
            {
                var info = new InstepMatchInfo { struct_size = (uint)sizeof(InstepMatchInfo) };
                return CheckUnless(Status.WrongPhase, instep_match_info(Handle, &info))
                    ? new MatchInfo(info) : (MatchInfo?)null;
            }
        }

        /// <summary>The present turn's clock, or null if there is no turn limit.</summary>
        public TurnClock? TurnClock
        {
            get
            {
                var clock = new InstepTurnClock { struct_size = (uint)sizeof(InstepTurnClock) };
                return Check(instep_match_turn_clock(Handle, &clock)) ? new TurnClock(clock) : (TurnClock?)null;
            }
        }

        /// <summary>Whether the present turn's time is up. It is for the host's game to end the turn.</summary>
        public bool IsTurnExpired => TurnClock is TurnClock clock && clock.Left == TimeSpan.Zero;

        private ulong Handle => peer.Handle;

        /// <summary>Reads the seats, in the order of their numbers.</summary>
        public Seat[] GetSeats() =>
            ReadArray<Seat>((to, capacity, length) =>
                OrEmpty(instep_match_seats(Handle, (InstepSeat*)to, capacity, length))) ?? Array.Empty<Seat>();

        /// <summary>Reads the seats that may act after the last applied entry.</summary>
        public uint[] GetActiveSeats() =>
            ReadArray<uint>((to, capacity, length) =>
                OrEmpty(instep_match_active_seats(Handle, (uint*)to, capacity, length))) ?? Array.Empty<uint>();

        /// <summary>Reads one seat, or gives null if the match has none of that number.</summary>
        public Seat? GetSeat(uint number)
        {
            InstepSeat* seats = stackalloc InstepSeat[MaxSeats];
            uint count = 0;
            Check(OrEmpty(instep_match_seats(Handle, seats, (uint)MaxSeats, &count)));
            for (int index = 0; index < count; index++)
            {
                if (seats[index].seat == number)
                {
                    return new Seat(seats[index]);
                }
            }
            return null;
        }

        /// <summary>Whether the host's game plays this seat: it is nobody's, or its holder is out.</summary>
        public bool IsAI(uint seat) => GetSeat(seat) is Seat found && found.IsAI;

        /// <summary>Whether this seat may act after the last applied entry.</summary>
        public bool IsActive(uint seat)
        {
            uint* seats = stackalloc uint[MaxSeats];
            uint count = 0;
            Check(OrEmpty(instep_match_active_seats(Handle, seats, (uint)MaxSeats, &count)));
            return new ReadOnlySpan<uint>(seats, (int)count).IndexOf(seat) >= 0;
        }

        /// <summary>
        /// Whether play goes on, outside a replay, this seat is ours and active, and its last request without waivers
        /// has its outcome. It does not look at the animation gate.
        /// </summary>
        public bool CanAct(uint seat)
        {
            uint canAct;
            Check(instep_match_can_act(Handle, seat, &canAct));
            return canAct != 0;
        }

        /// <summary>
        /// Asks the host, which may be us, to execute an action. It takes effect when it comes back to be executed,
        /// and <see cref="PeerEvents.RequestApplied"/> or <see cref="PeerEvents.RequestRejected"/> follows. Returns
        /// false, having asked nothing, if no match is running or 64 requests have no outcome yet.
        /// </summary>
        public bool TryPropose(uint seat, ReadOnlySpan<byte> action, Waivers waivers = Waivers.None) =>
            TryPropose(seat, action, waivers, out _);

        /// <summary>
        /// As the other overload, and gives the <see cref="Outcome.Request"/> that its outcome will have.
        /// </summary>
        public bool TryPropose(uint seat, ReadOnlySpan<byte> action, Waivers waivers, out ulong request) =>
            Tried(Propose(seat, action, waivers, out request));

        /// <summary>
        /// Asks the host to execute an action, and gives its outcome. Unlike TryPropose it allocates.
        /// </summary>
        /// <exception cref="InstepException">No match is running, or 64 requests have no outcome yet.</exception>
        public Task<Outcome> ProposeAsync(uint seat, ReadOnlySpan<byte> action, Waivers waivers = Waivers.None)
        {
            Check(Propose(seat, action, waivers, out ulong request));
            return peer.OutcomeOf(request);
        }

        /// <summary>
        /// Member: leaves the match, and stays in the lobby for the next. Returns false if we are in no match, or are
        /// the host, as we may be at any moment; a host ends the match or leaves the lobby.
        /// </summary>
        public bool TryQuit() => CheckUnless(Status.WrongPhase, instep_match_quit(Handle));

        /// <summary>
        /// Host: gives a seat to a member, such as a late joiner, or with <see cref="Seat.AI"/> to the AI.
        /// </summary>
        public void AssignSeat(uint seat, ulong holder) => Check(instep_match_assign_seat(Handle, seat, holder));

        /// <summary>
        /// Host: sets how long each turn may take in this lobby's matches, or with zero removes the limit.
        /// </summary>
        public void SetTurnLimit(TimeSpan limit) =>
            Check(instep_match_set_turn_limit(Handle, Milliseconds(limit, nameof(limit))));

        /// <summary>
        /// Host: a force update. Has one member, or by default all the others, load the latest checkpoint.
        /// </summary>
        public void PushForceUpdate(ulong member = Lobby.ToOthers) => Check(instep_match_push_force_update(Handle, member));

        /// <summary>
        /// Member: stops applying entries, and asks the host for its latest checkpoint. Returns false if we are in no
        /// match, or are the host, as we may be at any moment.
        /// </summary>
        public bool TryRequestForceUpdate() =>
            CheckUnless(Status.WrongPhase, instep_match_request_force_update(Handle));

        /// <summary>Gives the latest report on a desync of a member, or null. A member has only its own.</summary>
        public Report? GetDesyncReport(ulong member)
        {
            ulong report;
            return Check(instep_match_desync_report(Handle, member, &report)) ? new Report(report) : null;
        }

        /// <summary>
        /// Reads an entry from <see cref="MatchInfo.Oldest"/> to <see cref="MatchInfo.Received"/>, applied or not, with
        /// an action's bytes.
        /// </summary>
        public Entry ReadLog(ulong version, out byte[] action)
        {
            InstepEntry* entry = stackalloc[] { new InstepEntry { struct_size = (uint)sizeof(InstepEntry) } };
            action = ReadArray<byte>((to, capacity, length) =>
                instep_log_read(Handle, version, entry, to, capacity, length))!;
            return new Entry(*entry);
        }

        private Status Propose(uint seat, ReadOnlySpan<byte> action, Waivers waivers, out ulong request)
        {
            request = 0;
            fixed (byte* data = action)
            fixed (ulong* id = &request)
            {
                return instep_action_propose(Handle, seat, (uint)waivers, data, (uint)action.Length, id);
            }
        }
    }
}
