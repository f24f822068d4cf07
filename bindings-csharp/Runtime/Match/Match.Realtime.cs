#nullable enable
using System;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    public sealed unsafe partial class Match
    {
        /// <summary>The most bytes in one input.</summary>
        public static readonly int MaxInputBytes = (int)INSTEP_MAX_INPUT_BYTES;

        private readonly InputBuffer frameBytes = new InputBuffer();
        private readonly InputBuffer unconfirmedBytes = new InputBuffer();
        private FrameInput[] frameInputs = Array.Empty<FrameInput>();
        private UnconfirmedInput[] unconfirmed = Array.Empty<UnconfirmedInput>();

        /// <summary>Where the match that we hold stands in time, or null if we hold none.</summary>
        public Timing? Timing
        {
            get
            {
                var timing = new InstepTiming { struct_size = (uint)sizeof(InstepTiming) };
                return Check(OrEmpty(instep_match_timing(Handle, &timing))) ? new Timing(timing) : (Timing?)null;
            }
        }

        /// <summary>
        /// Says what a seat of ours holds, such as a stick's direction. Call it every rendered frame: only a change is
        /// sent, and the last always arrives. Returns false if we hold no real-time match.
        /// </summary>
        public bool TrySetInput(uint seat, ReadOnlySpan<byte> input)
        {
            fixed (byte* data = input)
            {
                return Tried(instep_input_set(Handle, seat, data, (uint)input.Length));
            }
        }

        /// <summary>
        /// Sends an input that counts exactly once, such as a tap or an order. Returns false, having sent nothing, if
        /// we hold no real-time match, or the seat already has 32 inputs or 1 KiB waiting for one frame.
        /// </summary>
        public bool TrySendInput(uint seat, ReadOnlySpan<byte> input)
        {
            fixed (byte* data = input)
            {
                return Tried(instep_input_send(Handle, seat, data, (uint)input.Length));
            }
        }

        /// <summary>
        /// Pauses or resumes a real-time match, and sets its speed from 10 to 800 percent, which 0 keeps. Returns
        /// false unless we are its host and it has started.
        /// </summary>
        public bool TrySetTempo(bool isPaused, int speedPercent = 0)
        {
            Status status = instep_match_set_tempo(Handle, Flag(isPaused), Count(speedPercent, nameof(speedPercent)));
            return status != Status.NotHost && Tried(status);
        }

        /// <summary>
        /// State sync: reads a seat's inputs that the latest tick does not yet reflect, oldest first. They are valid
        /// until the next call. <see cref="StateSyncLoop.Predict"/> goes through them.
        /// </summary>
        public ReadOnlySpan<UnconfirmedInput> ReadUnconfirmedInputs(uint seat)
        {
            unconfirmedBytes.Clear();
            int count = 0;
            while (true)
            {
                uint span, length;
                fixed (byte* to = unconfirmedBytes.Reserve())
                {
                    Status status = instep_input_unconfirmed(Handle, seat, (uint)count, &span, to, (uint)MaxInputBytes, &length);
                    if (!Check(OrEmpty(status)))
                    {
                        return unconfirmed.AsSpan(0, count);
                    }
                }
                Append(ref unconfirmed, ref count, new UnconfirmedInput(Microseconds(span), unconfirmedBytes.Take(length)));
            }
        }

        // The rest are the steps that a real-time loop takes, for a game that runs its own.

        /// <summary>Host: makes the begun match one of lockstep. Commit it with a default turn.</summary>
        public void UseLockstep(LockstepOptions? options = null)
        {
            InstepLockstepOptions native = (options ?? new LockstepOptions()).ToNative();
            Check(instep_match_use_lockstep(Handle, &native));
        }

        /// <summary>Host: makes the begun match one of state sync. Commit it with a default turn.</summary>
        public void UseStateSync(StateSyncOptions? options = null)
        {
            InstepStateSyncOptions native = (options ?? new StateSyncOptions()).ToNative();
            Check(instep_match_use_state_sync(Handle, &native));
        }

        /// <summary>Host: as <see cref="BeginEnd"/>, and false while there are frames to apply first.</summary>
        public bool TryBeginEnd() => Tried(instep_match_begin_end(Handle));

        /// <summary>Reads the frame just taken, or the begun tick's. It is valid until the next is read.</summary>
        public Frame ReadFrame()
        {
            var frame = new InstepFrame { struct_size = (uint)sizeof(InstepFrame) };
            Check(instep_frame_info(Handle, &frame));
            frameBytes.Clear();
            int count = 0;
            while (count < frame.input_count)
            {
                uint seat, length;
                fixed (byte* to = frameBytes.Reserve())
                {
                    Check(instep_frame_input(Handle, (uint)count, &seat, to, (uint)MaxInputBytes, &length));
                }
                Append(ref frameInputs, ref count, new FrameInput(seat, frameBytes.Take(length)));
            }
            return new Frame(this, frame.number, frameInputs.AsSpan(0, count));
        }

        /// <summary>
        /// Begins a tick, if we are the host and one is due. Read its frame, simulate, write the state, and then commit
        /// or <see cref="Abort"/>.
        /// </summary>
        public bool TryBeginTick() => Check(OrEmpty(instep_tick_begin(Handle)));

        /// <summary>Host: finishes the begun tick, and sends each member what has changed for it.</summary>
        public void CommitTick() => Check(instep_tick_commit(Handle));

        /// <summary>
        /// Member: brings the store up to the newest tick, if there is one. Call it every update, since it also applies
        /// changes of seat and tempo, and the end.
        /// </summary>
        public bool TryNextTick(out Tick tick)
        {
            var native = new InstepTick { struct_size = (uint)sizeof(InstepTick) };
            bool isNew = Check(OrEmpty(instep_tick_next(Handle, &native)));
            tick = new Tick(native, isNew ? peer.Store.ReadChanged() : default);
            return isNew;
        }

        internal Presence PresenceOf(uint seat)
        {
            Presence presence;
            Check(instep_frame_presence(Handle, seat, &presence));
            return presence;
        }
    }
}
