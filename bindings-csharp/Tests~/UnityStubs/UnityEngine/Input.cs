using UnityStubs;

namespace UnityEngine
{
    public class Input
    {
        public static Vector3 mousePosition => Devices.Legacy(new Vector3(Devices.Pointer.x, Devices.Pointer.y, 0));

        public static bool GetKey(KeyCode key) => GetKeyDown(key);
        public static bool GetKeyDown(KeyCode key) => Devices.Legacy(key != KeyCode.None && Devices.Key == key);
        public static bool GetMouseButtonDown(int button) => Devices.Legacy(button == 0 && Devices.Clicked != null);
    }
}
