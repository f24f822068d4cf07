#nullable enable

using System;
using System.IO;
using System.Linq;
using Instep;

namespace Frontier
{
    /// <summary>The panel beside the map: the scores, the selection, and the match's commands.</summary>
    internal sealed class MatchScreen
    {
        private readonly App app;
        private readonly Session session;
        private readonly Peer peer;
        private readonly MapView view;
        private bool isLoaded;
        private bool isSurrendering;

        public MatchScreen(App app, Session session, Action<string> note)
        {
            (this.app, this.session, peer) = (app, session, session.Peer);
            view = new MapView(session, note);
            session.Game.Loaded += _ => (isLoaded, isSurrendering) = (true, false);
            peer.Events.MatchStarting += () => isLoaded = false;

            // A finished match stays up until the player has seen how it ended.
            peer.Events.MatchEnded += end => isLoaded &= end == MatchEnd.Finished;
            peer.Events.LobbyEntered += _ => isLoaded = false;
        }

        private World World => session.Game.World;

        /// <summary>Shows the match, if there is one to show.</summary>
        public bool Show(Page page, float seconds)
        {
            view.Pass(seconds);
            MatchPhase phase = peer.Match.Phase;
            if (!isLoaded || phase == MatchPhase.Loading)
            {
                if (phase != MatchPhase.None)
                {
                    page.Text("Loading...");
                }
                return phase != MatchPhase.None;
            }
            page.Board = new Board(World.Map.Size, view.Draw(), tile => app.Command(() => view.Click(tile))());
            page.Title(Headline());
            page.Grid(1, World.Realms.Select(realm => Widget.Label(Standing(realm))));
            if (peer.Playback.Info != null)
            {
                ShowSelection(page);
                return true;
            }
            if (World.IsOver)
            {
                page.Row(app.Button("Back to the lobby", () => isLoaded = false, phase == MatchPhase.None));
                return true;
            }
            ShowCommands(page);
            ShowSelection(page);
            if (view.Selected == null)
            {
                page.Text("Click a unit, then a white tile to move or a red one to attack. Click a city to build.");
            }
            return true;
        }

        private string Headline()
        {
            if (World.IsOver)
            {
                return $"The {World.Leader.People.Name} win";
            }
            Realm active = World.Realms[World.Active];
            string whose = active == session.Own ? "your turn" : $"the {active.People.Name}' turn";
            string left = peer.Match.TurnClock is TurnClock clock ? $", {(int)clock.Left.TotalSeconds} s" : "";
            return $"Round {World.Round} of {World.LastRound}: {whose}{left}";
        }

        private string Standing(Realm realm)
        {
            Seat seat = peer.Match.GetSeat((uint)realm.Seat)!.Value;
            string name = peer.Lobby.GetMember(seat.Holder).Name;
            string player = seat.Holder == Seat.AI ? "AI" : seat.IsAI ? $"AI for {name}" : name;
            return $"{realm.People.Name} ({player}): {(realm.IsAlive ? $"{realm.Score} points" : "out")}";
        }

        private void ShowCommands(Page page)
        {
            Realm? own = session.Own;
            bool isAlive = own?.IsAlive == true;

            // Nobody means to end a turn with a city idle.
            City? idle = session.CanAct ? own!.Cities.Find(city => city.Project == null) : null;
            page.Row(idle == null
                ? Button("End turn", new Order(OrderKind.EndTurn))
                : app.Button("A city needs orders", () => view.Selected = idle.Tile));
            page.Row(
                app.Button("Save", () => app.Tell($"Saved as {Path.GetFileNameWithoutExtension(session.Save())}.")),
                app.Button(isSurrendering ? "Play on" : "Surrender", () => isSurrendering ^= true, isAlive));
            if (isSurrendering && isAlive)
            {
                page.Row(app.Button("Give up for good", () => session.Give(new Order(OrderKind.Surrender))));
            }
        }

        private void ShowSelection(Page page)
        {
            if (view.Selected is int tile)
            {
                ShowUnit(page, World.UnitAt(tile));
                ShowCity(page, World.CityAt(tile));
            }
        }

        private void ShowUnit(Page page, Unit? unit)
        {
            if (unit == null)
            {
                return;
            }
            UnitKind kind = unit.Kind;
            page.Title($"{kind.Name} of the {unit.Owner.People.Name}");
            page.Text($"Health {unit.Health}, attack {kind.Attack}, defence {kind.Defence}, range {kind.Range}");
            if (unit.Owner == session.Own && kind == UnitKind.Settler)
            {
                page.Row(Button("Found a city", new Order(OrderKind.Settle, unit.Tile)));
                page.Text($"It must be at least {Rules.CitySpacing} tiles from any other.");
            }
        }

        private void ShowCity(Page page, City? city)
        {
            if (city == null)
            {
                return;
            }
            Realm owner = city.Owner;
            page.Title($"City of the {owner.People.Name}");
            page.Text($"Size {city.Size}, health {city.Health} of {city.FullHealth}{(city.HasWalls ? ", walls" : "")}");
            if (owner != session.Own)
            {
                return;
            }
            int food = Economy.FoodOf(World, city), work = Economy.WorkOf(World, city);
            page.Text($"Food {city.Food} of {city.FoodToGrow}, +{food}. Work {city.Work}, +{work}.");
            page.Text($"Building: {city.Project?.Name ?? "nothing"}. Units: {owner.Units.Count} of {owner.Supply}.");
            page.Grid(2, Project.All.Select(project => Button(
                city.Size < project.CitySize
                    ? $"{project.Name} (size {project.CitySize})"
                    : $"{project.Name} (turns: {Math.Max((project.Cost - city.Work + work - 1) / work, 1)})",
                Order.Build(city, project))));
        }

        /// <summary>The rules that the host applies also grey out the buttons.</summary>
        private Widget Button(string text, Order order) => app.Button(
            text,
            () => session.Give(order),
            session.CanAct && Rules.Check(World, World.Active, order) == Refusal.None);
    }
}
