package collectives_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"sync"

	"github.com/gompirun/gompi/collectives"
)

// channelPeer is a rank that talks over Go channels, one for each ordered pair of ranks.
type channelPeer struct {
	rank     int
	channels [][]chan []byte // by sender, then receiver
}

func (p channelPeer) Rank() int { return p.rank }
func (p channelPeer) Size() int { return len(p.channels) }

func (p channelPeer) Send(ctx context.Context, to int, data []byte) error {
	select {
	case p.channels[p.rank][to] <- slices.Clone(data):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p channelPeer) Recv(ctx context.Context, from int, data []byte) error {
	select {
	case message := <-p.channels[from][p.rank]:
		if len(message) != len(data) {
			return fmt.Errorf("rank %d sent %d bytes, not %d", from, len(message), len(data))
		}
		copy(data, message)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func connect(ranks int) [][]chan []byte {
	channels := make([][]chan []byte, ranks)
	for from := range channels {
		for range ranks {
			channels[from] = append(channels[from], make(chan []byte))
		}
	}
	return channels
}

// A ring allreduce among four goroutines, over Go channels.
func Example() {
	const ranks = 4
	channels := connect(ranks)
	sum := collectives.NewOp(func(a, b float64) float64 { return a + b }, true)

	vectors := make([][]float64, ranks)
	var running sync.WaitGroup
	for rank := range ranks {
		vectors[rank] = []float64{1, float64(rank), 10 * float64(rank), 0.25}
		running.Go(func() {
			data := collectives.Bytes(vectors[rank])
			if err := collectives.Allreduce(context.Background(), channelPeer{rank, channels}, collectives.Ring, data, data, sum); err != nil {
				log.Fatal(err)
			}
		})
	}
	running.Wait()
	fmt.Println(vectors)
	// Output: [[4 6 60 1] [4 6 60 1] [4 6 60 1] [4 6 60 1]]
}
