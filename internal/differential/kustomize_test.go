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

// offline returns an environment in which a tool can reach neither git nor the network.
func offline(t *testing.T) []string {
	refusing := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(refusing.Close)
	return []string{"PATH=", "HTTP_PROXY=" + refusing.URL, "HTTPS_PROXY=" + refusing.URL}
}

func newRealKustomize(t *testing.T) func(*testing.T, string) ([]any, string) {
	program, env := testenv.Program(t, "kustomize"), offline(t)
	// It is never asked about a kustomization whose chart would have to be fetched.
	arguments := []string{"build", "--load-restrictor", "LoadRestrictionsNone", "--enable-helm", "--helm-command", testenv.Program(t, "helm")}
	return func(t *testing.T, folder string) ([]any, string) {
		command := exec.CommandContext(t.Context(), program, append(slices.Clip(arguments), folder)...)
		command.Env = env
		return objectsFrom(t, command)
	}
}

// objectsFrom returns what a tool prints, or else why it refuses.
func objectsFrom(t *testing.T, command *exec.Cmd) (objects []any, refusal string) {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		_, reason, _ := strings.Cut(stderr.String(), "Error: ")
		return nil, cmp.Or(strings.Join(strings.Fields(reason), " "), err.Error())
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

func renderOurs(t *testing.T, folder string, release schema.Release) ours {
	w, inputs, _ := workspace.Open([]string{folder}, workspace.Stdin{}, workspace.Options{Release: release})
	rendering, run := w.Render(t.Context(), inputs, workspace.RenderOptions{ShowSecrets: true})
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
	if got == "<unknown>" || reflect.DeepEqual(got, want) {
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
	ours, theirs := byName(got), byName(want)
	for name := range theirs {
		// A random name matches whatever else is left.
		if random := name[:strings.LastIndexByte(name, '/')] + "/<unknown>)"; ours[name] == nil && ours[random] != nil {
			ours[name] = ours[random]
			delete(ours, random)
		}
	}
	return difference("", ours, theirs)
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
	compareBuilds(t, newRealKustomize(t), localKustomizations(t, *overlaysFlag), schema.Newest)
}

// compareBuilds holds that we make of each folder what a tool does, unless something in it is out of sight.
func compareBuilds(t *testing.T, build func(*testing.T, string) ([]any, string), folders []string, release schema.Release) {
	var same, refusedByBoth, open, different atomic.Int64
	parallel.Each(t.Context(), len(folders), func(i int) {
		got := renderOurs(t, folders[i], release)
		if len(got.Unread) > 0 {
			open.Add(1)
			return
		}
		want, refusal := build(t, folders[i])
		disagreement := ""
		switch {
		case strings.Contains(refusal, "missing in charts/ directory"), strings.Contains(refusal, "HTTP request failed"):
			open.Add(1)
			return
		case refusal != "" && got.Failed:
			refusedByBoth.Add(1)
			return
		case refusal != "":
			disagreement = "only the tool fails: " + refusal
		case got.Failed:
			disagreement = fmt.Sprint("only we fail: ", got.errors(), got.Refusal)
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
