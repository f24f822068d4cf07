#nullable enable

using UnityEngine;

namespace Instep.Unity
{
    /// <summary>A <see cref="Smoother"/> with Unity's own vectors and quaternions.</summary>
    public static class Smoothing
    {
        /// <summary>As <see cref="Smoother.Correct"/>.</summary>
        public static void Correct(this Smoother smoother, Vector3 position, Vector3 velocity,
            Quaternion rotation = default) =>
            smoother.Correct(position.ToNumerics(), velocity.ToNumerics(), rotation.ToNumerics());

        /// <summary>For a smoother's position or velocity.</summary>
        public static Vector3 ToUnity(this System.Numerics.Vector3 vector) => new Vector3(vector.X, vector.Y, vector.Z);

        /// <summary>For a smoother's rotation.</summary>
        public static Quaternion ToUnity(this System.Numerics.Quaternion rotation) =>
            new Quaternion(rotation.X, rotation.Y, rotation.Z, rotation.W);

        /// <summary>For logic that does not see the engine.</summary>
        public static System.Numerics.Vector3 ToNumerics(this Vector3 vector) =>
            new System.Numerics.Vector3(vector.x, vector.y, vector.z);

        /// <summary>For logic that does not see the engine.</summary>
        public static System.Numerics.Quaternion ToNumerics(this Quaternion rotation) =>
            new System.Numerics.Quaternion(rotation.x, rotation.y, rotation.z, rotation.w);
    }
}
