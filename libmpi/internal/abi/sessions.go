package abi

type session struct{ object }

var sessions = registry[session]{noun: "session", class: classSession, kind: kindSession}
