package differential_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"sigs.k8s.io/yaml"

	"pulumi-k8s-lsp/internal/differential"
	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
)

const judged schema.Release = 34

// tally compares the server's verdicts with the findings of some rules, on objects that are valid by themselves.
type tally struct{ refused, caught, accepted, shown int }

func (c *tally) add(t *testing.T, mutant differential.Mutant, verdict differential.Verdict, findings []*rules.Finding) {
	switch {
	case verdict.Undecided:
	case len(verdict.Refusals) == 0:
		if c.accepted++; len(findings) > 0 {
			t.Errorf("%s with %q is accepted, but: %s", mutant.Origin, mutant.Changes, findings[0].Message)
		}
	case len(findings) > 0:
		c.refused, c.caught = c.refused+1, c.caught+1
	default:
		if c.refused, c.shown = c.refused+1, c.shown+1; c.shown <= *showFlag {
			t.Logf("missed %s with %.200q: %.120q", mutant.Origin, mutant.Changes, verdict.Refusals)
		}
	}
}

func (c *tally) hold(t *testing.T) {
	t.Logf("caught %d of %d refused; %d accepted", c.caught, c.refused, c.accepted)
	if c.refused == 0 || c.accepted == 0 || c.caught*100 < c.refused*minCaught {
		t.Error("that is too few")
	}
}

// placed returns a copy of an object with another name and namespace.
func placed(mutant differential.Mutant, namespace, name string) map[string]any {
	object := maps.Clone(mutant.Object)
	metadata := map[string]any{}
	if own, isMapping := object["metadata"].(map[string]any); isMapping {
		metadata = maps.Clone(own)
	}
	delete(metadata, "generateName")
	if metadata["name"], object["metadata"] = name, metadata; mutant.Kind.Namespaced {
		metadata["namespace"] = namespace
	}
	return object
}

func encode(object map[string]any) string {
	text, _ := json.Marshal(object)
	return string(text)
}

// findingsOn returns the errors and warnings of some rules on an object, beside a text of others.
func findingsOn(t *testing.T, checker *engine.Engine, others string, object map[string]any, ids ...string) []*rules.Finding {
	known := engine.NewKnowledge(files.FromFS(fstest.MapFS{"others.yaml": {Data: []byte(others)}}), nil)
	known.Learn(checker.Read(t.Context(), known, engine.File{Path: "/others.yaml", Text: others}, nil))
	result := checker.Read(t.Context(), known, engine.File{Path: "/mutant.yaml", Text: encode(object)}, nil)
	return slices.DeleteFunc(result.Link(t.Context(), known).Findings, func(finding *rules.Finding) bool { return !slices.Contains(ids, finding.Rule.ID) })
}

// eachValid visits mutants of some seeds that the server would create.
func eachValid(t *testing.T, server *differential.Server, seeds []differential.Mutant, kinds []string, count int, visit func(differential.Mutant)) {
	mutator, err := differential.NewMutator(seeds, kinds)
	check(t, err)
	random := rand.New(rand.NewPCG(*seedFlag, 0))
	for range count {
		mutant := mutator.Mutate(random)
		verdict, err := server.Judge(t.Context(), mutant.Kind, placed(mutant, "default", "new"))
		if check(t, err); len(verdict.Refusals) == 0 && !verdict.Undecided {
			visit(mutant)
		}
	}
}

func TestUpdates(t *testing.T) {
	server, seeds := connect(t, judged), readSeeds(t, judged)
	kinds := strings.Fields(`Deployment ReplicaSet DaemonSet StatefulSet Job Pod Service RoleBinding ClusterRoleBinding ConfigMap Secret
		PersistentVolumeClaim PersistentVolume StorageClass PriorityClass RuntimeClass IngressClass EndpointSlice`)
	names, former := map[string]string{}, map[string]string{}
	for i, seed := range seeds {
		if name := fmt.Sprint("seed-", i); slices.Contains(kinds, seed.Kind.Kind) {
			verdict, err := server.Store(t.Context(), "default", seed.Kind, name, placed(seed, "default", name))
			check(t, err)
			// The server rewrites a pod's matchLabelKeys, and then refuses even the same text.
			again, err := server.JudgeUpdate(t.Context(), seed.Kind, name, placed(seed, "default", name))
			if check(t, err); len(verdict.Refusals)+len(again.Refusals) == 0 && !verdict.Undecided {
				names[seed.Origin], former[seed.Origin] = name, encode(placed(seed, "default", name))
			}
			if seed.Kind.Kind == "PersistentVolumeClaim" {
				_, err = server.Store(t.Context(), "default", seed.Kind, name+"/status", map[string]any{
					"apiVersion": "v1", "kind": seed.Kind.Kind, "status": map[string]any{"phase": "Bound", "capacity": seed.Object["spec"].(map[string]any)["resources"].(map[string]any)["requests"]},
				})
				check(t, err)
			}
		}
	}
	var counts tally
	eachValid(t, server, seeds, kinds, *countFlag, func(mutant differential.Mutant) {
		name := names[mutant.Origin]
		if name == "" {
			return
		}
		object := placed(mutant, "default", name)
		verdict, err := server.JudgeUpdate(t.Context(), mutant.Kind, name, object)
		check(t, err)
		// Server-side apply has demands of its own, which are no matter of updates.
		verdict.Undecided = verdict.Undecided || strings.Contains(fmt.Sprint(verdict.Refusals), "failed to create typed patch")
		revision := &engine.Revision{
			Known: engine.NewKnowledge(files.FromFS(fstest.MapFS{"mutant.yaml": {Data: []byte(former[mutant.Origin])}}), nil),
			Had:   func(string, string) bool { return false },
		}
		checker := &engine.Engine{Catalog: schema.Bundled(judged), Since: func(string) *engine.Revision { return revision }}
		// What becomes of a field behind a feature gate depends on the cluster.
		verdict.Undecided = verdict.Undecided || len(findingsOn(t, checker, "", object, "disabled-field")) > 0
		counts.add(t, mutant, verdict, findingsOn(t, checker, "", object, "immutable-field"))
	})
	counts.hold(t)
}

// TestAdmission sends the same pods to a namespace of each Pod Security level, to one with a LimitRange, and to one with policies.
func TestAdmission(t *testing.T) {
	server, seeds, checker := connect(t, judged), readSeeds(t, judged), &engine.Engine{Catalog: schema.Bundled(judged)}
	governing, err := os.ReadFile("testdata/admission/governing.yaml")
	check(t, err)
	for document := range strings.SplitSeq(string(governing), "---\n") {
		var object map[string]any
		check(t, yaml.Unmarshal([]byte(document), &object))
		metadata := object["metadata"].(map[string]any)
		verdict, err := server.Store(t.Context(), fmt.Sprint(metadata["namespace"]), checker.Catalog.Kind(object["apiVersion"].(string), object["kind"].(string)), metadata["name"].(string), object)
		if check(t, err); len(verdict.Refusals) > 0 {
			t.Fatal(verdict.Refusals)
		}
	}
	// The last policy refuses this, once the server has taken them all up.
	probe := map[string]any{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": map[string]any{"name": "probe"}}
	for verdict := (differential.Verdict{}); !strings.Contains(fmt.Sprint(verdict.Refusals), "ready now"); time.Sleep(100 * time.Millisecond) {
		verdict, err = server.JudgeIn(t.Context(), "policed", checker.Catalog.Kind("v1", "ServiceAccount"), probe)
		check(t, err)
	}
	var counts tally
	for namespace, kinds := range map[string][]string{"baseline": {"Pod"}, "restricted": {"Pod"}, "limited": {"Pod"}, "policed": {"Pod", "Deployment", "Service"}} {
		t.Run(namespace, func(t *testing.T) {
			eachValid(t, server, append(compliantPod(t, checker), seeds...), kinds, *countFlag/4, func(mutant differential.Mutant) {
				object := placed(mutant, namespace, "new")
				verdict, err := server.JudgeIn(t.Context(), namespace, mutant.Kind, object)
				check(t, err)
				counts.add(t, mutant, verdict, findingsOn(t, checker, string(governing), object, "pod-security", "limit-range", "admission-policy"))
			})
		})
	}
	counts.hold(t)
}

// compliantPod returns many seeds of a pod that every namespace takes, so that one change often decides.
func compliantPod(t *testing.T, checker *engine.Engine) []differential.Mutant {
	seed := differential.Mutant{Origin: "the compliant pod", Kind: checker.Catalog.Kind("v1", "Pod")}
	check(t, yaml.Unmarshal([]byte(`{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {team: a}}, spec: {
		securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}},
		containers: [{name: a, image: "web:1", ports: [{containerPort: 80}], resources: {requests: {cpu: 200m}, limits: {memory: 64Mi}},
			securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]}}`), &seed.Object))
	return slices.Repeat([]differential.Mutant{seed}, 40)
}
