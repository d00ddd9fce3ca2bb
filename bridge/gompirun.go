package bridge

import (
	"github.com/gompirun/gompi/bridge/internal/node"
	"github.com/gompirun/gompi/internal/mesh"
)

// gompirun needs more of a node than this package promises. Package mesh says what.
func init() {
	mesh.Start = func(c mesh.Config) (mesh.Node, error) {
		return node.Start(node.Config{Config: c, Words: node.GompirunWords})
	}
	mesh.StartChecker = func(c mesh.Config) (mesh.Checker, error) {
		return node.StartChecker(node.Config{Config: c, Words: node.GompirunWords})
	}
}
