package journal

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"os"
	"runtime/debug"
)

// build describes this program in JSON, so that results can be traced to the code that made them.
// It leaves out what it cannot learn.
func build() string {
	about := map[string]string{}
	if info, ok := debug.ReadBuildInfo(); ok {
		about["go"], about["path"], about["version"] = info.GoVersion, info.Path, info.Main.Version
		for _, setting := range info.Settings {
			if name, wanted := buildSettings[setting.Key]; wanted {
				about[name] = setting.Value
			}
		}
	}
	if digest, err := digestOfProgram(); err == nil {
		about["sha256"] = digest
	}
	text, _ := json.Marshal(about) // strings always encode
	return string(text)
}

var buildSettings = map[string]string{
	"vcs.revision": "revision", "vcs.modified": "modified", "GOOS": "os", "GOARCH": "arch", "-tags": "tags",
}

func digestOfProgram() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer program.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, program)
	return hex.EncodeToString(hash.Sum(nil)), err
}
