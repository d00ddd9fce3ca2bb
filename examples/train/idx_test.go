package main

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

func TestBadFiles(t *testing.T) {
	s := stripes(3, 1)
	pictures, labels := idx(s.pixels, 0x803, 3, side, side), idx(s.labels, 0x801, 3)
	damaged := gzipped(pictures)
	damaged[len(damaged)-6]++
	for want, files := range map[string][2][]byte{
		"images is cut off after 2 of its 3 items": {pictures[:len(pictures)-1], labels},
		"images is cut off after 0 of its 4000000": {idx(nil, 0x803, 4_000_000, side, side), labels},
		"images is cut off;":                       {gzipped(pictures)[:500], labels},
		"labels is cut off;":                       {pictures, nil},
		"images is damaged":                        {damaged, labels},
		"labels goes on after the 3 items":         {pictures, append(slices.Clone(labels), 0)},
		"labels is not the MNIST-format file":      {pictures, pictures},
		"images is not the MNIST-format file":      {[]byte("<!DOCTYPE html><html>"), labels},
		"32×32 pixels":                             {idx(nil, 0x803, 1, 32, 32), labels},
		"has 4294967295 items":                     {pictures, idx(nil, 0x801, 1<<32-1)},
		"has 3 images, but labels has 2 labels":    {pictures, idx(s.labels[:2], 0x801, 2)},
		"image 1 the label 10":                     {pictures, idx([]byte{0, 10, 0}, 0x801, 3)},
	} {
		if _, err := parseImages(file{"images", files[0]}, file{"labels", files[1]}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	labels := stripes(40, 1).labels
	for _, whole := range [][]byte{idx(labels, 0x801, 40), gzipped(idx(labels, 0x801, 40))} {
		if got, err := parseIDX(whole); err != nil || !bytes.Equal(got, labels) {
			t.Fatal(got, err)
		}
		for i := range whole {
			if _, err := parseIDX(whole[:i]); err == nil || !strings.Contains(err.Error(), "cut off") {
				t.Errorf("the first %d of %d bytes gave %v", i, len(whole), err)
			}
		}
	}
}

func FuzzIDX(f *testing.F) {
	s := stripes(1, 1)
	f.Add(idx(s.pixels, 0x803, 1, side, side), gzipped(idx(s.labels, 0x801, 1)))
	f.Fuzz(func(t *testing.T, pictures, labels []byte) {
		s, err := parseImages(file{"images", pictures}, file{"labels", labels})
		if err == nil && (len(s.pixels) != s.len()*pixels || slices.Max(s.labels) >= classes) {
			t.Fatalf("accepted %d pixels with the labels %v", len(s.pixels), s.labels)
		}
	})
}
