// Package mesh is the bridge as gompirun sees it: all that package bridge
// offers the public, and what gompirun needs beyond that, such as sites that
// come and go, notices, named services and lanes over ssh.
//
// It holds only types. The workings are in bridge/internal, which no other
// package may import, so package bridge hands them over by setting Start and
// StartChecker. A user of those two must import bridge.
package mesh
