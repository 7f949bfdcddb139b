package differential_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load/kustomize"
	"pulumi-k8s-lsp/internal/parallel"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/testenv"
	"pulumi-k8s-lsp/internal/workspace"
)

var overlaysFlag = flag.String("overlays", "testdata/overlays", "a `folder` of repositories whose kustomizations are compared with kustomize's; slips edit and restore its files")

// realKustomize builds folders with no way to reach git or the network.
type realKustomize struct {
	program string
	env     []string
}

func newRealKustomize(t *testing.T) *realKustomize {
	refusing := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(refusing.Close)
	return &realKustomize{testenv.Program(t, "kustomize"), []string{"PATH=", "HTTP_PROXY=" + refusing.URL, "HTTPS_PROXY=" + refusing.URL}}
}

// build returns the objects, or else why it refuses.
func (k *realKustomize) build(t *testing.T, folder string) (objects []any, refusal string) {
	command := exec.CommandContext(t.Context(), k.program, "build", "--load-restrictor", "LoadRestrictionsNone", folder)
	var stderr bytes.Buffer
	command.Env, command.Stderr = k.env, &stderr
	out, err := command.Output()
	if err != nil {
		lines := strings.Split(strings.TrimSpace(stderr.String()), "\n")
		return nil, cmp.Or(strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "# Warning") }), " "), err.Error())
	}
	return decodeObjects(t, out), ""
}

func decodeObjects(t *testing.T, text []byte) (objects []any) {
	decoder := utilyaml.NewYAMLToJSONDecoder(bytes.NewReader(text))
	for {
		var object any
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			return objects
		} else if err != nil {
			t.Errorf("the tool's output is no YAML: %v", err)
			return objects
		}
		if object != nil {
			objects = append(objects, object)
		}
	}
}

// ours is what we make of a folder.
type ours struct {
	*engine.Rendering
	// run has the findings of a lint of the folder by itself.
	run *engine.Run
}

func renderOurs(t *testing.T, folder string, release schema.Release, options workspace.RenderOptions) ours {
	w, inputs, _ := workspace.Open([]string{folder}, workspace.Stdin{}, workspace.Options{Release: release})
	options.ShowSecrets = true
	rendering, run := w.Render(t.Context(), inputs, options)
	if len(run.Failures) > 0 {
		t.Errorf("%s: %v", folder, run.Failures)
	}
	encoded, err := json.Marshal(rendering.Objects)
	check(t, err)
	rendering.Objects = nil
	check(t, json.Unmarshal(encoded, &rendering.Objects))
	return ours{rendering, run}
}

func (o ours) errors() (messages []string) {
	for _, finding := range o.run.Findings {
		if finding.Severity == rules.Error {
			messages = append(messages, fmt.Sprintf("%s: %s: %s", o.run.Texts[finding.Location.Path].Name, finding.Rule.ID, finding.Message))
		}
	}
	return messages
}

// difference names the first place where two values differ, or returns "". To a server, a null is the same as nothing.
func difference(at string, got, want any) string {
	switch want := want.(type) {
	case map[string]any:
		if got, isMapping := got.(map[string]any); isMapping {
			for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(want)), maps.Keys(got))))) {
				if found := difference(at+"."+key, got[key], want[key]); found != "" {
					return found
				}
			}
			return ""
		}
	case []any:
		if got, isList := got.([]any); isList && len(got) == len(want) {
			for i := range want {
				if found := difference(fmt.Sprintf("%s[%d]", at, i), got[i], want[i]); found != "" {
					return found
				}
			}
			return ""
		}
	}
	if reflect.DeepEqual(got, want) {
		return ""
	}
	return fmt.Sprintf("%s is %.150s, want %.150s", at, fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want))
}

// differenceOfObjects pairs objects by their kinds and names.
func differenceOfObjects(got, want []any) string {
	byName := func(objects []any) map[string]any {
		named := map[string]any{}
		for _, object := range objects {
			fields, _ := object.(map[string]any)
			metadata, _ := fields["metadata"].(map[string]any)
			named[fmt.Sprintf("(%v %v %v/%v)", fields["apiVersion"], fields["kind"], metadata["namespace"], metadata["name"])] = object
		}
		return named
	}
	return difference("", byName(got), byName(want))
}

// foldersWith returns the folders beneath one that hold a file whose name passes a test.
func foldersWith(t *testing.T, top string, test func(name string) bool) (folders []string) {
	check(t, filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && test(entry.Name()) {
			folders = append(folders, filepath.Dir(name))
		}
		return err
	}))
	return slices.Compact(folders)
}

// localKustomizations leaves out components, which are not built by themselves.
func localKustomizations(t *testing.T, top string) []string {
	return slices.DeleteFunc(foldersWith(t, top, kustomize.IsKustomization), func(folder string) bool {
		workspace := files.NewReader(files.FromFS(os.DirFS(folder)), nil)
		return kustomize.IsComponent(workspace, kustomize.FileIn(workspace, "/"))
	})
}

func TestKustomizeGivesTheSameObjects(t *testing.T) {
	tool, folders := newRealKustomize(t), localKustomizations(t, *overlaysFlag)
	var same, refusedByBoth, open, different atomic.Int64
	parallel.Each(t.Context(), len(folders), func(i int) {
		got := renderOurs(t, folders[i], schema.Newest, workspace.RenderOptions{})
		if len(got.Unread) > 0 {
			open.Add(1)
			return
		}
		want, refusal := tool.build(t, folders[i])
		disagreement := ""
		switch {
		case refusal != "" && got.Failed:
			refusedByBoth.Add(1)
			return
		case refusal != "":
			disagreement = "only kustomize fails: " + refusal
		case got.Failed:
			disagreement = fmt.Sprint("only we fail: ", got.errors())
		default:
			disagreement = differenceOfObjects(got.Objects, want)
		}
		if disagreement == "" {
			same.Add(1)
		} else {
			different.Add(1)
			t.Errorf("%s: %.600s", folders[i], disagreement)
		}
	})
	t.Logf("%d give the same objects, %d fail in both, %d differ; %d have something out of sight", same.Load(), refusedByBoth.Load(), different.Load(), open.Load())
	if same.Load() == 0 {
		t.Error("nothing was compared")
	}
}
