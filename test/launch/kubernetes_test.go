package launch

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/gompirun/gompi/test/lab"
	"github.com/gompirun/gompi/test/testkit"
)

// The server runs in the lab, which has no route out. With no kubelet, it starts no pod.
func TestAnAPIServerAcceptsTheManifests(t *testing.T) {
	if !testkit.Full() {
		t.Skip("needs GOMPI_TEST=full")
	}
	prefix := testkit.NeedPeer(t, "kubernetes")
	l := lab.Up(t, lab.Open, lab.Open)
	u := newUser(t).at(l, "a1")
	u.start("openssl", "genrsa", "-out", "accounts.key", "2048").exits(0)
	l.WriteFile("a1", "tokens", "token,admin,1,system:masters\n")
	l.Start("a1", prefix+"/bin/etcd", "--log-level=error", "--listen-client-urls=http://127.0.0.1:2379", "--advertise-client-urls=http://127.0.0.1:2379")
	l.Start("a1", prefix+"/bin/kube-apiserver", "--etcd-servers=http://127.0.0.1:2379", "--cert-dir=/srv", "--token-auth-file=tokens",
		"--service-cluster-ip-range=10.96.0.0/24", "--service-account-issuer=lab",
		"--service-account-key-file=accounts.key", "--service-account-signing-key-file=accounts.key")
	kubectl := []string{prefix + "/bin/kubectl", "--server=https://127.0.0.1:6443", "--token=token", "--insecure-skip-tls-verify", "--cache-dir=/srv/cache"}
	run := func(args ...string) *job { return u.start(slices.Concat(kubectl, args)...) }
	if !eventually(func() bool { return u.command(append(kubectl, "get", "namespace", "default")...).Run() == nil }) {
		t.Fatal("the server did not come up")
	}
	run("create", "-f", filepath.Join(testkit.Root(), "test", "launch", "testdata", "mpijob-crd.yaml")).exits(0)
	run("wait", "--for=condition=established", "crd/mpijobs.kubeflow.org").exits(0)
	run("apply", "--validate=strict", "--warnings-as-errors", "-f", filepath.Join(testkit.Root(), "deploy")).
		prints("service/hello created", "job.batch/hello created", "mpijob.kubeflow.org/hello created")
	run("get", "mpijob", "hello", "-o", "jsonpath={.spec.runPolicy.cleanPodPolicy}").prints("Running")
}
