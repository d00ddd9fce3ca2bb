package board

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func views(members int, wake func(member int)) (boards []*Board) {
	memory := make([]byte, Size(members))
	for self := range members {
		boards = append(boards, New(memory, members, self, wake))
	}
	return boards
}

// Members map the board at any moment, and run at any speeds.
func TestAllBeginToUseTheBoardAtOneCall(t *testing.T) {
	const members = 3
	for seed := range uint64(100) {
		random, boards := rand.New(rand.NewPCG(seed, 0)), views(members, nil)
		var calls, maps, first [members]uint64
		for i := range maps {
			maps[i] = random.Uint64N(100)
		}
		for slices.Contains(first[:], 0) {
			i := random.IntN(members)
			for range random.IntN(40) {
				calls[i]++
				admitted := calls[i] >= maps[i] && boards[i].Admit(calls[i])
				if admitted && first[i] == 0 {
					first[i] = calls[i]
				} else if !admitted && first[i] != 0 {
					t.Fatalf("seed %d: member %d went back to messages", seed, i)
				}
			}
		}
		if slices.Min(first[:]) != slices.Max(first[:]) {
			t.Fatalf("seed %d: they began at calls %v", seed, first)
		}
	}
}

func TestAPostStaysUntilAllHaveFinishedWithIt(t *testing.T) {
	for long, room := range map[bool]int{false: cellCount, true: slotCount} {
		var woken []int
		boards := views(2, func(member int) { woken = append(woken, member) })
		var writer, reader Cursor
		boards[0].Reserve(&writer, room+1, Call{})
		boards[1].Reserve(&reader, room+1, Call{})
		posts := 0
		for memory, ok := writer.Begin(long, true); ok; memory, ok = writer.Begin(long, true) {
			posts++
			memory[Offset(0, long)] = byte(posts)
			writer.Publish()
			writer.End()
		}
		if writer.AskForWake(); posts != room || writer.Awaited() != 1 || writer.Ready() {
			t.Fatalf("after %d posts the writer waits for member %d", posts, writer.Awaited())
		}
		memory, _ := reader.Begin(long, false)
		if ok, alike := reader.Posted(0); !ok || !alike || memory[Offset(0, long)] != 1 {
			t.Fatalf("the first post is there: %t, alike: %t", ok, alike)
		}
		if reader.End(); !writer.Ready() || !slices.Equal(woken, []int{0}) {
			t.Errorf("the reader has moved on, and woken %v", woken)
		}
	}
}

func TestAnEarlierMismatchShowsInALaterPost(t *testing.T) {
	boards := views(2, nil)
	var cursors [2]Cursor
	for tag := range 3 {
		for i, b := range boards {
			call := Call{Tag: tag, Stamp: 7}
			if tag == 1 {
				call.Stamp += uint64(i)
			}
			b.Record(call)
			b.Reserve(&cursors[i], 1, call)
			cursors[i].Begin(false, true)
			cursors[i].Publish()
		}
		if ok, alike := cursors[0].Posted(1); !ok || alike != (tag == 0) {
			t.Errorf("call %d is posted: %t, alike: %t", tag, ok, alike)
		}
		cursors[0].End()
		cursors[1].End()
	}
	if clash, _ := boards[0].FindClash(2); clash != (Clash{Member: 1, Tag: 1, Theirs: 8, Ours: 7}) {
		t.Errorf("found %+v", clash)
	}
}
