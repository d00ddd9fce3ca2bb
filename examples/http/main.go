// Command http runs an HTTP server and its client at two sites, which may both be behind NAT.
// The server counts slowly, so there is time to pull a cable and see that no number is lost.
//
//	export GOMPI_KEY=...             # from gompirun keygen, the same at both sites
//	http relay  :7400                # on a host that both can reach
//	http server relay.example:7400   # at one site
//	http client relay.example:7400   # at the other
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/gompirun/gompi/bridge"
)

func main() {
	roles := map[string]func(context.Context, string) error{"relay": relay, "server": server, "client": client}
	if len(os.Args) != 3 || roles[os.Args[1]] == nil {
		log.Fatal("usage: http relay|server|client RELAY-ADDRESS")
	}
	if err := roles[os.Args[1]](context.Background(), os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func relay(ctx context.Context, address string) error {
	r, err := bridge.ListenRelay(bridge.RelayConfig{Address: address, Logf: log.Printf})
	if err != nil {
		return err
	}
	log.Println("listening on", r.Addr())
	r.Serve(ctx)
	return nil
}

func join(ctx context.Context, self, relay string) (*bridge.Node, error) {
	key, err := bridge.ParseKey(os.Getenv("GOMPI_KEY"))
	if err != nil {
		return nil, fmt.Errorf("GOMPI_KEY: %w", err)
	}
	return bridge.Join(ctx, bridge.Config{
		Key: key, Relay: relay, Self: self, Logf: log.Printf,
		Sites: []bridge.Site{{Name: "server"}, {Name: "client", Optional: true}}, // clients come and go
	})
}

func server(ctx context.Context, relay string) error {
	node, err := join(ctx, "server", relay)
	if err != nil {
		return err
	}
	defer node.Close(ctx)
	return http.Serve(node.Listener(), http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for i := 1; i <= 50; i++ {
			fmt.Fprintln(w, i)
			if http.NewResponseController(w).Flush() != nil {
				return
			}
			time.Sleep(200 * time.Millisecond)
		}
	}))
}

func client(ctx context.Context, relay string) error {
	node, err := join(ctx, "client", relay)
	if err != nil {
		return err
	}
	web := http.Client{Transport: &http.Transport{
		DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			site, _, _ := net.SplitHostPort(address)
			return node.Dial(ctx, site)
		},
	}}
	response, err := web.Get("http://server/count")
	if err == nil {
		_, err = io.Copy(os.Stdout, response.Body)
		response.Body.Close()
	}
	return errors.Join(err, node.Close(ctx))
}
