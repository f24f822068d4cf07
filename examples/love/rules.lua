-- The arena of examples/c/arena/rules.c and pilot.c, bit for bit. Every number that matters is
-- Instep's fixed point, in 64-bit integers: Lua's own numbers are floats.

local ffi = require("ffi")
local instep = require("instep")

local rules = { RATE = 30, WIDTH = 32, HEIGHT = 18, ORBS = 12 }
local LEFT, RIGHT, UP, DOWN, DASH = 1, 2, 4, 8, 16
rules.LEFT, rules.RIGHT, rules.UP, rules.DOWN, rules.DASH = LEFT, RIGHT, UP, DOWN, DASH

-- On a little-endian machine, these are their own records.
rules.Head = ffi.typeof("struct { uint32_t frame, last_frame, seat_count; }")
rules.Ship = ffi.typeof([[struct __attribute__((packed)) {
  InstepVec2 position, velocity; InstepFixed heading;
  uint32_t score; uint8_t keys, recharge, banner;
}]])
rules.Vector = ffi.typeof("InstepVec2")

local Vector, ONE = rules.Vector, ffi.new("InstepFixed", instep.FIXED_ONE)
local add, sub, mul = instep.vec2_add, instep.vec2_sub, instep.vec2_mul
local RADIUS, SECONDS = ONE / 2, ONE / rules.RATE
local SPEED, DASH_SPEED, THRUST, ORB_ODDS = 8, 22, 30, 20

-- Ships and orbs count from 0, as seats do. An orb is its position, or nil.
function rules.open(frames, banners)
  local game = { head = rules.Head(0, frames, #banners), ships = {}, orbs = {} }
  local centre = Vector(ONE * rules.WIDTH / 2, ONE * rules.HEIGHT / 2)
  for seat = 0, #banners - 1 do
    local heading = ffi.new("InstepFixed", instep.FIXED_TAU) * seat / #banners
    local position = sub(centre, instep.vec2_rotate(Vector(7 * ONE, 0), heading))
    game.ships[seat] = rules.Ship(position, Vector(), heading, 0, 0, 0, banners:byte(seat + 1))
  end
  return game
end

function rules.is_over(game)
  return game.head.frame >= game.head.last_frame
end

function rules.take(ship, input)
  if input < DASH then
    ship.keys = input
  elseif input == DASH and ship.recharge == 0 then
    ship.velocity = mul(instep.vec2_rotate(Vector(ONE, 0), ship.heading), DASH_SPEED * ONE)
    ship.recharge = rules.RATE
  end
end

local function axis(keys, less, more)
  return ONE * (bit.band(keys, more) / more - bit.band(keys, less) / less)
end

local function fly(ship)
  local way = Vector(axis(ship.keys, LEFT, RIGHT), axis(ship.keys, UP, DOWN))
  local wish = instep.vec2_with_length(way, SPEED * ONE)
  local velocity = instep.vec2_move_towards(ship.velocity, wish, THRUST * SECONDS)
  if velocity.x ~= 0 or velocity.y ~= 0 then ship.heading = instep.vec2_angle(velocity) end
  local to = add(ship.position, mul(velocity, SECONDS))
  ship.velocity = velocity
  ship.position.x = instep.fixed_clamp(to.x, RADIUS, rules.WIDTH * ONE - RADIUS)
  ship.position.y = instep.fixed_clamp(to.y, RADIUS, rules.HEIGHT * ONE - RADIUS)
end

local function bump(a, b)
  if instep.vec2_distance(a.position, b.position) >= 2 * RADIUS then return end
  local line = instep.vec2_normalize(sub(b.position, a.position))
  local closing = instep.vec2_dot(sub(a.velocity, b.velocity), line)
  if closing <= 0 then return end
  a.velocity, b.velocity = sub(a.velocity, mul(line, closing)), add(b.velocity, mul(line, closing))
end

local rolled = ffi.new("int64_t[1]")
local function roll(dice, sides)
  instep.random_range(dice, 0, sides, rolled)
  return rolled[0]
end

local function step_orb(game, orb, dice)
  if not orb then
    if roll(dice, ORB_ODDS) ~= 0 then return nil end
    local x = 1 + roll(dice, rules.WIDTH - 1)
    orb = Vector(x * ONE, (1 + roll(dice, rules.HEIGHT - 1)) * ONE)
  end
  for seat = 0, game.head.seat_count - 1 do
    local ship = game.ships[seat]
    if instep.vec2_distance(ship.position, orb) < ONE then
      ship.score = ship.score + 1
      return nil
    end
  end
  return orb
end

-- No loop here uses `pairs`, whose order may differ between peers.
function rules.step(game, dice)
  for seat = 0, game.head.seat_count - 1 do
    local ship = game.ships[seat]
    fly(ship)
    ship.recharge = math.max(ship.recharge - 1, 0)
    for other = 0, seat - 1 do bump(game.ships[other], ship) end
  end
  for slot = 0, rules.ORBS - 1 do game.orbs[slot] = step_orb(game, game.orbs[slot], dice) end
  game.head.frame = game.head.frame + 1
end

local function key_towards(way, less, more)
  return way < -ONE / 2 and less or way > ONE / 2 and more or 0
end

-- The AI: gives the directions to hold, and whether to dash.
function rules.pilot(game, seat)
  local ship, way, nearest = game.ships[seat], Vector(), nil
  for slot = 0, rules.ORBS - 1 do
    local orb = game.orbs[slot]
    local distance = orb and instep.vec2_distance(ship.position, orb)
    if orb and (not nearest or distance < nearest) then
      nearest, way = distance, sub(orb, ship.position)
    end
  end
  local dashes = instep.vec2_dot(way, ship.velocity) > 40 * ONE and ship.recharge == 0
  return key_towards(way.x, LEFT, RIGHT) + key_towards(way.y, UP, DOWN), dashes
end

return rules
