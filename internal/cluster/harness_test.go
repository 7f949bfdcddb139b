package cluster_test

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pulumi-k8s-lsp/internal/testenv"
)

type object = map[string]any

// world is a real API server with admission on loopback, and the product to ask it with.
type world struct {
	binary, auditLog string
	// admin may do anything, reader what the manual's role allows, and nobody nothing.
	admin, reader, nobody string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(text)
}

func save(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o600)))
	return path
}

func newWorld(t *testing.T) *world {
	folder := t.TempDir()
	w := &world{auditLog: filepath.Join(folder, "audit.log")}
	policy := save(t, folder, "audit.yaml", "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: None, users: ['system:apiserver']}, {level: Metadata}]")
	w.admin = testenv.APIServer(t, "1.34.3", "--enable-admission-plugins", "PodNodeSelector,ServiceAccount",
		"--feature-gates", "MutatingAdmissionPolicy=true", "--runtime-config", "admissionregistration.k8s.io/v1beta1=true",
		"--audit-policy-file", policy, "--audit-log-path", w.auditLog)

	webhook := httptest.NewTLSServer(http.HandlerFunc(admit))
	t.Cleanup(webhook.Close)
	authority := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: webhook.Certificate().Raw}))
	// The reader gets exactly the role that the docs give.
	role := regexp.MustCompile("apiVersion: rbac[^`]*").FindString(read(t, testenv.Root(t), "docs", "cluster.md"))
	setup := strings.NewReplacer("WEBHOOK_URL", webhook.URL, "WEBHOOK_AUTHORITY", authority).Replace(read(t, "testdata", "cluster.yaml"))
	// No controller runs to make these.
	for _, namespace := range []string{"default", "team", "limited", "strict", "meshed", "rationed"} {
		setup += fmt.Sprintf("---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: %s}}\n", namespace)
	}
	w.kubectl(t, role+"---\n"+setup, "apply", "-f", "-")
	w.kubectl(t, "", "patch", "-n", "rationed", "quota", "ration", "--subresource", "status", "-p", `{"status": {"hard": {"pods": "0"}, "used": {"pods": "0"}}}`)
	w.reader = w.withToken(t, w.kubectl(t, "", "create", "token", "reader"))
	w.nobody = w.withToken(t, w.kubectl(t, "", "create", "token", "default"))
	w.binary = testenv.Binary(t)

	// The server takes a moment to act on a new policy, webhook or CRD.
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(200 * time.Millisecond) {
		got := w.lint(t, w.admin, files{"ready.yaml": read(t, "testdata", "ready.yaml")})
		if got.Summary.Errors == 2 && got.status == 1 && strings.Contains(got.stdout, "cluster-adds-field") && !strings.Contains(got.stdout, "does not serve") {
			return w
		} else if time.Now().After(deadline) {
			t.Fatalf("admission did not start: %s%s", got.stdout, got.stderr)
		}
	}
}

func (w *world) kubectl(t *testing.T, input string, args ...string) string {
	t.Helper()
	command := exec.Command(filepath.Join(filepath.Dir(w.admin), "kubectl"), append([]string{"--kubeconfig", w.admin, "--cache-dir", filepath.Dir(w.auditLog)}, args...)...)
	var stderr strings.Builder
	command.Stdin, command.Stderr = strings.NewReader(input), &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("kubectl %q: %v: %s", args, err, &stderr)
	}
	return strings.TrimSpace(string(output))
}

func (w *world) withToken(t *testing.T, token string) string {
	return save(t, t.TempDir(), "kubeconfig", regexp.MustCompile(`token: "\w+"`).ReplaceAllString(read(t, w.admin), `token: "`+token+`"`))
}

// admit is the cluster's webhook. It changes Pods, and judges other objects by their annotation "ask".
func admit(out http.ResponseWriter, in *http.Request) {
	var review struct {
		Request struct {
			UID    string
			Object struct {
				Kind     string
				Data     map[string][]byte
				Metadata struct{ Annotations map[string]string }
				Spec     struct{ Volumes []object }
			}
		}
	}
	_ = json.NewDecoder(in.Body).Decode(&review)
	sent, response := review.Request.Object, object{"uid": review.Request.UID, "allowed": true}
	deny := func(format string, args ...any) {
		response["allowed"], response["status"] = false, object{"message": fmt.Sprintf(format, args...)}
	}
	switch ask := sent.Metadata.Annotations["ask"]; {
	case ask == "echo":
		deny("weak password %s, or %s", sent.Data["password"], base64.StdEncoding.EncodeToString(sent.Data["password"]))
	case ask == "volumes":
		deny("saw %v", sent.Spec.Volumes[0])
	case ask == "side-effects":
		deny("dry runs are not supported")
	case ask == "warning":
		response["warnings"] = []string{"this team is over budget"}
	case ask == "crash":
		out.WriteHeader(http.StatusInternalServerError)
		return
	case sent.Kind == "Pod":
		response["patchType"], response["patch"] = "JSONPatch", []byte(`[
			{"op": "replace", "path": "/spec/containers/0/image", "value": "mirror.test/web:1"},
			{"op": "add", "path": "/spec/containers/0", "value": {"name": "proxy", "image": "proxy:2", "env": [{"name": "KEY", "value": "injected-credential"}]}},
			{"op": "add", "path": "/spec/securityContext/runAsUser", "value": 1000}]`)
	}
	_ = json.NewEncoder(out).Encode(object{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response})
}

type files map[string]string

// result is a run of the product, with its JSON report if it printed one.
type result struct {
	status         int
	stdout, stderr string
	files          files
	Findings       []struct {
		File, Rule, Severity, Message string
		Start                         struct{ Line, Column int }
	}
	Summary struct{ Errors, Unchecked int }
	Cluster struct {
		Context  string
		Judged   int
		Complete bool
		Notes    []string
	}
}

func (w *world) run(t *testing.T, folder string, given files, args ...string) *result {
	t.Helper()
	for name, text := range given {
		save(t, folder, name, text)
	}
	var stdout, stderr strings.Builder
	command := exec.CommandContext(t.Context(), w.binary, args...)
	command.Dir, command.Stdout, command.Stderr = folder, &stdout, &stderr
	command.Env = append(os.Environ(), "KUBECONFIG="+filepath.Join(folder, "no-kubeconfig"))
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	got := &result{status: command.ProcessState.ExitCode(), stdout: stdout.String(), stderr: stderr.String(), files: given}
	if slices.Contains(args, "json") {
		must(t, json.Unmarshal([]byte(got.stdout), got))
	}
	return got
}

func (w *world) lint(t *testing.T, kubeconfig string, given files) *result {
	t.Helper()
	return w.run(t, t.TempDir(), given, "lint", "--cluster", "--kubeconfig", kubeconfig, "--output", "json")
}

// expect demands the exit status and exactly these findings, each as "severity rule | text at its start | parts of the message...".
func (r *result) expect(t *testing.T, status int, want ...string) *result {
	t.Helper()
	matches := r.status == status && len(r.Findings) == len(want)
	var got []string
	for i, finding := range r.Findings {
		at := strings.Split(r.files[finding.File], "\n")[finding.Start.Line-1][finding.Start.Column-1:]
		if got = append(got, fmt.Sprintf("%s %s | %s | %s", finding.Severity, finding.Rule, at, finding.Message)); matches {
			parts := strings.Split(want[i], " | ")
			matches = parts[0] == finding.Severity+" "+finding.Rule && strings.HasPrefix(at, parts[1]) && hasAll(finding.Message, parts[2:]...)
		}
	}
	if !matches {
		t.Errorf("got status %d and\n%s\n%s\nwant status %d and\n%s", r.status, strings.Join(got, "\n"), r.stderr, status, strings.Join(want, "\n"))
	}
	return r
}

// says demands exactly one line of standard error that has all the parts.
func (r *result) says(t *testing.T, parts ...string) {
	t.Helper()
	if lines := slices.DeleteFunc(strings.Split(r.stderr, "\n"), func(line string) bool { return !hasAll(line, parts...) }); len(lines) != 1 {
		t.Errorf("want one line with %q in:\n%s", parts, r.stderr)
	}
}

func hasAll(text string, parts ...string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}

// deployment returns a manifest with some more lines in its Pod's spec.
func deployment(name, namespace string, lines ...string) string {
	return fmt.Sprintf(`---
apiVersion: apps/v1
kind: Deployment
metadata: {name: %s, namespace: %s}
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: web:1
          ports: [{containerPort: 80}]
      %s
`, name, namespace, strings.Join(lines, "\n      "))
}
