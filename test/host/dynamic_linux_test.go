package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/gompirun/gompi/mpi"
)

func child(program string, ranks int) mpi.Program {
	return mpi.Program{Args: []string{os.Args[0]}, Ranks: ranks, Env: []string{"RANK_PROGRAM=" + program}}
}

// useBoth makes every pair of two groups talk, and runs collectives over them all.
func useBoth(inter *mpi.Comm, high bool) (*mpi.Comm, error) {
	merged, err := inter.Merge(high)
	if err != nil {
		return nil, err
	}
	const block = 100_000
	n, me := merged.Size(), merged.Rank()
	out, in := bytes.Repeat(filled(block, me), n), make([]byte, n*block)
	if err := merged.Alltoall(mpi.Slice(out), mpi.Slice(in)); err != nil {
		return nil, err
	}
	for from := range n {
		if !bytes.Equal(in[from*block:][:block], filled(block, from)) {
			return nil, fmt.Errorf("wrong block from rank %d", from)
		}
	}
	if _, err := merged.Create(merged.Group()); err != nil {
		return nil, err
	}
	if sum, err := mpi.AllreduceValue(merged, me, mpi.Sum); err != nil || sum != n*(n-1)/2 {
		return nil, fmt.Errorf("the ranks add up to %d (%w)", sum, err)
	}
	return merged, nil
}

// spawnInTurn needs the slots of each brood for the next, and outlives failures to spawn.
func spawnInTurn(w *mpi.World) error {
	all, err := w.Port("all")
	if err != nil {
		return err
	}
	for _, bad := range []mpi.Program{{Args: []string{"no such program"}, Ranks: 1}, {Args: []string{"true"}, Ranks: 2}, child("child", 5000)} {
		if _, err := all.Spawn(0, bad); !errors.Is(err, mpi.ErrSpawn) {
			return fmt.Errorf("spawning %v: %w", bad, err)
		}
	}
	for round := range 3 {
		children, err := all.Spawn(round%all.Size(), child("child", 2))
		if err != nil {
			return err
		}
		if _, err := useBoth(children, false); err != nil {
			return err
		}
	}
	return nil
}

func spawned(w *mpi.World) error {
	if w.Size() != 2 || w.Place().Rank == w.Rank() {
		return fmt.Errorf("spawned as rank %d of %d, at %+v", w.Rank(), w.Size(), w.Place())
	}
	_, err := useBoth(w.Parent(), true)
	return err
}

// generations spawns from a communicator of all the generations before.
func generations(w *mpi.World) (err error) {
	all := w.Comm
	if w.Parent() != nil {
		if all, err = useBoth(w.Parent(), true); err != nil {
			return err
		}
	}
	for all.Size() < 4 {
		children, err := all.Spawn(all.Size()-1, child("generations", 1))
		if err != nil {
			return err
		}
		if all, err = useBoth(children, false); err != nil {
			return err
		}
	}
	return nil
}

// announce has rank 0 open an address and leave it in a file.
func announce(w *mpi.World) (address string, err error) {
	if w.Rank() != 0 {
		return "", nil
	}
	path := os.Getenv("ADDRESS")
	address, err = w.Listen()
	return address, errors.Join(err, os.WriteFile(path+".new", []byte(address+"\r\n"), 0o600), os.Rename(path+".new", path))
}

// serve accepts two other jobs, the second together with the first, and then refuses one.
func serve(w *mpi.World) error {
	address, err := announce(w)
	if err != nil {
		return err
	}
	all, err := acceptRest(w.Comm, address, 2)
	if err == nil && w.Rank() == 0 {
		err = w.CloseAddress(address)
	}
	if err != nil {
		return err
	}
	return errors.Join(all.Barrier(), all.Barrier())
}

func acceptRest(all *mpi.Comm, address string, left int) (*mpi.Comm, error) {
	for ; left > 0; left-- {
		inter, err := all.Accept(address, 0)
		if err != nil {
			return nil, err
		}
		if all, err = useBoth(inter, false); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func awaitFile(path string) []byte {
	for {
		if text, err := os.ReadFile(path); err == nil {
			return text
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func client(w *mpi.World) error {
	address := string(awaitFile(os.Getenv("ADDRESS")))
	inter, err := w.Connect(address, w.Size()-1)
	if err != nil {
		return err
	}
	if place := inter.RemoteGroup().Places()[0]; place.Facet != -1 {
		return fmt.Errorf("the server is at %+v", place)
	}
	all, err := useBoth(inter, true)
	if err != nil {
		return err
	}
	total, _ := strconv.Atoi(os.Getenv("TOTAL"))
	if all.Size() < total {
		if all, err = acceptRest(all, "", 1); err != nil {
			return err
		}
	}
	if err := all.Barrier(); err != nil {
		return err
	}
	if _, err := w.Connect(address, 0); !errors.Is(err, mpi.ErrPort) {
		return fmt.Errorf("connecting to a closed address: %w", err)
	}
	return errors.Join(w.Barrier(), all.Barrier())
}

// serveOneThatDies has every rank wait for the client, which most have never talked to.
func serveOneThatDies(w *mpi.World) error {
	address, err := announce(w)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
	defer cancel()
	if unused, _ := w.Listen(); w.Rank() == 0 {
		if _, err := w.Self().WithContext(ctx).Accept(unused, 0); !errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("accepting nobody: %w", err)
		}
	}
	inter, err := w.Accept(address, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(w.Barrier(), os.WriteFile(os.Getenv("ADDRESS")+".accepted", nil, 0o600)); err != nil {
		return err
	}
	if _, _, err := mpi.RecvGob[int](inter, 0, 0); !errors.Is(err, mpi.ErrProcFailed) {
		return fmt.Errorf("receiving from a dead client: %w", err)
	}
	return w.Barrier()
}

func clientThatDies(w *mpi.World) error {
	if _, err := w.Connect(string(awaitFile(os.Getenv("ADDRESS"))), 0); err != nil {
		return err
	}
	awaitFile(os.Getenv("ADDRESS") + ".accepted")
	w.Kill()
	return nil
}
