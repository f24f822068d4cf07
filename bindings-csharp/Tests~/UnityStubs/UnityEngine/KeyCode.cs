namespace UnityEngine
{
    public enum KeyCode
    {
        None = 0, Return = 13, Escape = 27, Space = 32, KeypadEnter = 271,
        UpArrow = 273, DownArrow = 274, RightArrow = 275, LeftArrow = 276, F3 = 284,
    }
}
