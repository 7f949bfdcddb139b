package lsp_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/testenv"
)

type outcome struct {
	Message  string `json:"message"`
	Complete bool   `json:"complete"`
}

func (e *editor) command(command, name string) (result outcome, err error) {
	err = e.try("workspace/executeCommand", object{"command": "pulumi-k8s-lsp." + command, "arguments": []object{{"uri": e.uri(name)}}}, &result)
	return result, err
}

func (e *editor) hoverText(name, text string) string {
	var hover struct {
		Contents struct {
			Value string `json:"value"`
		} `json:"contents"`
	}
	e.call("textDocument/hover", e.at(name, text), &hover)
	return hover.Contents.Value
}

const runningPods = `apiVersion: v1
kind: ConfigMap
metadata: {name: first}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: web, namespace: team}
spec:
  replicas: 2
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector: {disk: ssd}
      containers: [{name: web, image: "web:1"}]
`

func TestClusterCommands(t *testing.T) {
	kubeconfig := testenv.APIServer(t, "1.34.3", "--enable-admission-plugins", "PodNodeSelector")
	setup := exec.Command(filepath.Join(filepath.Dir(kubeconfig), "kubectl"), "--kubeconfig", kubeconfig, "--cache-dir", t.TempDir(), "apply", "--server-side", "-f", "-")
	setup.Stdin = strings.NewReader(`---
{apiVersion: v1, kind: Namespace, metadata: {name: team, annotations: {scheduler.alpha.kubernetes.io/node-selector: pool=gpu}}}
---
{apiVersion: v1, kind: Node, metadata: {name: a, labels: {disk: ssd, pool: gpu}}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
 spec: {group: example.com, scope: Cluster, names: {kind: Widget, plural: widgets},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}}]}}
---
` + strings.Replace(runningPods, "replicas: 2", "replicas: 7", 1))
	if output, err := setup.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	settings := object{"initializationOptions": object{"kubeconfig": kubeconfig}}

	t.Run("check", func(t *testing.T) {
		e := start(t, nil, settings)
		e.open("web.yaml", runningPods)
		e.expect("web.yaml")
		if got, err := e.command("checkCluster", "web.yaml"); err != nil || !got.Complete || !strings.Contains(got.Message, `context "local"`) {
			t.Fatalf("got %+v and error %v", got, err)
		}
		e.expect("web.yaml", "13:7 cluster-adds-field")

		e.replace("web.yaml", "{name: first}\n", "{name: first}\ndata: {}\n")
		e.expect("web.yaml", "14:7 cluster-adds-field")
		if got := e.hoverText("web.yaml", "repl|icas"); !strings.Contains(got, "last check: 7\n\nManaged by: kubectl\n\nreplicas") {
			t.Errorf("the hover is %q", got)
		}

		e.replace("web.yaml", "ssd", "hdd")
		e.expect("web.yaml")
		if got := e.hoverText("web.yaml", "repl|icas"); !strings.HasPrefix(got, "replicas") {
			t.Errorf("after an edit, the hover is %q", got)
		}
	})

	t.Run("pull", func(t *testing.T) {
		e := start(t, nil, settings)
		e.open("a.yaml", "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nsize: big\n")
		if got, err := e.command("pullSchemas", "a.yaml"); err != nil || !strings.Contains(got.Message, "To use them, list cluster-schemas") {
			t.Fatalf("got %+v and error %v", got, err)
		}
		e.save(".pulumi-k8s-lsp.yaml", "schemas: [cluster-schemas]\n")
		e.announce(".pulumi-k8s-lsp.yaml")
		e.expect("a.yaml", "4:7 wrong-type")
		if got, err := e.command("pullSchemas", "a.yaml"); err != nil || strings.Contains(got.Message, "To use them") || e.status("a.yaml").KubernetesVersion != "1.34" {
			t.Errorf("a second pull gave %+v and error %v", got, err)
		}
	})
}

func TestAKubeconfigInTheWorkspaceIsRefused(t *testing.T) {
	e := start(t, nil, object{"initializationOptions": object{"kubeconfig": "kubeconfig"}})
	e.open("web.yaml", runningPods)
	for _, command := range []string{"checkCluster", "pullSchemas"} {
		if _, err := e.command(command, "web.yaml"); err == nil || !strings.Contains(err.Error(), "must be an absolute path") {
			t.Errorf("%s: got error %v", command, err)
		}
	}
}
