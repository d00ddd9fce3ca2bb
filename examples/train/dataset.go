package main

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gompirun/gompi/mpi"
)

// dataset is what one rank has of the data.
type dataset struct {
	dir            string
	files          [2]file // the training images and labels
	digest         uint32  // of the training set; 0 until there is one
	training, test images
}

// openDataset reads the files in dir. A rank that is not the first can do without them.
func openDataset(dir string, first bool) (*dataset, error) {
	d := &dataset{dir: dir}
	files, err := readFiles(dir, "train")
	if err == nil {
		err = d.parse(files)
	}
	if !first {
		return d, nil
	}
	if err == nil {
		_, err = d.testSet()
	}
	return d, err
}

func (d *dataset) parse(files [2]file) error {
	training, err := parseImages(files[0], files[1])
	if err == nil {
		d.files, d.training = files, training
		d.digest = crc32.Update(crc32.ChecksumIEEE(training.pixels), crc32.IEEETable, training.labels) | 1
	}
	return err
}

func (d *dataset) testSet() (images, error) {
	if d.test.len() > 0 {
		return d.test, nil
	}
	files, err := readFiles(d.dir, "t10k")
	if err == nil {
		d.test, err = parseImages(files[0], files[1])
	}
	return d.test, err
}

// share broadcasts the first rank's training files, unless every rank has the same
// images already. They cross to each facet once, still gzipped.
func (d *dataset) share(c *mpi.Comm) error {
	digests, err := mpi.AllgatherValue(c, d.digest)
	if err != nil {
		return err
	}
	if digests[0] == 0 {
		return errors.New("the rank that had the data set is lost")
	}
	if slices.Min(digests) == slices.Max(digests) {
		return nil
	}
	var files [2]file
	for i, f := range d.files {
		if files[i].contents, err = mpi.BcastSlice(c, f.contents, 0); err != nil {
			return err
		}
	}
	if d.digest != digests[0] {
		if err := d.parse(files); err != nil {
			return err
		}
	}
	return c.Barrier() // a send returns before it has arrived, and the clock must not start until then
}

func readFiles(dir, set string) (files [2]file, err error) {
	for i, name := range []string{set + "-images-idx3-ubyte", set + "-labels-idx1-ubyte"} {
		if files[i], err = readFile(dir, name); err != nil {
			break
		}
	}
	return files, err
}

// readFile also tries the name with a dot before "idx", which some archives unpack to.
func readFile(dir, name string) (file, error) {
	dotted := strings.Replace(name, "-idx", ".idx", 1)
	for _, candidate := range []string{name + ".gz", name, dotted + ".gz", dotted} {
		path := filepath.Join(dir, candidate)
		if contents, err := os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
			return file{path, contents}, err
		}
	}
	return file{}, fmt.Errorf("%s has no %s or %[2]s.gz: run `sudo apt install dataset-fashion-mnist`, or download the four files "+
		"from https://github.com/zalandoresearch/fashion-mnist and name their folder with -data", dir, name)
}
