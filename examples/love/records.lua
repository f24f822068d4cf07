-- The game's state as the records of examples/c/arena/records.h.

local ffi = require("ffi")
local instep = require("instep")
local rules = require("rules")

local records = {}

local function write(peer, name, id, value)
  if value then
    instep.store_write(peer, name, #name, id, value, ffi.sizeof(value))
  else
    instep.store_remove(peer, name, #name, id)
  end
end

function records.write(peer, game)
  write(peer, "game", 0, game.head)
  for seat = 0, game.head.seat_count - 1 do write(peer, "ship", seat, game.ships[seat]) end
  for slot = 0, rules.ORBS - 1 do write(peer, "orb", slot, game.orbs[slot]) end
end

local len = ffi.new("uint32_t[1]")
local function read(peer, name, id, value)
  return instep.store_read(peer, name, #name, id, value, ffi.sizeof(value), len) and value or nil
end

function records.read(peer)
  assert(instep.read(instep.store_table, peer, 0) ~= "blob", "this game cannot play with --state")
  local game = { head = assert(read(peer, "game", 0, rules.Head())), ships = {}, orbs = {} }
  for seat = 0, game.head.seat_count - 1 do
    game.ships[seat] = assert(read(peer, "ship", seat, rules.Ship()))
  end
  for slot = 0, rules.ORBS - 1 do game.orbs[slot] = read(peer, "orb", slot, rules.Vector()) end
  return game
end

return records
