-- Instep for LuaJIT, straight from its header. Names lose their prefix: `instep.peer_update`,
-- `instep.EVENT_KIND_LOAD`.
--
-- A function that returns a status gives true for OK, and false for EMPTY and BUSY. Any other
-- status is an error.

local ffi = require("ffi")

local root = love.filesystem.getSource() .. "/../../"
local instep, declarations, is_live = {}, {}, { true }

-- LuaJIT has no preprocessor. To a C99 compiler, every #ifndef in the header holds, and no other
-- condition does.
for line in io.lines(root .. "include/instep.h") do
  local directive = line:match("^#(%a+)")
  local name, number = line:match("^#define INSTEP_(%S+) (%d+)")
  if name then
    instep[name] = tonumber(number)
  elseif directive == "else" then
    is_live[#is_live] = is_live[#is_live - 1] and not is_live[#is_live]
  elseif directive == "endif" then
    table.remove(is_live)
  elseif directive and directive:match("^if") then
    table.insert(is_live, is_live[#is_live] and directive == "ifndef")
  elseif not directive and is_live[#is_live] then
    table.insert(declarations, line)
  end
end
local header = table.concat(declarations, "\n")
ffi.cdef(header)

-- The library of INSTEP_LIBRARY, or else of the C SDK, or else of a checkout.
local function find_library()
  local file = ({ Windows = "instep.dll", OSX = "libinstep.dylib" })[ffi.os] or "libinstep.so"
  local system = ({ Windows = "windows-x64", OSX = "macos" })[ffi.os] or "linux-x64"
  for _, folder in ipairs({ "lib/" .. system, "target/release" }) do
    local path = root .. folder .. "/" .. file
    local found = io.open(path)
    if found and found:close() then return path end
  end
  error("there is no " .. file .. "; run `cargo build --release`, or set INSTEP_LIBRARY", 0)
end
local library = ffi.load(os.getenv("INSTEP_LIBRARY") or find_library())

-- Calls a function whose last arguments are `buffer, capacity, len`, and gives the bytes, or nil.
local CAPACITY = 4096
local buffer, len = ffi.new("char[?]", CAPACITY), ffi.new("uint32_t[1]")
function instep.read(call, ...)
  local arguments, count = { ... }, select("#", ...)
  arguments[count + 1], arguments[count + 2], arguments[count + 3] = buffer, CAPACITY, len
  return call(unpack(arguments, 1, count + 3)) and ffi.string(buffer, len[0]) or nil
end

-- A struct with its `struct_size` set.
function instep.new(name, fields)
  local struct = ffi.new("Instep" .. name, fields or {})
  struct.struct_size = ffi.sizeof(struct)
  return struct
end

for name in header:gmatch("InstepStatus instep_([%w_]+)%(") do
  instep[name] = function(...)
    local status = library["instep_" .. name](...)
    if status >= 0 or status == instep.STATUS_BUSY then return status == instep.STATUS_OK end
    error(instep.read(instep.last_error), 2)
  end
end

return setmetatable(instep, {
  __index = function(_, name)
    instep[name] = library[(name:match("^%u") and "INSTEP_" or "instep_") .. name]
    return instep[name]
  end,
})
