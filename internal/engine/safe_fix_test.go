package engine_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/rules"
)

const soundDeployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations:
    port: "8080" # scraped
    note: |
      replicas: 3
spec:
  replicas: 2
  selector:
    matchLabels: &labels
      app: web
  template:
    metadata:
      labels: *labels
    spec:
      hostNetwork: false
      containers:
        - name: web
          image: web:1
          imagePullPolicy: Always
          args: ["--fast"]
          ports:
            - containerPort: &port 8080
              protocol: TCP
          env:
            - name: DEBUG
              value: "true"
            - {name: WORKERS, value: "4"}
          readinessProbe:
            httpGet:
              port: *port
            periodSeconds: 5
          resources:
            limits:
              memory: 1Gi
`

// slips each spoil one line.
var slips = []func(indent, key, value string) string{
	func(indent, key, value string) string {
		return indent + key + ": " + strings.ReplaceAll(value, `"`, "")
	},
	func(indent, key, value string) string { return indent + key + `: "` + value + `"` },
	func(indent, key, value string) string { return indent + key + ": " + strings.ToLower(value) },
	func(indent, key, value string) string { return indent + key + ": " + strings.Trim(value, "[]") },
	func(indent, key, value string) string { return indent + key + ": !!int " + value },
	func(indent, key, value string) string { return indent + strings.ToLower(key) + ": " + value },
	func(indent, key, value string) string { return indent + "  " + key + ": " + value },
	func(indent, key, value string) string { return strings.TrimPrefix(indent, "  ") + key + ": " + value },
}

func spoil(random *rand.Rand) string {
	lines := strings.Split(soundDeployment, "\n")
	for range 1 + random.IntN(3) {
		i := random.IntN(len(lines))
		content := strings.TrimLeft(lines[i], " -")
		if key, value, isEntry := strings.Cut(content, ": "); isEntry {
			lines[i] = slips[random.IntN(len(slips))](strings.TrimSuffix(lines[i], content), key, value)
		}
	}
	return strings.Join(lines, "\n")
}

// leavesOf flattens a text as kubectl's reader sees it.
func leavesOf(text string) (leaves map[string]any, err error) {
	var root any
	err = yaml.Unmarshal([]byte(text), &root)
	leaves = map[string]any{}
	var add func(path string, value any)
	add = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, child := range value {
				add(strings.TrimPrefix(path+"."+key, "."), child)
			}
		case []any:
			for i, child := range value {
				add(fmt.Sprintf("%s[%d]", path, i), child)
			}
		case nil:
		default:
			leaves[path] = value
		}
	}
	add("", root)
	return leaves, err
}

func TestSafeFixesChangeOnlyWhatWasReported(t *testing.T) {
	random, fixed := rand.New(rand.NewPCG(1, 2)), 0
	for range 1500 {
		text := spoil(random)
		before, err := leavesOf(text)
		if err != nil {
			continue
		}
		findings := markertest.Lint(t, markertest.DefaultRelease, map[string]string{"web.yaml": text}).Findings
		edits, _ := engine.ChooseEdits(findings, engine.SafeFixes)
		for _, made := range edits {
			fixed++
			repaired := engine.Apply(text, made)
			after, err := leavesOf(repaired)
			if change := unreportedChange(before, after, findings); err != nil || change != "" {
				t.Fatalf("%s (%v) in\n%s\nwhich became\n%s", change, err, text, repaired)
			}
		}
	}
	if fixed < 100 {
		t.Errorf("only %d texts had a safe fix", fixed)
	}
}

func unreportedChange(before, after map[string]any, findings []*rules.Finding) string {
	isReported := func(path string) bool {
		return slices.ContainsFunc(findings, func(finding *rules.Finding) bool {
			return finding.Field != "" && strings.HasPrefix(path, finding.Field) || strings.Contains(finding.Message, `"`+path[strings.LastIndex(path, ".")+1:]+`"`)
		})
	}
	// A repaired value may change its type, case or place, but not what it says.
	var freed []string
	for path, value := range before {
		if !reflect.DeepEqual(after[path], value) {
			if !isReported(path) {
				return path + " changed"
			}
			freed = append(freed, strings.ToLower(fmt.Sprint(value)))
		}
	}
	for path, value := range after {
		if !reflect.DeepEqual(before[path], value) && !slices.Contains(freed, strings.ToLower(fmt.Sprint(value))) {
			return path + " got a new value"
		}
	}
	return ""
}
