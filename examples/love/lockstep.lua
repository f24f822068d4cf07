-- The netcode: examples/c/arena/lockstep.c, in Lua.

local ffi = require("ffi")
local instep = require("instep")
local lobby = require("lobby")
local records = require("records")
local rules = require("rules")

local Player = {}
Player.__index = Player

-- What is drawn is `game`, `before`, `seats`, `timing` and `status`.
function Player.new(options)
  local player = { options = options, peer = lobby.enter(options), status = "Connecting" }
  player.info, player.timing = instep.new("PeerInfo"), instep.new("Timing")
  return setmetatable(player, Player)
end

function Player:note(topic, text)
  io.stderr:write(topic, ": ", text:gsub("%c", "?") .. "\n")
  self.status = topic .. ": " .. text
end

-- Where each ship was a frame ago, to draw from.
function Player:remember()
  self.before = {}
  for seat, ship in pairs(self.game.ships) do self.before[seat] = rules.Vector(ship.position) end
end

function Player:handle(event, text)
  local peer, kind = self.peer, event.kind
  if kind == instep.EVENT_KIND_LOBBY_CREATED then
    lobby.open(peer, self.options)
    self:note("invite", instep.read(instep.lobby_invite, peer))
    self:note("room code", instep.read(instep.lobby_room_code, peer))
  elseif event.request ~= 0 then -- The host has answered our choice.
    self.is_choosing = false
  elseif kind == instep.EVENT_KIND_LOAD then -- A start, a repair and a rejoin are all the same.
    self.game = records.read(peer)
    records.write(peer, self.game)
    instep.match_loaded(peer, event.load)
    self:remember()
  elseif kind == instep.EVENT_KIND_DESYNC then
    self:note("desync", "at version " .. tonumber(event.version))
  elseif kind == instep.EVENT_KIND_STRANDED then
    instep.lobby_go_on_alone(peer)
  elseif kind == instep.EVENT_KIND_MATCH_ENDED and event.match_end == instep.MATCH_END_FINISHED then
    local match, hash = instep.new("MatchInfo"), instep.read(instep.store_hash_text, peer)
    instep.match_info(peer, match)
    self:note("finished", ("version %d, state hash %s"):format(tonumber(match.applied), hash))
    self.is_finished = true
  elseif kind == instep.EVENT_KIND_LOBBY_FAILED or kind == instep.EVENT_KIND_LOBBY_LEFT then
    assert(self.is_finished, text)
  end
end

function Player:commit(game)
  records.write(self.peer, game)
  instep.entry_commit(self.peer, nil, 0, 0, instep.CHECKPOINT_CHOICE_DEFAULT)
end

function Player:gather()
  self.is_choosing = self.is_choosing or lobby.choose(self.peer, self.info.id)
  if self.info.is_host == 0 then return end
  local frames, banners = lobby.gather(self.peer)
  if not frames then return end
  instep.match_use_lockstep(self.peer, instep.new("LockstepOptions", { rate = rules.RATE }))
  self:commit(rules.open(frames, banners))
end

local out = ffi.new("uint32_t[1]")
function Player:run_frame()
  local game, peer = self.game, self.peer
  for index = 0, math.huge do
    local input = instep.read(instep.frame_input, peer, index, out)
    if not input then break end
    if #input == 1 and game.ships[out[0]] then rules.take(game.ships[out[0]], input:byte()) end
  end
  for seat = 0, game.head.seat_count - 1 do
    instep.frame_presence(peer, seat, out)
    if out[0] == instep.PRESENCE_AI then
      local keys, dashes = rules.pilot(game, seat)
      rules.take(game.ships[seat], keys)
      if dashes then rules.take(game.ships[seat], rules.DASH) end
    end
  end
  rules.step(game, peer)
end

function Player:read_seats()
  local seats = ffi.new("InstepSeat[?]", instep.MAX_MEMBERS)
  instep.match_seats(self.peer, seats, instep.MAX_MEMBERS, out)
  self.seats, self.seat = {}, nil
  for seat = 0, out[0] - 1 do
    local holder, is_ai = seats[seat].holder, seats[seat].is_ai == 1
    self.seats[seat] = is_ai and "AI" or instep.read(instep.member_name, self.peer, holder)
    if holder == self.info.id then self.seat = seat end
  end
end

-- `keys` are the directions that are held, and `dashes` says whether the player has just tapped.
function Player:update(keys, dashes)
  local peer, info = self.peer, self.info
  local event, entry = instep.new("Event"), instep.new("Entry")
  instep.peer_update(peer)
  for text in function() return instep.read(instep.event_next, peer, event) end do
    self:handle(event, text)
  end
  instep.peer_info(peer, info)
  if self.is_finished or info.lobby_state ~= instep.LOBBY_STATE_IN_LOBBY then return end
  if not self.game then return info.match_phase == instep.MATCH_PHASE_NONE and self:gather() end

  self:read_seats()
  if self.seat then
    instep.input_set(peer, self.seat, string.char(keys), 1)
    if dashes then instep.input_send(peer, self.seat, string.char(rules.DASH), 1) end
  end
  while instep.read(instep.entry_next, peer, entry) do
    self:remember()
    if entry.kind == instep.ENTRY_KIND_FRAME and not rules.is_over(self.game) then
      self:run_frame()
    end
    if entry.is_checkpoint == 1 then records.write(peer, self.game) end
    instep.entry_applied(peer)
  end
  instep.match_timing(peer, self.timing)

  instep.peer_info(peer, info)
  if info.is_host_ready == 1 and rules.is_over(self.game) and instep.match_begin_end(peer) then
    self:commit(self.game)
  end
end

-- A host that merely left a finished match would hand the lobby to another player.
function Player:leave()
  if self.is_finished and self.info.is_host == 1 then instep.lobby_disband(self.peer) end
  instep.peer_destroy(self.peer)
end

return Player
