package pmi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// runRanks runs a facet whose rank 0 serves PMI on loopback.
func runRanks(t *testing.T, size int, rank func(*Client) error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	secret := []byte("secret")
	mine, theirs := net.Pipe()
	defer coordinate(listener, secret, size, theirs)()
	var ranks errgroup.Group
	for i := range size {
		ranks.Go(func() (err error) {
			conn := mine
			if i > 0 {
				if conn, err = dialCoordinator(t.Context(), listener.Addr().String(), secret, i); err != nil {
					return err
				}
			}
			c, err := open(t.Context(), conn, i, size, nil)
			if err != nil {
				return err
			}
			return errors.Join(rank(c), c.Close())
		})
	}
	if err := ranks.Wait(); err != nil {
		t.Error(err)
	}
}

func TestAnyBytesComeBack(t *testing.T) {
	sizes := []int{0, 1, chunkSize * 3 / 4, chunkSize*3/4 + 1, 10_000}
	valueOf := func(rank int) []byte {
		value := make([]byte, sizes[rank])
		_, _ = rand.NewChaCha8([32]byte{byte(rank)}).Read(value)
		return value
	}
	runRanks(t, len(sizes), func(c *Client) error {
		if err := errors.Join(c.Put(fmt.Sprint("card = ", c.Rank()), valueOf(c.Rank())), c.Barrier(t.Context())); err != nil {
			return err
		}
		for rank := range c.Size() {
			if got, err := c.Get(fmt.Sprint("card = ", rank)); err != nil || !bytes.Equal(got, valueOf(rank)) {
				return errors.Join(fmt.Errorf("the value of rank %d changed", rank), err)
			}
		}
		if _, err := c.Get("absent"); err == nil {
			return errors.New("an absent key was found")
		}
		return c.Barrier(t.Context())
	})
}

func TestADeadRankCountsAsArrived(t *testing.T) {
	var released []int
	s := NewServer(3, func(rank int, _ string) { released = append(released, rank) })
	s.Handle(0, "cmd=barrier_in")
	s.Handle(1, "cmd=barrier_in")
	s.Leave(1)
	if released != nil {
		t.Fatalf("%v left before rank 2 came", released)
	}
	s.Leave(2)
	s.Handle(0, "cmd=barrier_in")
	if fmt.Sprint(released) != "[0 0]" {
		t.Errorf("released %v", released)
	}
}

func TestADescriptorThatIsNoSocketIsRefused(t *testing.T) {
	for name, value := range map[string]string{EnvFD: "9999", EnvRank: "0", EnvSize: "2", EnvJoined: ""} {
		t.Setenv(name, value)
	}
	for _, want := range []string{"did not reach this process", "call Init once"} {
		if _, err := Connect(context.Background()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzServer(f *testing.F) {
	f.Add("cmd=init gompi=1\ncmd=put key=a value=b\ncmd=barrier_in\ncmd=barrier_in\ncmd=get key=a\ncmd=abort exitcode=x")
	f.Fuzz(func(t *testing.T, text string) {
		s := NewServer(2, func(_ int, line string) {
			if !strings.HasPrefix(line, "cmd=") || strings.Index(line, "\n") != len(line)-1 {
				t.Errorf("answered %q", line)
			}
		})
		for i, line := range strings.Split(text, "\n") {
			s.Handle(i%2, line)
		}
	})
}
