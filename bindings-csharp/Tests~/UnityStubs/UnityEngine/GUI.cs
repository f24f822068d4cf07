using UnityStubs;

namespace UnityEngine
{
    public class GUI
    {
        private static readonly GUISkin Skin = new GUISkin();

        public static GUISkin skin
        {
            get
            {
                Gui.Require();
                return Skin;
            }
        }

        public static bool enabled { get; set; } = true;
        public static int depth { get; set; }
        public static Color color { get; set; } = Color.white;
        public static Color backgroundColor { get; set; } = Color.white;
        public static Color contentColor { get; set; } = Color.white;

        public static void Label(Rect position, string text) => Label(position, text, skin.label);
        public static void Label(Rect position, string text, GUIStyle style) =>
            Gui.Draw(ControlKind.Label, position, text, style);

        public static void Box(Rect position, string text) => Box(position, text, skin.box);
        public static void Box(Rect position, string text, GUIStyle style) =>
            Gui.Draw(ControlKind.Box, position, text, style);

        public static bool Button(Rect position, string text) => Button(position, text, skin.button);
        public static bool Button(Rect position, string text, GUIStyle style) =>
            Gui.Draw(ControlKind.Button, position, text, style);

        public static string TextField(Rect position, string text) => Gui.Edit(position, text, -1, skin.textField);

        public static void DrawTexture(Rect position, Texture image) => Gui.Require();
    }
}
