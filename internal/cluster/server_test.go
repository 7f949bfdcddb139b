package cluster_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/testenv"
)

// TestAgainstARealServer shares one server. The last two parts must stay last.
func TestAgainstARealServer(t *testing.T) {
	w := newWorld(t)
	for _, part := range []struct {
		name string
		test func(*testing.T)
	}{
		{"node selectors", w.nodeSelectors}, {"Pulumi programs", w.programs}, {"stand-ins", w.standIns},
		{"first deploy", w.firstDeploy}, {"the server's plugins", w.plugins}, {"webhooks", w.webhooks},
		{"live objects", w.liveObjects}, {"offline findings and settings", w.offline}, {"kustomize and Helm", w.tools},
		{"permissions", w.permissions}, {"pulled schemas", w.pulledSchemas},
		{"audit log", w.audit}, {"stopped server", w.stopped},
	} {
		t.Run(part.name, part.test)
	}
}

const (
	addedKey = "warning cluster-adds-field | node | in each Pod, the cluster adds pool=gpu to node | annotation scheduler.alpha.kubernetes.io/node-selector of namespace team"
	mistake  = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: offline}, data: {port: 80}}\n"
)

func (w *world) nodeSelectors(t *testing.T) {
	w.lint(t, w.reader, files{"web.yaml": deployment("web", "team", "nodeSelector: {zone: east}")}).expect(t, 0, addedKey)
	w.lint(t, w.reader, files{"web.yaml": deployment("web", "team", "nodeSelector: {disk: ssd}")}).
		expect(t, 0, addedKey, "warning cluster-no-node | nodeSelector | disk=ssd, pool=gpu")
	w.lint(t, w.reader, files{"web.yaml": deployment("web", "team", "nodeSelector: {pool: cpu}")}).
		expect(t, 1, "error cluster-refuses | nodeSelector | the Pods of this Deployment | conflicts | requires pool=gpu")

	got := w.run(t, t.TempDir(), files{"web.yaml": deployment("web", "null")}, "lint", "--cluster", "--kubeconfig", w.reader, "--context", "local", "-n", "team")
	if !hasAll(got.stdout, "adds pool=gpu to nodeSelector", `context "local"`, "v1.34.3", "judged 1 object") {
		t.Errorf("got:\n%s%s", got.stdout, got.stderr)
	}
}

// program returns a Pulumi program in which names, labels and the port are unknown.
func program(namespace, app, image, more string) files {
	return files{"__main__.py": strings.NewReplacer("NAMESPACE", namespace, "APP", app, "IMAGE", image, "MORE", more).Replace(`import os
import pulumi_kubernetes as k8s

team = k8s.core.v1.Namespace("team", metadata={"name": "team"})
labels = {"app": APP}
k8s.apps.v1.Deployment("web", metadata={"namespace": NAMESPACE}, spec={
    "selector": {"match_labels": labels},
    "template": {"metadata": {"labels": labels}, "spec": {
        MORE
        "containers": [{"name": "web", "image": IMAGE, "ports": [{"container_port": 80}]}],
    }},
})
`)}
}

const unknown = `os.environ["X"]`

func (w *world) programs(t *testing.T) {
	w.lint(t, w.admin, program("team.metadata.name", unknown, unknown, `"node_selector": {"zone": "east"},`)).
		expect(t, 0, strings.Replace(addedKey, "| node |", `| "node_selector" |`, 1))
	w.lint(t, w.admin, program(`"team"`, unknown, unknown, `"node_selector": {"pool": "cpu"},`)).
		expect(t, 1, `error cluster-refuses | "node_selector" | conflicts`)
}

func (w *world) standIns(t *testing.T) {
	w.lint(t, w.admin, program(`"default"`, `"audited"`, `"web:1"`, "")).expect(t, 1, `error cluster-refuses | "template" | images must come from registry.test`)
	w.lint(t, w.admin, program(`"default"`, `"audited"`, unknown, "")).expect(t, 0).says(t, "note", "stand-ins")
	w.lint(t, w.admin, program(`"team"`, `"web"`, `"web:1"`, `"node_selector": {"pool": `+unknown+`},`)).expect(t, 0)
	w.lint(t, w.admin, program(`"team"`, `"web"`, `"web:1"`, `"node_selector": load(),`)).expect(t, 0)
	w.lint(t, w.admin, program(unknown, `"web"`, `"web:1"`, "")).expect(t, 0).says(t, "note", "namespace is unknown")
	w.lint(t, w.admin, files{"web.yaml": deployment("web", "limited", `    resources: {limits: {cpu: "${CPU}"}, requests: {cpu: "${CPU}"}}`)}).expect(t, 0)
}

func (w *world) firstDeploy(t *testing.T) {
	got := w.lint(t, w.admin, files{"all.yaml": read(t, "testdata", "first-deploy.yaml")}).expect(t, 0)
	got.says(t, "note", "ServiceAccount does not exist yet")
	got.says(t, "note", "namespace fresh does not exist yet")
	if got.Cluster.Judged != 12 || !got.Cluster.Complete {
		t.Errorf("all but the Gadget should be judged: %+v", got.Cluster)
	}
	w.lint(t, w.admin, files{"web.yaml": deployment("a", "absent") + deployment("b", "default", "serviceAccountName: lost") +
		"---\n{apiVersion: example.com/v1, kind: Gadget, metadata: {name: c}}"}).expect(t, 1,
		"error cluster-refuses | absent | no namespace absent", `error cluster-refuses | lost | "lost" not found`, "error cluster-refuses | Gadget | does not serve")
}

func (w *world) plugins(t *testing.T) {
	w.lint(t, w.reader, files{"web.yaml": deployment("web", "default", "runtimeClassName: sandbox")}).
		expect(t, 0, "warning cluster-adds-field | spec | sandbox=gvisor to nodeSelector | memory=64Mi to overhead | to tolerations | the RuntimeClass sandbox")
	w.lint(t, w.reader, files{"web.yaml": deployment("web", "limited")}).
		expect(t, 0, `warning cluster-adds-field | name: web | cpu=500m to resources.limits of "web" | cpu=100m to resources.requests | the LimitRange usual`)
	w.lint(t, w.reader, files{"web.yaml": deployment("web", "limited", "    resources: {limits: {cpu: 3}}")}).
		expect(t, 1, "error cluster-refuses | resources | maximum cpu usage per Container is 2")
	w.lint(t, w.reader, files{"web.yaml": deployment("web", "strict", "hostPID: true")}).
		expect(t, 1, "error cluster-refuses | spec | violates PodSecurity | hostPID=true")
	w.lint(t, w.reader, files{"web.yaml": deployment("web", "rationed")}).expect(t, 1, "error cluster-refuses | name: web | exceeded quota: ration")

	relaxed := "---\n{apiVersion: v1, kind: Namespace, metadata: {name: strict, labels: {pod-security.kubernetes.io/enforce: privileged}}}"
	w.lint(t, w.admin, files{"web.yaml": deployment("web", "strict", "hostPID: true") + relaxed}).expect(t, 0).says(t, "note", "the files would change")
}

func asking(kind, what, more string) string {
	return "---\n{apiVersion: v1, kind: " + kind + ", metadata: {name: " + what + ", namespace: meshed, annotations: {ask: " + what + "}}" + more + "}\n"
}

func (w *world) webhooks(t *testing.T) {
	const source = " | the mutating webhook inject.example.com (in mesh), the only one"
	got := w.lint(t, w.reader, files{"web.yaml": deployment("web", "meshed")}).expect(t, 0,
		"info cluster-adds-field | spec | runAsUser=1000 to securityContext"+source,
		"info cluster-adds-field | containers | adds proxy (proxy:2) to containers"+source,
		"warning cluster-adds-field | web:1 | changes image from web:1 to mirror.test/web:1"+source)
	w.lint(t, w.reader, files{"web.yaml": deployment("web", "default, labels: {tier: batch}")}).
		expect(t, 0, "warning cluster-adds-field | spec | in this Deployment, the cluster adds disk=ssd to nodeSelector | the mutating policy batch")
	secrets := w.lint(t, w.reader, files{"secret.yaml": asking("Secret", "echo", ", stringData: {password: hunter2hunter2}") +
		"---\n{apiVersion: v1, kind: Secret, metadata: {name: stored}, stringData: {mine: abcdefgh}}"}).
		expect(t, 1, "error cluster-refuses | Secret | weak password ***, or ***")
	if all := got.stdout + secrets.stdout + secrets.stderr; strings.Contains(all, "injected-credential") || strings.Contains(all, "hunter2") {
		t.Errorf("a secret is printed:\n%s", all)
	}

	statefulSet := strings.NewReplacer("Deployment", "StatefulSet", "      labels:", "      annotations: {ask: volumes}\n      labels:").Replace(deployment("db", "meshed")) +
		"  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]"
	w.lint(t, w.reader, files{"db.yaml": statefulSet}).expect(t, 1, "error cluster-refuses | template | name:data | claimName:data-db-0")

	w.lint(t, w.admin, files{"a.yaml": asking("ConfigMap", "warning", "")}).expect(t, 0, "warning cluster-warns | ConfigMap | this team is over budget")
	w.lint(t, w.admin, files{"a.yaml": asking("ConfigMap", "side-effects", "") + asking("Secret", "side-effects", "")}).expect(t, 2).says(t, "a webhook refuses dry runs", "inject.example.com")
	w.lint(t, w.admin, files{"a.yaml": asking("ConfigMap", "crash", "")}).expect(t, 2).says(t, "failed calling webhook")
}

func (w *world) liveObjects(t *testing.T) {
	probed := deployment("live", "default", "    livenessProbe: {tcpSocket: {port: 80}}", "nodeSelector: {disk: ssd}")
	w.kubectl(t, probed, "apply", "-f", "-")
	w.lint(t, w.reader, files{"web.yaml": probed}).expect(t, 0)
	// Merged with the live object, the probe would have two handlers.
	w.lint(t, w.reader, files{"web.yaml": strings.NewReplacer("tcpSocket", "httpGet", "web:1", "web:2").Replace(probed)}).expect(t, 0)
	w.lint(t, w.reader, files{"web.yaml": strings.ReplaceAll(probed, "app: web", "app: api")}).expect(t, 1, "error cluster-refuses | selector | field is immutable")

	w.kubectl(t, "", "patch", "deployment", "live", "--field-manager", "tuner", "-p", `{"spec": {"template": {"spec": {"nodeSelector": {"zone": "east"}}}}}`)
	w.kubectl(t, "", "scale", "deployment", "live", "--replicas", "5")
	w.lint(t, w.reader, files{"web.yaml": probed}).expect(t, 0,
		"warning cluster-field-owner | 2 | through scale | spec.replicas | to 5", `warning cluster-field-owner | nodeSelector | "tuner" | "zone":"east"`)
}

func (w *world) offline(t *testing.T) {
	w.lint(t, w.admin, files{"a.yaml": mistake + deployment("Web", "default")}).expect(t, 1, "error wrong-type | 80", "error invalid-name | Web")
	off := files{"a.yaml": deployment("Web", "default"), ".pulumi-k8s-lsp.yaml": "rules: {invalid-name: 'off', cluster-refuses: info}"}
	w.lint(t, w.admin, off).expect(t, 0, "info cluster-refuses | Web | metadata.name")
	w.lint(t, w.admin, files{"a.yaml": deployment("web", "team", "nodeSelector: {zone: east} # pulumi-k8s-lsp: ignore cluster-adds-field")}).expect(t, 0)
	widget := w.lint(t, w.admin, files{"a.yaml": "---\n{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {lest: 1}}"}).
		expect(t, 1, `error cluster-refuses | lest | unknown field "spec.lest"`)
	if widget.Summary.Unchecked != 0 {
		t.Error("an object that the cluster has judged counts as unchecked")
	}
}

func (w *world) tools(t *testing.T) {
	chart := files{
		"Chart.yaml":         "apiVersion: v2\nname: web\nversion: 1.0.0\n",
		"templates/web.yaml": deployment(`"{{ .Release.Name }}"`, `"{{ .Release.Namespace }}"`, "nodeSelector: {zone: east}"),
	}
	w.lint(t, w.reader, chart).expect(t, 0).says(t, "note", "namespace is unknown")
	w.run(t, t.TempDir(), chart, "lint", "--cluster", "--kubeconfig", w.reader, "-n", "team", "--output", "json").expect(t, 0, addedKey)

	got := w.lint(t, w.admin, files{
		"kustomization.yaml": "namespace: team\nresources: [web.yaml]\npatches: [{path: patch.yaml}]\n",
		"web.yaml":           deployment("web", "null", "nodeSelector: {zone: east}"),
		"patch.yaml":         "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 3}}",
	}).expect(t, 0, addedKey)
	if got.Cluster.Judged != 1 || len(got.Cluster.Notes) > 0 {
		t.Errorf("the patch was sent: %+v", got.Cluster)
	}
}

func (w *world) permissions(t *testing.T) {
	given := files{"a.yaml": mistake + deployment("a", "team") + deployment("b", "team")}
	w.lint(t, w.nobody, given).expect(t, 2, "error wrong-type | 80").says(t, "no permission", "get deployments.apps in namespace team (Deployment a, Deployment b)")
	w.lint(t, w.withToken(t, "expired"), given).expect(t, 2, "error wrong-type | 80").says(t, `context "local"`, "credentials")
	got := w.run(t, t.TempDir(), given, "lint", "--cluster", "--kubeconfig", w.admin, "--context", "other", "--output", "json")
	got.expect(t, 2, "error wrong-type | 80").says(t, `no context "other"`)
}

func contents(t *testing.T, folder string) files {
	all := files{}
	must(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[name] = read(t, folder, name)
		}
		return err
	}))
	return all
}

func (w *world) pulledSchemas(t *testing.T) {
	folder := t.TempDir()
	w.run(t, folder, nil, "schemas", "pull", "--kubeconfig", w.reader).expect(t, 0)
	first := contents(t, folder)
	save(t, folder, "cluster-schemas/crds/widgets.example.com.json", "damaged")
	w.run(t, folder, nil, "schemas", "pull", "--kubeconfig", w.reader).expect(t, 0)
	if !maps.Equal(first, contents(t, folder)) || !strings.Contains(first["cluster-schemas/openapi/apps_v1.json"], "io.k8s.api.apps.v1.Deployment") {
		t.Error("a second pull differs from the first, or lacks a document")
	}

	// Later releases serve the binding in v1. This cluster has v1beta1 switched on.
	given := files{"a.yaml": "---\n{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {least: 12}}\n" +
		"{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicyBinding, metadata: {name: b}, spec: {policyName: b}}\n" +
		"---\n{apiVersion: admissionregistration.k8s.io/v1beta1, kind: MutatingAdmissionPolicyBinding, metadata: {name: c}, spec: {policyName: c}}"}
	check := func(args ...string) {
		t.Helper()
		got := w.run(t, folder, given, append([]string{"lint", "--output", "json"}, args...)...)
		if len(got.Findings) != 2 || !strings.Contains(got.Findings[0].Message, "least must not exceed most") || !strings.Contains(got.Findings[1].Message, "1.34") {
			t.Errorf("lint %q: %s%s", args, got.stdout, got.stderr)
		}
	}
	check("--schemas", "cluster-schemas")
	save(t, folder, ".pulumi-k8s-lsp.yaml", "schemas: [cluster-schemas]")
	check()
	// Anyone may read the OpenAPI documents, and they hold the CEL rules too.
	w.run(t, folder, nil, "schemas", "pull", "--kubeconfig", w.nobody).expect(t, 0)
	if _, stale := contents(t, folder)["cluster-schemas/crds/widgets.example.com.json"]; stale {
		t.Error("a file of the earlier pull is left")
	}
	check()

	w.run(t, folder, files{"cluster-schemas/mine.txt": ""}, "schemas", "pull", "--kubeconfig", w.reader).expect(t, 2).says(t, "mine.txt")
	w.run(t, folder, files{"cluster-schemas/pulled-schemas.json": `{"formatVersion": 2, "crds": 1}`}, "lint").expect(t, 2).says(t, "format version 2", "upgrade")
}

func (w *world) audit(t *testing.T) {
	verbs := map[string]int{}
	for line := range strings.Lines(read(t, w.auditLog)) {
		var event struct {
			Verb, UserAgent, RequestURI string
			ObjectRef                   struct{ Resource string }
		}
		// The server may be amid a line.
		if json.Unmarshal([]byte(line), &event) != nil || event.UserAgent != "pulumi-k8s-lsp" {
			continue
		}
		verbs[event.Verb]++
		reads := event.Verb == "get" || event.Verb == "list"
		if !reads && !hasAll(event.RequestURI, "dryRun=All", "fieldValidation=Strict") || event.ObjectRef.Resource == "secrets" && event.Verb != "create" {
			t.Errorf("the product sent %s %s", event.Verb, event.RequestURI)
		}
	}
	if verbs["create"] == 0 || verbs["patch"] == 0 {
		t.Errorf("the log lacks the product's requests: %v", verbs)
	}
	if stored := w.kubectl(t, "", "get", "--all-namespaces", "pods,deployments,statefulsets,jobs", "-o", "name"); stored != "deployment.apps/live" {
		t.Errorf("the cluster holds %s", stored)
	}
}

func (w *world) stopped(t *testing.T) {
	testenv.StopAPIServer(t, filepath.Dir(w.admin))
	got := w.lint(t, w.admin, files{"a.yaml": mistake + deployment("web", "team")}).expect(t, 2, "error wrong-type | 80")
	if got.says(t, `context "local"`, "cannot reach the server"); got.Cluster.Complete {
		t.Error("the report calls the check complete")
	}
}
