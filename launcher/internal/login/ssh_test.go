package login

import "testing"

func TestLoginsDoubleEachRoundUntilOneIsTurnedAway(t *testing.T) {
	var w window
	round := func(turnedAway bool) (logins int) {
		for logins == 0 || len(w.places) > 0 {
			if err := w.enter(t.Context()); err != nil {
				t.Fatal(err)
			}
			logins++
		}
		for i := range logins {
			refused := turnedAway && i == 0
			w.leave(!refused, refused)
		}
		return logins
	}
	for i, want := range []int{8, 16, 32, 64, 128, 128, 8, 8} {
		if got := round(i == 5); got != want {
			t.Errorf("round %d has %d logins, want %d", i, got, want)
		}
	}
}
