-- The directory's operations, each of which runs whole. A node's entries are the fields of one
-- hash, which expires with its lease, and a set has the nodes' names. An answer is names and values
-- in turn.

local NODES = 'instep:1:nodes'

local function hash_of(node)
  return 'instep:1:node:' .. node
end

local function type_of(key)
  return redis.call('TYPE', key).ok
end

local function names()
  local all = type_of(NODES) == 'set' and redis.call('SMEMBERS', NODES) or {}
  table.sort(all)
  return all
end

local function add(entries, node, value)
  entries[#entries + 1] = node
  entries[#entries + 1] = value
end

local operations = {}

function operations.read(key)
  local entries = {}
  for _, node in ipairs(names()) do
    local value = redis.pcall('HGET', hash_of(node), key)
    if value then
      -- What is no hash reads as empty, which the caller reports.
      add(entries, node, type(value) == 'string' and value or '')
    end
  end
  return entries
end

function operations.scan(prefix, bytes)
  local entries = {}
  for _, node in ipairs(names()) do
    local hash, room, cursor, seen = hash_of(node), tonumber(bytes), nil, {}
    while room > 0 and cursor ~= '0' and type_of(hash) == 'hash' do
      local page = redis.call('HSCAN', hash, cursor or '0', 'MATCH', prefix .. '*', 'COUNT', 200)
      cursor = page[1]
      for index = 1, #page[2], 2 do
        local key, value = page[2][index], page[2][index + 1]
        if room > 0 and not seen[key] then
          room, seen[key] = room - #value, true
          add(entries, node, value)
        end
      end
    end
  end
  return entries
end

function operations.renew(node, key, record, lease_ms)
  local before = operations.read(key)
  for own, kind in pairs({ [NODES] = 'set', [hash_of(node)] = 'hash' }) do
    if type_of(own) ~= kind then
      redis.call('DEL', own)
    end
  end
  for _, other in ipairs(names()) do
    if type_of(hash_of(other)) == 'none' then
      redis.call('SREM', NODES, other)
    end
  end
  redis.call('SADD', NODES, node)
  redis.call('HSET', hash_of(node), key, record)
  redis.call('PEXPIRE', hash_of(node), lease_ms)
  redis.call('PEXPIRE', NODES, lease_ms)
  return before
end

function operations.resign(node)
  return redis.call('DEL', hash_of(node))
end

function operations.swap(node, key, has_value, value, ...)
  if redis.call('PTTL', hash_of(node)) < 0 then
    return redis.error_reply('ERR the lease has run out')
  end
  local seen, current = { ... }, operations.read(key)
  for index = 1, math.max(#seen, #current) do
    if seen[index] ~= current[index] then
      return 0
    end
  end
  if has_value == '1' then
    redis.call('HSET', hash_of(node), key, value)
  else
    redis.call('HDEL', hash_of(node), key)
  end
  return 1
end

return operations[ARGV[1]](unpack(ARGV, 2))
