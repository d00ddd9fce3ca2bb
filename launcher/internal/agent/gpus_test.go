package agent

import (
	"strings"
	"testing"
)

const threeCards = "T4, GPU-aa11, Default\nV100, GPU-bb22, Exclusive_Process\nH100, GPU-cc33, Prohibited\n"

func TestOnlyUsableGPUsCount(t *testing.T) {
	for env, want := range map[string]string{
		"":                               "T4 V100",
		"CUDA_VISIBLE_DEVICES=":          "",
		"CUDA_VISIBLE_DEVICES=1,2":       "V100",
		"CUDA_VISIBLE_DEVICES=0,-1,1":    "T4",
		"CUDA_VISIBLE_DEVICES=GPU-bb,0":  "V100 T4",
		"CUDA_VISIBLE_DEVICES=NoDevFile": "",
		"CUDA_VISIBLE_DEVICES=0 CUDA_VISIBLE_DEVICES=1": "V100",
	} {
		if got := strings.Join(usableOf(threeCards, strings.Fields(env)), " "); got != want {
			t.Errorf("with %q the job may use %q, want %q", env, got, want)
		}
	}
}

func FuzzUsableGPUs(f *testing.F) {
	f.Add(threeCards, "0,GPU-bb,MIG-1")
	f.Fuzz(func(t *testing.T, listing, list string) {
		if got := usableOf(listing, []string{"CUDA_VISIBLE_DEVICES=" + list}); len(got) > strings.Count(list, ",")+1 {
			t.Errorf("%q makes %q visible", list, got)
		}
	})
}
