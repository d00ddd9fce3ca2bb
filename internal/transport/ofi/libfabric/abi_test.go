package libfabric

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

// TestDeclarationsMatchTheRealHeaders prints every constant and field of abi.h, once by that and once by libfabric's headers.
func TestDeclarationsMatchTheRealHeaders(t *testing.T) {
	cc := testkit.NeedProgram(t, "cc", "build-essential")
	if _, err := os.Stat("/usr/include/rdma/fabric.h"); err != nil {
		testkit.Missing(t, "libfabric's headers (Debian package libfabric-dev)")
	}
	text, err := os.ReadFile("abi.h")
	if err != nil {
		t.Fatal(err)
	}
	var values []string
	for _, constant := range regexp.MustCompile(`#define (\w+)`).FindAllStringSubmatch(string(text), -1) {
		values = append(values, constant[1])
	}
	parameters, field := regexp.MustCompile(`\)\(.*\)|\[\d+\]`), regexp.MustCompile(`(\w+)[,;]`)
	for _, s := range regexp.MustCompile(`(?s)(struct \w+) \{(.*?)\};`).FindAllStringSubmatch(string(text), -1) {
		for _, f := range field.FindAllStringSubmatch(parameters.ReplaceAllString(s[2], ""), -1) {
			values = append(values, fmt.Sprintf("offsetof(%s, %s)", s[1], f[1]), fmt.Sprintf("sizeof(((%s *)0)->%s)", s[1], f[1]))
		}
	}
	for _, whole := range []string{"fi_context2", "fi_av_attr", "fi_cq_attr", "fi_cq_msg_entry"} {
		values = append(values, "sizeof(struct "+whole+")")
	}
	printAll := func(headers ...string) []string {
		source := "#include <stdio.h>\n#include <" + strings.Join(headers, ">\n#include <") + ">\nint main(void) {\n"
		for _, value := range values {
			source += fmt.Sprintf("printf(\"%%llu\\n\", (unsigned long long)(%s));\n", value)
		}
		program := filepath.Join(t.TempDir(), "print")
		build := exec.Command(cc, "-I.", "-o", program, "-xc", "-")
		build.Stdin = strings.NewReader(source + "}\n")
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		out, err := exec.Command(program).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.Fields(string(out))
	}
	ours, theirs := printAll("abi.h"), printAll("rdma/fi_cm.h", "rdma/fi_rma.h", "rdma/fi_errno.h")
	for i, value := range values {
		if ours[i] != theirs[i] {
			t.Errorf("%s is %s, and in libfabric %s", value, ours[i], theirs[i])
		}
	}
}
