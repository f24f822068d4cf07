-- Before the match: making a peer, entering a lobby and choosing banners, as the C arena does.

local ffi = require("ffi")
local instep = require("instep")

local BANNERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789@&"
local FEWEST_SEATS = 4 -- The AI gets those that are left.

local lobby = {}

local function text(value)
  return { value, #value }
end

local CONTENT = ffi.new("InstepContent[1]", { { text("--mode"), text("lockstep") } })

function lobby.enter(options)
  local peer = ffi.new("InstepPeer[1]")
  instep.peer_create(instep.new("Config", {
    game = text("Arena"),
    game_version = text("1"),
    content = CONTENT,
    content_count = 1,
    player_name = text(options.name),
    listen_address = text(options.lan and "0.0.0.0:0" or "127.0.0.1:0"),
    payload_bytes = 4096,
  }), peer)
  if options.join then
    instep.lobby_join(peer[0], options.join, #options.join, nil, 0)
  else
    instep.lobby_create(peer[0], instep.new("LobbyOptions", { max_members = options.players }))
  end
  return peer[0]
end

-- Host: the terms are the lobby's settings, so whoever is the host by then can start the match.
function lobby.open(peer, options)
  local terms = ("%d %d %d"):format(options.players, options.frames, os.time())
  instep.lobby_set_settings(peer, terms, #terms)
end

-- Who has chosen each banner.
local members, count = ffi.new("uint64_t[?]", instep.MAX_MEMBERS), ffi.new("uint32_t[1]")
local function read_choices(peer)
  local holders = {}
  instep.lobby_members(peer, members, instep.MAX_MEMBERS, count)
  for i = 0, count[0] - 1 do
    holders[instep.read(instep.member_choice, peer, members[i])] = members[i]
  end
  return holders
end

-- Asks the host for a banner that nobody has, unless we have one. Says whether it asked.
function lobby.choose(peer, id)
  if instep.read(instep.member_choice, peer, id) ~= "" then return false end
  local holders = read_choices(peer)
  for banner in BANNERS:gmatch(".") do
    if not holders[banner] then
      return instep.lobby_choose(peer, banner, 1, ffi.new("uint64_t[1]"))
    end
  end
end

-- Host: answers those who ask. When enough have a banner it begins the match's first entry, and
-- gives the match's length and its seats' banners.
function lobby.gather(peer)
  local request = instep.new("Request")
  for choice in function() return instep.read(instep.request_next, peer, request) end do
    local is_banner = #choice == 1 and BANNERS:find(choice, 1, true)
    local is_free = is_banner and not read_choices(peer)[choice]
    if is_free then instep.request_accept_choice(peer) else instep.request_reject(peer, 1) end
  end

  local players, frames, seed = instep.read(instep.lobby_settings, peer):match("(%d+) (%d+) (%d+)")
  local holders, seats, banners = read_choices(peer), ffi.new("InstepSeat[?]", #BANNERS), ""
  local function seat(banner, holder)
    seats[#banners] = { holder = holder, seat = #banners }
    banners = banners .. banner
  end
  for banner in BANNERS:gmatch(".") do
    if holders[banner] then seat(banner, holders[banner]) end
  end
  if not players or #banners < tonumber(players) then return end
  for banner in BANNERS:gmatch(".") do
    if not holders[banner] and #banners < FEWEST_SEATS then seat(banner, instep.AI) end
  end
  instep.match_begin(peer, tonumber(seed), seats, #banners)
  return tonumber(frames), banners
end

return lobby
