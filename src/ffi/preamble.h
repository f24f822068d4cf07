// Instep: the whole netcode of a deterministic game. MIT OR Apache-2.0.
// Generated from src/ffi by `cargo xtask gen`. docs/c-api.md is the guide.
//
// These hold for every function, and are not repeated below.
//
// - The library never calls the game. The game polls events, requests and entries.
// - A function returns an InstepStatus. After a negative one the library has changed nothing, and
//   instep_last_error names the cause. The one exception is instep_snapshot_check.
// - Fixed-point and vector arithmetic cannot fail, so it takes values and returns its result. So
//   does reading a timer or a move.
// - Any thread may call, and no call waits on the network. Only destroying a peer waits, for at
//   most 250 ms, until its goodbyes have arrived. On Steam, making, updating and destroying a peer
//   also call the Steam client.
// - A link can go between any two calls. Until the game has taken the LOBBY_LEFT event, its calls
//   act as if the link had gone just after them, so none fails for it.
// - A member can become the host between any two calls, and a call that is only for members then
//   gives INSTEP_STATUS_WRONG_PHASE. A host becomes a member only in instep_peer_update.
// - A handle that is zero, destroyed or of another kind gives INSTEP_STATUS_BAD_HANDLE. At most
//   65,536 are in use at once.
// - An input is a pointer and a length, and is copied before the call returns. Null with length 0
//   is valid.
// - An output of varying size is `buffer, capacity, len`. `*len` gets the size, or 0. If that is
//   more than `capacity`, the status is INSTEP_STATUS_BUFFER_TOO_SMALL and nothing is consumed, so
//   a null buffer with capacity 0 asks for the size.
// - Text is UTF-8, and has no terminating NUL in either direction. What comes from other players
//   is theirs: show it as plain text.
// - Set `struct_size` to the struct's sizeof, in outputs too. In an input, a field that is 0 has
//   its default. Null options or conditions give every default, but for
//   instep_lobby_find_match, which needs a `room_size`.
// - Later versions add enum values. Ignore an event of a kind that you do not know.
