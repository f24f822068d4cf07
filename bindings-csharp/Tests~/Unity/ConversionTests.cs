using Instep.Unity;
using UnityEngine;

namespace Instep.Tests
{
    internal static class ConversionTests
    {
        public static void VectorsGoToUnityAndBack()
        {
            var point = new FixedVector3(Fixed.Half, -3, Fixed.FromRatio(9, 4));
            Vector3 drawn = point.ToUnity();
            Assert.Equal((drawn.x, drawn.y, drawn.z), (0.5f, -3f, 2.25f));
            Assert.Equal(drawn.ToFixed(), point);

            var flat = new FixedVector2(point.X, point.Y);
            Assert.Equal(flat.ToUnity(), new Vector2(0.5f, -3f));
            Assert.Equal(flat.ToUnity().ToFixed(), flat);
        }

        public static void ASmootherTakesAndGivesUnitysTypes()
        {
            var smoother = new Smoother();
            var turn = new Quaternion(0.1f, 0.3f, 0.5f, 0.806226f);
            smoother.Correct(new Vector3(1, 2, 3), new Vector3(8, 16, 24), turn);
            smoother.Advance(0.125f);
            Assert.Equal(smoother.Position.ToUnity(), new Vector3(2, 4, 6));
            Quaternion drawn = smoother.Rotation.ToUnity();
            float alike = drawn.x * turn.x + drawn.y * turn.y + drawn.z * turn.z + drawn.w * turn.w;
            Assert.True(alike > 0.9999f, "it is turned another way");
        }
    }
}
