#nullable enable

using UnityEngine;

namespace Instep.Unity
{
    /// <summary>Between the vectors of the game's logic and those that Unity draws with.</summary>
    public static class VectorConversions
    {
        /// <summary>For drawing.</summary>
        public static Vector2 ToUnity(this FixedVector2 vector) =>
            new Vector2(vector.X.ToFloat(), vector.Y.ToFloat());

        /// <summary>For drawing.</summary>
        public static Vector3 ToUnity(this FixedVector3 vector) =>
            new Vector3(vector.X.ToFloat(), vector.Y.ToFloat(), vector.Z.ToFloat());

        /// <summary>For tools, and for input that goes into an action. Peers may not agree on a float.</summary>
        public static FixedVector2 ToFixed(this Vector2 vector) =>
            new FixedVector2(Fixed.FromDouble(vector.x), Fixed.FromDouble(vector.y));

        /// <summary>For tools, and for input that goes into an action. Peers may not agree on a float.</summary>
        public static FixedVector3 ToFixed(this Vector3 vector) =>
            new FixedVector3(Fixed.FromDouble(vector.x), Fixed.FromDouble(vector.y), Fixed.FromDouble(vector.z));
    }
}
