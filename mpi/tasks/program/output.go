package program

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/gompirun/gompi/mpi/tasks"
)

const (
	stdoutName = "stdout"
	stderrName = "stderr"
	// textSize is small enough for the journal to spell out.
	textSize = 4000
	// outputChunk is how much of its output a rank sends at a time.
	outputChunk = 1 << 20
)

// Output is what a program wrote to one stream.
type Output struct {
	// Text is all of it or, if there is a File, its last 4,000 bytes.
	Text string
	// File has all of a longer output.
	File tasks.File
}

// Open reads all of the output.
func (o Output) Open() (io.ReadCloser, error) {
	if o.File == (tasks.File{}) {
		return io.NopCloser(strings.NewReader(o.Text)), nil
	}
	return o.File.Open()
}

func (o Output) excerpt() string {
	if text := strings.TrimSpace(o.Text); text != "" {
		return "; its output ends:\n" + text
	}
	return ""
}

// gatherOutput adds the other ranks' files to rank 0's, and returns the whole there.
func (m *team) gatherOutput(path string) (o Output, err error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return o, err
	}
	defer file.Close()
	if m.rank > 0 {
		return o, m.sendOutput(file)
	}
	for from := 1; from < m.size; from++ {
		if err := m.receiveOutput(file, from); err != nil {
			return o, err
		}
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return o, err
	}
	text := make([]byte, min(size, textSize))
	if _, err := file.ReadAt(text, size-int64(len(text))); err != nil {
		return o, err
	}
	if o.Text = string(text); size > textSize {
		o.Text = strings.ToValidUTF8(o.Text, "")
		o.File, err = tasks.NewFile(m.task, path)
	}
	return o, err
}

// sendOutput ends with an empty message.
func (m *team) sendOutput(from io.Reader) error {
	chunk := make([]byte, outputChunk)
	for {
		n, err := from.Read(chunk)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if err := send(m.steady, chunk[:n], 0); err != nil || n == 0 {
			return err
		}
	}
}

func (m *team) receiveOutput(to io.Writer, from int) error {
	for {
		chunk, err := receive(m.steady, from)
		if err != nil || len(chunk) == 0 {
			return err
		}
		if _, err := to.Write(chunk); err != nil {
			return err
		}
	}
}
