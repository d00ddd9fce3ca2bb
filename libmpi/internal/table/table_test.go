package table

import (
	"slices"
	"testing"
)

func TestACollectiveHasSixNames(t *testing.T) {
	functions, err := parse("# Collectives\r\nBcast+ collective &share rank comm\r\n")
	var names []string
	for _, f := range functions {
		names = append(names, f.Names()...)
	}
	want := []string{"MPI_Bcast", "MPI_Bcast_c", "MPI_Ibcast", "MPI_Ibcast_c", "MPI_Bcast_init", "MPI_Bcast_init_c"}
	if err != nil || !slices.Equal(names, want) {
		t.Errorf("got %v, %v", names, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Send+ &buffer rank >request -int:long = x\nunsupported File_open MPIX_A+")
	f.Fuzz(func(t *testing.T, text string) {
		functions, _ := parse(text)
		for _, function := range functions {
			for _, p := range function.Params {
				if len(p.CTypes(false)) == 0 && p.Kind != "large" {
					t.Errorf("accepted %+v", p)
				}
			}
		}
	})
}
