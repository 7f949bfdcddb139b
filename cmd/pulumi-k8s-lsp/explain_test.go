package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"pulumi-k8s-lsp/schema"
)

// A CRD is a stranger's text, and must not reach the terminal or a CI runner as commands.
const widgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  scope: Cluster
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1alpha1
      deprecated: true
      deprecationWarning: "old\e[2J\nnews"
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            parts:
              type: object
              additionalProperties:
                type: object
                properties:
                  size: {type: integer, default: 3, description: "How big.\e[2J\n::error::boo"}
`

func TestExplainAndSchemasList(t *testing.T) {
	crd := filepath.Join(t.TempDir(), "widgets.yaml")
	if err := os.WriteFile(crd, []byte(widgetCRD), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		command     string
		want, avoid []string
		fails       bool
	}{
		{command: "explain misplaced-field", want: []string{"# misplaced-field Severity: error. Group: structure.", "Wrong: ```yaml apiVersion", "Right:"}, avoid: []string{"yaml bad"}},
		{command: "explain deployments.spec", want: []string{"Deployment.spec API version: apps/v1", "selector LabelSelector required", "replicas integer"}},
		{command: "explain deploy.spec", want: []string{"Deployment.spec API version: apps/v1"}},
		{command: "explain SVC", want: []string{"Service API version: v1"}},
		{command: "explain Pod.spec.containers[0].ports[1].protocol", want: []string{`Default: "TCP"`, "One of: SCTP, TCP, UDP", "Must be UDP, TCP, or SCTP."}},
		{command: "explain Pod.metadata.labels.app.kubernetes.io/name", want: []string{"Pod.metadata.labels API", "map[string]string"}},
		{command: "explain Pod.spec.resources --kubernetes-version 1.33", want: []string{"since 1.32, needs the feature gate PodLevelResources"}},
		{command: "explain HorizontalPodAutoscaler", want: []string{"API version: autoscaling/v2 Also in: autoscaling/v1 From"}},
		{command: "explain Event", want: []string{"API version: v1 Also in: events.k8s.io/v1"}},
		{command: "explain CronJob --api-version batch/v1beta1", want: []string{"removed in 1.25; use batch/v1"}},
		{command: "explain Stack.spec.stack", want: []string{"API version: pulumi.com/v1 ", "Type: string, required"}},
		{command: "explain widget.parts.wheel.size --schemas CRD", want: []string{"Widget.parts.size", "Default: 3", "How big."}},
		{command: "explain Widget.parts.wheel.sizes --schemas CRD", fails: true, want: []string{`did you mean "size"?`}},
		{command: "explain Widget --api-version example.com/v1alpha1 --schemas CRD", fails: true, want: []string{"has no schema"}},
		{command: "explain Deployment.spec.replica", fails: true, want: []string{`Deployment.spec has no field "replica"; did you mean "replicas"?`}},
		{command: "explain Pod.spec.resources --kubernetes-version 1.31", fails: true, want: []string{`no field "resources" in Kubernetes 1.31`}},
		{command: "explain Deploymnet", fails: true, want: []string{`did you mean "Deployment"?`}},
		{command: "explain misplaced-feild", fails: true, want: []string{`did you mean "misplaced-field"?`}},
		{command: "explain .", fails: true, want: []string{`no rule or kind ""`}},
		{command: "explain PodSecurityPolicy", fails: true, want: []string{"has no schema", "removed in 1."}},
		{command: "explain Pod --api-version v2", fails: true, want: []string{`Pod is not in "v2", but in v1`}},
		{command: "explain", fails: true, want: []string{"takes one rule, kind or field"}},

		{command: "schemas list --kubernetes-version 1.33", want: []string{"apps/v1 Deployment namespaced Kubernetes 1.33", "deprecated since 1.33", "pulumi.com/v1 Stack"}, avoid: []string{"resource.k8s.io", "removed in"}},
		{command: "schemas list --kubernetes-version 1.33 --all", want: []string{"arrives in 1.34", "removed in 1.22; use networking.k8s.io/v1", "not served by default"}},
		{command: "schemas list --schemas CRD", want: []string{"example.com/v1 Widget cluster " + crd}},
		{command: "schemas list --schemas missing.yaml", fails: true, want: []string{"missing.yaml"}},
		{command: "schemas list --kubernetes-version 1.12", fails: true, want: []string{"no schemas for Kubernetes 1.12"}},
		{command: "schemas lsit", fails: true, want: []string{`unknown command "lsit"`}},
	} {
		t.Run(test.command, func(t *testing.T) {
			args := strings.Fields(test.command)
			if args[len(args)-1] == "CRD" {
				args[len(args)-1] = crd
			}
			var out strings.Builder
			root := &cobra.Command{SilenceErrors: true, SilenceUsage: true}
			root.AddCommand(explainCommand(), schemasCommand())
			root.SetArgs(args)
			root.SetOut(&out)
			err := root.Execute()
			if (err != nil) != test.fails {
				t.Fatalf("the error is %v", err)
			} else if err != nil {
				printError(&out, err)
			}
			text := strings.Join(strings.Fields(out.String()), " ")
			for _, want := range test.want {
				if !strings.Contains(text, want) {
					t.Errorf("%q is not in\n%s", want, &out)
				}
			}
			for _, avoid := range append(test.avoid, "\x1b", "::error", "\nnews") {
				if strings.Contains(out.String(), avoid) {
					t.Errorf("%q is in\n%s", avoid, &out)
				}
			}
		})
	}
}

func TestEachShortNameHasItsKind(t *testing.T) {
	catalog, err := schema.Bundled(schema.Newest)
	if err != nil {
		t.Fatal(err)
	}
	for short, name := range shortNames {
		if kinds := kindsNamed(catalog, short); len(kinds) == 0 || kinds[0].Name != name {
			t.Errorf("%s does not lead to %s", short, name)
		}
	}
}
