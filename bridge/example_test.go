package bridge_test

import (
	"context"
	"fmt"
	"io"
	"log"

	"github.com/gompirun/gompi/bridge"
)

// Two sites meet at a relay, and one greets the other. They would be two
// programs on different networks, with the relay on a host that both can reach.
func Example() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	relay, err := bridge.ListenRelay(bridge.RelayConfig{Address: "127.0.0.1:0"})
	if err != nil {
		log.Fatal(err)
	}
	go relay.Serve(ctx)

	key := bridge.NewKey()
	join := func(self string) *bridge.Node {
		node, err := bridge.Join(ctx, bridge.Config{
			Key: key, Relay: relay.Addr().String(),
			Sites: []bridge.Site{{Name: "campus"}, {Name: "cloud"}}, Self: self,
		})
		if err != nil {
			log.Fatal(err)
		}
		return node
	}

	go func() {
		cloud := join("cloud")
		defer cloud.Close(ctx)
		conn, err := cloud.Listener().Accept()
		if err != nil {
			log.Fatal(err)
		}
		defer conn.Close()
		fmt.Fprintf(conn, "hello, %v, from %v", conn.RemoteAddr(), conn.LocalAddr())
	}()

	campus := join("campus")
	defer campus.Close(ctx)
	conn, err := campus.Dial(ctx, "cloud")
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	greeting, err := io.ReadAll(conn)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(greeting))
	// Output: hello, campus, from cloud
}
