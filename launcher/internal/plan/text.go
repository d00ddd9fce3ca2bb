package plan

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize limits job files, hostfiles and key files.
const MaxFileSize = 4 << 20

// ReadText reads a file as UTF-8, or as its byte order mark says.
func ReadText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return decodeText(path, file)
}

func decodeText(source string, r io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), MaxFileSize+1))
	if len(text) > MaxFileSize {
		return "", fmt.Errorf("%s is larger than the limit of %d MiB", source, MaxFileSize>>20)
	}
	return string(text), err
}

// Lines splits text at the line ends of any system.
func Lines(text string) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
}

// ParseCount reads a number of ranks, slots or the like.
func ParseCount(text string) (int, error) {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < 1 || n > MaxRanks {
		return 0, fmt.Errorf("%q is not a whole number from 1 to %d", text, MaxRanks)
	}
	return n, nil
}

// ParseDuration reads "90s" or "2m", or a bare number of seconds.
func ParseDuration(text string) (time.Duration, error) {
	compact := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if _, err := strconv.ParseFloat(compact, 64); err == nil {
		compact += "s"
	}
	d, err := time.ParseDuration(compact)
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("%q is not a time such as 90s or 2m", text)
	}
	return d, nil
}

// ParseRate reads bits per second, such as "200Mbit/s" or "1.5 Gbps". It refuses
// bytes and bare numbers, either of which could be off by a large factor.
func ParseRate(text string) (int64, error) {
	compact := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	compact = strings.NewReplacer("bits", "bit", "bps", "bit", "/s", "").Replace(compact)
	for suffix, scale := range map[string]float64{"kbit": 1e3, "mbit": 1e6, "gbit": 1e9} {
		number, ok := strings.CutSuffix(compact, suffix)
		n, err := strconv.ParseFloat(number, 64)
		if ok && err == nil && n*scale >= 1e3 && n*scale < math.MaxInt64 && !strings.Contains(text, "Bps") {
			return int64(n * scale), nil
		}
	}
	return 0, fmt.Errorf("%q is not a rate in kbit/s, Mbit/s or Gbit/s, such as 200Mbit/s", text)
}

func parseMemory(text string) (uint64, error) {
	size, err := humanize.ParseBytes(text)
	if err != nil || size < 1<<20 || strings.Contains(text, ",") {
		return 0, fmt.Errorf("%q is not a size such as 64GiB", text)
	}
	return size, nil
}

// ParseLanes reads the kind of lanes that links use.
func ParseLanes(text string) (string, error) {
	switch lanes := strings.ToLower(text); lanes {
	case "auto", "quic", "tcp":
		return lanes, nil
	}
	return "", fmt.Errorf("%q is not auto, quic or tcp", text)
}

// Between double quotes, a backslash before any other character stands for itself.
var quotedEscapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, "$", "\\`", "`", "\\\n", "")

// shellPiece returns the quoted string, escaped byte or plain byte that begins text. An unmatched quote is plain.
func shellPiece(text string) string {
	switch first := text[0]; first {
	case '\\':
		return text[:min(len(text), 2)]
	case '\'', '"':
		for i := 1; i < len(text); i++ {
			if text[i] == first {
				return text[:i+1]
			} else if text[i] == '\\' && first == '"' {
				i++
			}
		}
	}
	return text[:1]
}

// SplitCommand splits text into words by the shell's quoting rules, and expands nothing.
func SplitCommand(text string) ([]string, error) {
	var words, pieces []string
	for rest := text + "\n\n"; rest != ""; { // the first may continue a line, and the second ends the last word
		piece := shellPiece(rest)
		switch rest = rest[len(piece):]; {
		case piece == "\\\n":
		case piece == `'` || piece == `"`:
			return nil, fmt.Errorf("%.200q has an unmatched quote", text)
		case len(piece) == 1 && strings.Contains(";&|<>()", piece):
			return nil, fmt.Errorf("%.200q is not run by a shell: quote its %s, or use sh -c '...'", text, piece)
		case len(piece) == 1 && strings.Contains(" \t\r\n", piece):
			if len(pieces) > 0 {
				words, pieces = append(words, strings.Join(pieces, "")), pieces[:0]
			}
		case piece[0] == '\'':
			pieces = append(pieces, piece[1:len(piece)-1])
		case piece[0] == '"':
			pieces = append(pieces, quotedEscapes.Replace(piece[1:len(piece)-1]))
		default:
			pieces = append(pieces, strings.TrimPrefix(piece, `\`))
		}
	}
	if words == nil {
		return nil, errors.New("the command is empty")
	}
	return words, nil
}

// CheckVariable checks NAME or NAME=value.
func CheckVariable(setting string) error {
	name, _, _ := strings.Cut(setting, "=")
	if name == "" || strings.ContainsAny(name, " \t\n") || strings.ContainsRune(setting, 0) {
		return fmt.Errorf("%q is not the name of a variable", name)
	}
	if name == EnvKey || name == EnvRelayToken {
		return fmt.Errorf("%s is for gompirun alone and is never given to ranks", name)
	}
	return nil
}

// The variables that hold a job's secrets.
const (
	EnvKey        = "GOMPI_KEY"
	EnvRelayToken = "GOMPI_RELAY_TOKEN"
)
