package agent

import (
	"context"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// usableGPUs returns the models of the GPUs that ranks with the given environment may use.
func usableGPUs(env []string) []string {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	out, err := exec.CommandContext(ctx, "nvidia-smi", "--query-gpu=name,uuid,compute_mode", "--format=csv,noheader").Output()
	if err != nil {
		return nil // a host without a working driver has no GPU that a job could use
	}
	return usableOf(string(out), env)
}

type card struct{ model, uuid, mode string }

func usableOf(listing string, env []string) (models []string) {
	var cards []card
	for line := range strings.Lines(listing) {
		if fields := append(strings.Split(strings.TrimSpace(line), ", "), "", ""); fields[0] != "" {
			cards = append(cards, card{fields[0], fields[1], fields[2]})
		}
	}
	for _, setting := range slices.Backward(env) {
		if list, found := strings.CutPrefix(setting, "CUDA_VISIBLE_DEVICES="); found {
			cards = visible(cards, list)
			break
		}
	}
	for _, c := range cards {
		if c.mode != "Prohibited" {
			models = append(models, c.model)
		}
	}
	return models
}

// visible follows CUDA: an entry is an index or the start of a UUID, and one that names no card ends the list.
func visible(cards []card, list string) (chosen []card) {
	taken := map[int]bool{}
	for entry := range strings.SplitSeq(list, ",") {
		entry = strings.TrimSpace(entry)
		index, err := strconv.Atoi(entry)
		switch {
		case strings.HasPrefix(entry, "MIG-") && len(cards) > 0:
			chosen = append(chosen, cards[0]) // the listing does not say which card has the instance
			continue
		case err != nil:
			index = slices.IndexFunc(cards, func(c card) bool { return entry != "" && strings.HasPrefix(c.uuid, entry) })
		}
		if index < 0 || index >= len(cards) || taken[index] {
			break
		}
		chosen, taken[index] = append(chosen, cards[index]), true
	}
	return chosen
}
