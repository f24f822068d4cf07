-- The lockstep arena in LÖVE. Its netcode is in lockstep.lua. It plays with the C arena too.

local USAGE = [[
Usage: love examples/love [host | join INVITE|ROOM_CODE|IP:PORT] [OPTIONS]
  --players N  For the host: start when N players are in, 1 to 64 [1]
  --frames N   For the host: end after N frames, at 30 a second [1800]
  --name TEXT  What the others see [Player]
  --lan        Play over the LAN. Without it, nothing leaves this machine
  --bot        Let the bot play, and quit at the end or on an error]]

local draw = require("draw")
local Player = require("lockstep")
local rules = require("rules")

local player, has_tapped

local function quit_with(message)
  io.stderr:write("error: ", message, "\n")
  require("instep").shutdown_all()
  os.exit(1)
end

local function parse(words)
  local options = { players = 1, frames = 60 * rules.RATE, name = "Player" }
  local function value(flag)
    return table.remove(words, 1) or quit_with(flag .. " needs a value\n" .. USAGE)
  end
  local function number(flag, min, max)
    local found = tonumber(value(flag):match("^%d+$") or -1)
    if found >= min and found <= max then return found end
    quit_with(("%s takes a number from %d to %d"):format(flag, min, max))
  end
  for word in function() return table.remove(words, 1) end do
    if word == "join" then options.join = value(word)
    elseif word == "--name" then options.name = value(word)
    elseif word == "--players" then options.players = number(word, 1, 64)
    elseif word == "--frames" then options.frames = number(word, 0, 2 ^ 31 - 1)
    elseif word == "--lan" then options.lan = true
    elseif word == "--bot" then options.bot = true
    elseif word ~= "host" then quit_with("`" .. word .. "` is no command or option\n" .. USAGE)
    end
  end
  return options
end

function love.load(words)
  local options = parse(words)
  if options.bot then love.errorhandler = quit_with end
  player = Player.new(options)
end

function love.keypressed(key)
  if key == "space" then has_tapped = true end
  if key == "escape" then love.event.quit() end
end

local function held(bit, ...)
  return love.keyboard.isDown(...) and bit or 0
end

function love.update()
  if player.options.bot and player.seat then
    player:update(rules.pilot(player.game, player.seat))
  else
    local across = held(rules.LEFT, "left", "a") + held(rules.RIGHT, "right", "d")
    player:update(across + held(rules.UP, "up", "w") + held(rules.DOWN, "down", "s"), has_tapped)
  end
  has_tapped = false
  if player.options.bot and player.is_finished then love.event.quit() end
end

function love.draw()
  draw(player)
end

function love.quit()
  player:leave()
end
