using Instep.Unity;
using UnityEngine;

namespace Instep.Tests
{
    internal static class ConversionTests
    {
        public static void VectorsGoToUnityAndBack()
        {
            var point = new FixedVector3(Fixed.Half, -3, Fixed.FromRatio(9, 4));
            Vector3 drawn = point.ToVector3();
            Assert.Equal((drawn.x, drawn.y, drawn.z), (0.5f, -3f, 2.25f));
            Assert.Equal(drawn.ToFixed(), point);

            var flat = new FixedVector2(point.X, point.Y);
            Assert.Equal(flat.ToVector2(), new Vector2(0.5f, -3f));
            Assert.Equal(flat.ToVector2().ToFixed(), flat);
        }
    }
}
