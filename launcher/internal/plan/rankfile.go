package plan

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	rankLine = regexp.MustCompile(`(?i)^rank\s+(\d+)\s*=\s*(\S+)(?:\s+slots?\s*=\s*([\d\s*:;,-]+))?$`)
	// relativeHost stands for one of the job's hosts, by position.
	relativeHost = regexp.MustCompile(`^\+[nN](\d{1,9})$`)
	// rankmapVector is hydra's short form: (first host, hosts, ranks on each), repeated.
	rankmapVector = regexp.MustCompile(`\((\d+),(\d+),(\d+)\)`)
)

// ReadRankfile reads lines such as "rank 0=node1 slot=1:0-2".
func ReadRankfile(path string) ([]Placement, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, fmt.Errorf("reading the rankfile: %w", err)
	}
	return parseRankfile(path, text)
}

func parseRankfile(source, text string) ([]Placement, error) {
	byRank := map[int]Placement{}
	for number, line := range contentLines(text) {
		match := rankLine.FindStringSubmatch(line)
		if match == nil {
			return nil, fmt.Errorf("%s:%d: expected a line such as: rank 0=node1 slot=0-3", source, number)
		}
		rank, err := strconv.Atoi(match[1])
		p := Placement{Host: match[2], Slots: strings.Join(strings.Fields(match[3]), "")}
		if _, twice := byRank[rank]; twice {
			err = fmt.Errorf("rank %d is given twice", rank)
		} else if err == nil && !relativeHost.MatchString(p.Host) {
			err = checkHostName(p.Host)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", source, number, err)
		}
		byRank[rank] = p
	}
	var all []Placement
	for rank := range max(len(byRank), 1) {
		p, given := byRank[rank]
		if !given {
			return nil, fmt.Errorf("%s has no line for rank %d", source, rank)
		}
		all = append(all, p)
	}
	return all, nil
}

// ParseRankmap reads hydra's list of each rank's host, by position: "0,1,1" or "(vector,(0,2,4))".
func ParseRankmap(text string) ([]Placement, error) {
	text = strings.ReplaceAll(text, " ", "")
	var all []Placement
	add := func(host, ranks int) {
		for ; ranks > 0 && len(all) <= MaxRanks; ranks-- {
			all = append(all, Placement{Host: "+n" + strconv.Itoa(host)})
		}
	}
	if !strings.HasPrefix(text, "(vector,") {
		hosts, err := ParseRanges(text)
		for _, host := range hosts {
			add(host, 1)
		}
		return all, err
	}
	for _, block := range rankmapVector.FindAllStringSubmatch(text, -1) {
		n, err := ParseRanges(strings.Join(block[1:], ","))
		if err != nil {
			return nil, err
		}
		for i := range n[1] {
			add(n[0]+i, n[2])
		}
	}
	if all == nil || len(all) > MaxRanks {
		return nil, fmt.Errorf("%q is not a map of 1 to %d ranks, such as 0,1,1 or (vector,(0,2,4))", text, MaxRanks)
	}
	return all, nil
}

// Sequence places a rank on the host of each entry.
func Sequence(entries []Host) []Placement {
	all := make([]Placement, len(entries))
	for i, entry := range entries {
		all[i].Host = entry.Name
	}
	return all
}

// placeFixed gives the first of the fixed places to the programs, in order.
func (f *Facet) placeFixed(hosts []Host) ([]Placement, error) {
	var placements []Placement
	counts := map[string]int{}
	for program, p := range f.Programs {
		left := f.Mapping.Fixed[len(placements):]
		if p.Ranks > len(left) || len(left) == 0 {
			return nil, fmt.Errorf("the rankfile or map places only %d ranks: add lines, or ask for fewer", len(f.Mapping.Fixed))
		}
		if p.Ranks > 0 {
			left = left[:p.Ranks]
		}
		for _, place := range left {
			if match := relativeHost.FindStringSubmatch(place.Host); match != nil {
				i, _ := strconv.Atoi(match[1])
				if i >= len(hosts) {
					return nil, fmt.Errorf("rank %d is placed on host number %d, but the job has %d, counted from 0", len(placements), i, len(hosts))
				}
				place.Host = hosts[i].Name
			}
			if counts[place.Host]++; counts[place.Host] > maxRanksPerHost {
				return nil, tooManyOn(place.Host)
			}
			place.Program = program
			placements = append(placements, place)
		}
	}
	return placements, nil
}
