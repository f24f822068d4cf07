-- The picture. It turns fixed point into floats, and nothing here goes back into the state.

local instep = require("instep")
local rules = require("rules")

local graphics, real = love.graphics, instep.fixed_to_double
local UNIT, MARGIN, TOP = 30, 24, 52 -- In pixels.
local COLOURS = {
  { 0.35, 0.78, 1.00 }, { 1.00, 0.45, 0.48 }, { 0.48, 0.90, 0.55 }, { 0.78, 0.58, 1.00 },
  { 1.00, 0.66, 0.30 }, { 0.35, 0.92, 0.86 }, { 1.00, 0.58, 0.84 }, { 0.85, 0.88, 0.95 },
}
local GOLD, GREY = { 1, 0.85, 0.35 }, { 0.58, 0.64, 0.76 }
local small, large = graphics.newFont(12), graphics.newFont(16)

local function use(colour, alpha)
  graphics.setColor(colour[1], colour[2], colour[3], alpha or 1)
end

local function colour_of(seat)
  return COLOURS[seat % #COLOURS + 1]
end

local function draw_floor()
  local width, height = rules.WIDTH * UNIT, rules.HEIGHT * UNIT
  graphics.setColor(0.08, 0.10, 0.16)
  graphics.rectangle("fill", 0, 0, width, height, 8)
  use(GREY, 0.08)
  for x = 2 * UNIT, width - 1, 2 * UNIT do graphics.line(x, 0, x, height) end
  for y = UNIT, height - 1, 2 * UNIT do graphics.line(0, y, width, y) end
  use(GREY, 0.4)
  graphics.rectangle("line", 0, 0, width, height, 8)
end

local function draw_orb(orb)
  local x, y = real(orb.x) * UNIT, real(orb.y) * UNIT
  for radius, alpha in pairs({ [15] = 0.08, [10] = 0.18, [6] = 1 }) do
    use(GOLD, alpha)
    graphics.circle("fill", x, y, radius, 32)
  end
end

local function draw_ship(player, seat)
  -- Frames come 30 times a second. In between, a ship is part of the way from where it was.
  local ship = player.game.ships[seat]
  local at = instep.vec2_lerp(player.before[seat], ship.position, player.timing.fraction)
  local colour, speed = colour_of(seat), real(instep.vec2_length(ship.velocity))
  graphics.push()
  graphics.translate(real(at.x) * UNIT, real(at.y) * UNIT)
  use(colour, 0.9)
  graphics.printf(player.seats[seat], small, -80, 24, 160, "center")
  if seat == player.seat then graphics.circle("line", 0, 0, 21, 48) end
  graphics.rotate(real(ship.heading))
  use(colour, 0.25)
  graphics.polygon("fill", -8, -7, -8, 7, -12 - 5 * speed, 0)
  use(colour)
  graphics.polygon("fill", -6, 0, -12, -11, 17, 0, -12, 11)
  graphics.pop()
end

local function draw_scores(player)
  local x = MARGIN
  for seat = 0, player.game.head.seat_count - 1 do
    local score = ("%s  %d"):format(player.seats[seat], player.game.ships[seat].score)
    use(colour_of(seat))
    graphics.print(score, large, x, 17)
    x = x + large:getWidth(score) + 32
  end
end

local function footer(player)
  if not player.seats or player.is_finished then return player.status end
  local head, delay_ms = player.game.head, player.timing.input_delay_us / 1000
  return ("Frame %d of %d, input delay %d ms"):format(head.frame, head.last_frame, delay_ms)
end

return function(player)
  graphics.clear(0.04, 0.05, 0.09)
  use(GREY)
  local width, y = rules.WIDTH * UNIT, TOP + rules.HEIGHT * UNIT + 9
  graphics.print(footer(player), small, MARGIN, y)
  graphics.printf("Arrows or WASD to fly, Space to dash", small, MARGIN, y, width, "right")
  if player.seats then draw_scores(player) end

  graphics.translate(MARGIN, TOP)
  draw_floor()
  if not player.seats then
    use(GREY)
    return graphics.printf("Waiting for the other players", large, 0, 260, width, "center")
  end
  for _, orb in pairs(player.game.orbs) do draw_orb(orb) end
  for seat = 0, player.game.head.seat_count - 1 do draw_ship(player, seat) end
end
