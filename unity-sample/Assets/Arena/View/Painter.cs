#nullable enable

using System;
using UnityEngine;
using Point = System.Numerics.Vector2;

namespace Arena
{
    /// <summary>Draws with IMGUI: rows of controls on the left, and the field in the rest of the window.</summary>
    internal static class Painter
    {
        private const float Margin = 10, PanelWidth = 360, RowHeight = 44;
        private const int ScoreRow = 6;

        private static readonly Color[] Colours = { Color.red, Color.cyan, Color.green, Color.magenta };
        private static readonly string[] Names = { "Red", "Cyan", "Green", "Magenta" };

        public static Rect Row(int row) => new Rect(Margin, Margin + row * RowHeight, PanelWidth, RowHeight - 4);

        public static void Label(int row, string text) => GUI.Label(Row(row), text);

        public static bool Button(int row, string text) => GUI.Button(Row(row), text);

        public static void DrawField(Game game)
        {
            Fill(new Point(Game.Side / 2f), Game.Side + 1, Color.black);
            foreach (Figure gem in game.Gems)
            {
                Fill(gem.Position, 0.6f, Color.yellow);
            }
            for (int seat = 0; seat < game.Fighters.Count; seat++)
            {
                Figure fighter = game.Fighters[seat];
                Fill(fighter.Position, 1, Colours[seat]);
                Fill(fighter.Position + fighter.Facing / 2, 0.3f, Color.white);
                Label(ScoreRow + seat, $"{Names[seat]}{(seat == game.OwnSeat ? " (you)" : "")}: {fighter.Score}");
            }
        }

        private static void Fill(Point centre, float side, Color colour)
        {
            float scale = (Math.Min(Screen.width - PanelWidth - Margin, Screen.height) - 2 * Margin) / (Game.Side + 1);
            float left = centre.X + (1 - side) / 2, top = Game.Side - centre.Y + (1 - side) / 2;
            GUI.color = colour;
            var square = new Rect(PanelWidth + 2 * Margin + left * scale, Margin + top * scale, side * scale, side * scale);
            GUI.DrawTexture(square, Texture2D.whiteTexture);
            GUI.color = Color.white;
        }
    }
}
