-- Runs around Dramatiq's dispatch script, which queues.py puts in front of it as the function `dispatch`.
-- That script's opening comment describes the arguments and the keys.

local command, queue_name, slot = ARGV[1], ARGV[3], ARGV[4]
local queue = KEYS[1] .. ":" .. queue_name
local messages = queue .. ".msgs"
local held = KEYS[1] .. ":__acks__." .. slot .. "." .. queue_name

-- Every command writes a heartbeat. Without tickets there is none to guard, and the run may have ended.
if command ~= "enqueue" and redis.call("exists", messages) == 0 then
    redis.call("del", queue, held)
    return {}
end

-- Dramatiq compares its clients' clocks, so a worker whose clock is behind would always seem dead.
local now = redis.call("time")
ARGV[2] = now[1] * 1000 + math.floor(now[2] / 1000)

-- A slot that asks for work has none. What it seems to hold was unreadable, or was lost on the way to it.
if command == "fetch" then
    for _, id in ipairs(redis.call("smembers", held)) do
        redis.call("hdel", messages, id)
    end
    redis.call("del", held)
end

local length = redis.call("llen", queue)
local result = dispatch()

-- Maintenance puts dead workers' tickets at the back of the queue. Drop them instead: the grader then
-- counts the failure, and sends the job again ahead of all others.
if command == "qsize" then
    for _ = length + 1, redis.call("llen", queue) do
        redis.call("hdel", messages, redis.call("rpop", queue))
    end
end

for _, key in ipairs({queue, messages, held, KEYS[1] .. ":__heartbeats__"}) do
    redis.call("expire", key, KEEP_SECONDS)
end
return result
