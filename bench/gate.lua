-- wrk's script for scripts/bench-gate. Arguments: an API key, the ledger's size, and what share of
-- the requests are about erased accounts. The requests are made beforehand, to keep the client cheap.
local requests, last = {}, 0

function init(args)
  local headers, entries, erased = { Authorization = "Bearer " .. args[1] }, tonumber(args[2]), tonumber(args[3])
  math.randomseed(1)
  for i = 1, 200000 do
    local id = math.random() < erased and 1000000 + math.random(entries) or math.random(3, 20000)
    requests[i] = wrk.format("GET", "/v1/gate/" .. id .. "?issued_at=1700000000", headers)
  end
end

function request()
  last = last % #requests + 1
  return requests[last]
end
