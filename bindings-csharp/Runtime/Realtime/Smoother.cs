#nullable enable
using System.Numerics;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>
    /// Follows one unit between the host's ticks, and gives the pose to draw, whatever the frame rate. It computes with
    /// floats, so keep it out of a game's state. A setting that is negative or NaN is refused by the next call.
    /// </summary>
    public sealed unsafe class Smoother
    {
        private InstepSmoother native = new InstepSmoother { struct_size = (uint)sizeof(InstepSmoother) };

        /// <summary>Makes one with the default settings, and no pose.</summary>
        public Smoother()
        {
            Library.Load();
            fixed (InstepSmoother* smoother = &native)
            {
                Check(instep_smoother_init(smoother));
            }
        }

        /// <summary>An error in position is closed down to this distance, and a smaller one ignored; 0.1.</summary>
        public float Threshold
        {
            get => native.threshold;
            set => native.threshold = value;
        }

        /// <summary>In t seconds, an error shrinks to exp(-gain * t) of itself; 20.</summary>
        public float Gain
        {
            get => native.gain;
            set => native.gain = value;
        }

        /// <summary>For how many seconds after a correction the unit moves on by its velocity; 0.25.</summary>
        public float MaxExtrapolation
        {
            get => native.max_extrapolation;
            set => native.max_extrapolation = value;
        }

        /// <summary>A correction that is further than this from what is drawn is taken at once; 5.</summary>
        public float TeleportDistance
        {
            get => native.teleport_distance;
            set => native.teleport_distance = value;
        }

        /// <summary>Where to draw the unit.</summary>
        public Vector3 Position =>
            new Vector3(native.pose.position[0], native.pose.position[1], native.pose.position[2]);

        /// <summary>The host's velocity, or zero once extrapolation has run out.</summary>
        public Vector3 Velocity =>
            new Vector3(native.pose.velocity[0], native.pose.velocity[1], native.pose.velocity[2]);

        /// <summary>How to turn the unit.</summary>
        public Quaternion Rotation => new Quaternion(
            native.pose.rotation[0], native.pose.rotation[1], native.pose.rotation[2], native.pose.rotation[3]);

        /// <summary>
        /// Takes the host's word for the unit. The first pose and a teleport are drawn at once, and any other is
        /// approached as time goes by.
        /// </summary>
        /// <param name="position">In the game's own unit of length.</param>
        /// <param name="velocity">In that unit a second.</param>
        /// <param name="rotation">By default none.</param>
        /// <exception cref="InstepException">A number is NaN or infinite.</exception>
        public void Correct(Vector3 position, Vector3 velocity, Quaternion rotation = default)
        {
            InstepPose pose = default;
            (pose.position[0], pose.position[1], pose.position[2]) = (position.X, position.Y, position.Z);
            (pose.velocity[0], pose.velocity[1], pose.velocity[2]) = (velocity.X, velocity.Y, velocity.Z);
            (pose.rotation[0], pose.rotation[1]) = (rotation.X, rotation.Y);
            (pose.rotation[2], pose.rotation[3]) = (rotation.Z, rotation.W);
            fixed (InstepSmoother* smoother = &native)
            {
                Check(instep_smoother_correct(smoother, &pose));
            }
        }

        /// <summary>Lets time go by: the unit moves on, its error closes, and it turns by the shorter arc.</summary>
        public void Advance(float seconds)
        {
            fixed (InstepSmoother* smoother = &native)
            {
                Check(instep_smoother_advance(smoother, seconds));
            }
        }

        /// <summary>Has the next correction drawn at once, as after a load.</summary>
        public void Reset() => native.has_pose = 0;
    }
}
