package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	kubeversion "k8s.io/apimachinery/pkg/version"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/report"
	"pulumi-k8s-lsp/internal/rules"
	compiled "pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/schema"
)

type explainFlags struct {
	catalogFlags
	apiVersion string
}

func explainCommand() *cobra.Command {
	var f explainFlags
	command := &cobra.Command{
		Use:   "explain RULE | KIND[.path.to.field]",
		Short: "Print a rule's page, or the documentation of a kind or field",
		Example: `  pulumi-k8s-lsp explain misplaced-field
  pulumi-k8s-lsp explain Deployment.spec.strategy
  pulumi-k8s-lsp explain svc.spec.ports
  pulumi-k8s-lsp explain Stack.spec`,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("explain takes one rule, kind or field, such as:\n%s", command.Example)
			}
			return nil
		},
		ValidArgsFunction: completeSubject,
		RunE: func(command *cobra.Command, args []string) error {
			text, err := f.explain(args[0])
			if err != nil {
				return err
			}
			return printUntrusted(command.OutOrStdout(), text)
		},
	}
	f.register(command)
	command.Flags().StringVar(&f.apiVersion, "api-version", "", "the kind's `apiVersion` (default: the most stable one that is served)")
	return command
}

func (f *explainFlags) explain(subject string) (string, error) {
	catalog, err := f.load()
	if err != nil {
		return "", err
	}
	if rule := engine.Registry().Rule(subject); rule != nil {
		return report.RulePage(rule, engine.Registry().Page(rule.ID)), nil
	}
	// A finding's path, with its list indexes, can be pasted as it is.
	path := strings.Split(strings.TrimSuffix(regexp.MustCompile(`\[[^\]]*\]`).ReplaceAllString(subject, ""), "."), ".")
	kinds := kindsNamed(catalog, path[0])
	if len(kinds) == 0 {
		return "", unknownSubject(catalog, path[0])
	}
	chosen := 0
	if f.apiVersion != "" {
		if chosen = slices.IndexFunc(kinds, func(kind schema.Kind) bool { return kind.APIVersion == f.apiVersion }); chosen < 0 {
			return "", fmt.Errorf("%s is not in %q, but in %s", kinds[0].Name, f.apiVersion, strings.Join(apiVersionsOf(kinds), ", "))
		}
	}
	kind := kinds[chosen]
	field, shown, err := findField(kind, path[1:], catalog.Release())
	if err != nil {
		return "", err
	}
	others := slices.DeleteFunc(kinds, func(other schema.Kind) bool { return !other.Served || other.APIVersion == kind.APIVersion })
	return describeField(shown, field, [][]string{
		{"API version:", kind.APIVersion},
		{"Also in:", strings.Join(apiVersionsOf(others), ", ")},
		{"Note:", availabilityOf(kind, catalog.Release())},
		{"From:", kind.Origin},
		{"Scope:", scopeOf(kind)},
	}), nil
}

// kindsNamed returns the kinds with a name, plural or short name, in any case, the likeliest first.
func kindsNamed(catalog *schema.Catalog, name string) []schema.Kind {
	kinds := slices.DeleteFunc(catalog.Kinds(), func(kind schema.Kind) bool {
		return name == "" || !strings.EqualFold(kind.Name, name) && !strings.EqualFold(kind.Plural, name)
	})
	if meant := shortNames[strings.ToLower(name)]; len(kinds) == 0 && meant != "" {
		return kindsNamed(catalog, meant)
	}
	if len(kinds) == 0 {
		kinds = slices.DeleteFunc(catalog.Kinds(), func(kind schema.Kind) bool {
			return !slices.Contains(kind.ShortNames(), strings.ToLower(name))
		})
	}
	isCustom := func(kind schema.Kind) bool { return !strings.HasPrefix(kind.Origin, "Kubernetes ") }
	slices.SortStableFunc(kinds, func(a, b schema.Kind) int {
		switch {
		case a.Served && !b.Served:
			return -1
		case b.Served && !a.Served:
			return 1
		case isCustom(b) && !isCustom(a):
			return -1
		case isCustom(a) && !isCustom(b):
			return 1
		}
		_, versionA := compiled.SplitAPIVersion(a.APIVersion)
		_, versionB := compiled.SplitAPIVersion(b.APIVersion)
		return kubeversion.CompareKubeAwareVersionStrings(versionB, versionA)
	})
	return kinds
}

// shortNames are kubectl's for the built-in kinds. Only a running server publishes them, so the bundle has none.
var shortNames = map[string]string{
	"cj": "CronJob", "cm": "ConfigMap", "crd": "CustomResourceDefinition", "crds": "CustomResourceDefinition", "cs": "ComponentStatus",
	"csr": "CertificateSigningRequest", "deploy": "Deployment", "ds": "DaemonSet", "ep": "Endpoints", "ev": "Event",
	"hpa": "HorizontalPodAutoscaler", "ing": "Ingress", "ip": "IPAddress", "limits": "LimitRange", "netpol": "NetworkPolicy",
	"no": "Node", "ns": "Namespace", "pc": "PriorityClass", "pdb": "PodDisruptionBudget", "po": "Pod", "pv": "PersistentVolume",
	"pvc": "PersistentVolumeClaim", "quota": "ResourceQuota", "rc": "ReplicationController", "rs": "ReplicaSet", "sa": "ServiceAccount",
	"sc": "StorageClass", "sts": "StatefulSet", "svc": "Service", "vac": "VolumeAttributesClass",
}

func apiVersionsOf(kinds []schema.Kind) (apiVersions []string) {
	for _, kind := range kinds {
		apiVersions = append(apiVersions, kind.APIVersion)
	}
	return apiVersions
}

func unknownSubject(catalog *schema.Catalog, name string) error {
	var known []string
	for _, rule := range engine.Registry().Rules() {
		known = append(known, rule.ID)
	}
	for _, kind := range catalog.Kinds() {
		known = append(known, kind.Name)
	}
	if meant := rules.Nearest(name, known); meant != "" {
		return fmt.Errorf("there is no rule or kind %q; did you mean %q?", name, meant)
	}
	return fmt.Errorf(`there is no rule or kind %q; "schemas list" shows the kinds, and --schemas adds more`, name)
}

// findField follows a path, in which a map's key may be given or left out. It also returns the path without such keys.
func findField(kind schema.Kind, path []string, release schema.Release) (field schema.Field, shown string, err error) {
	field, found := kind.Field()
	if !found {
		return field, "", fmt.Errorf("%s %s has no schema in Kubernetes %s: %s",
			kind.APIVersion, kind.Name, release, cmp.Or(availabilityOf(kind, release), kind.Origin+" gives none"))
	}
	shown = kind.Name
	keyed := false
	for _, name := range path {
		inner, found := field.Field(name)
		switch {
		case found:
			field, shown, keyed = inner, shown+"."+name, false
		case strings.Contains(field.Type, "map[") && (!keyed || len(field.Fields()) == 0):
			// The keys of labels and the like hold dots, so all that follows is one key.
			keyed = true
		default:
			var names []string
			for _, inner := range field.Fields() {
				names = append(names, inner.Name)
			}
			if meant := rules.Nearest(name, names); meant != "" {
				return field, "", fmt.Errorf("%s has no field %q; did you mean %q?", shown, name, meant)
			}
			return field, "", fmt.Errorf("%s has no field %q in %s", shown, name, kind.Origin)
		}
	}
	return field, shown, nil
}

func describeField(path string, field schema.Field, kindFacts [][]string) string {
	facts := slices.Concat(kindFacts, [][]string{
		{"Type:", strings.Join(append([]string{field.Type}, remarksOn(field)...), ", ")},
		{"Default:", field.Default},
		{"One of:", strings.Join(field.Enum, ", ")},
	})
	text := report.Printable(path) + "\n\n" + table("  ", slices.DeleteFunc(facts, func(fact []string) bool { return fact[1] == "" }))
	if field.Description != "" {
		text += "\n" + wrap(field.Description)
	}
	var rows [][]string
	for _, inner := range field.Fields() {
		rows = append(rows, []string{inner.Name, inner.Type, strings.Join(remarksOn(inner), ", ")})
	}
	if len(rows) > 0 {
		text += "\nFields:\n" + table("  ", rows)
	}
	return text
}

func remarksOn(field schema.Field) (remarks []string) {
	for _, remark := range []struct {
		applies bool
		text    string
	}{
		{field.Required, "required"},
		{field.Deprecated, "deprecated"},
		{field.Introduced != 0, "since " + field.Introduced.String()},
		{field.Removed != 0, "removed in " + field.Removed.String()},
		{field.FeatureGate != "", "needs the feature gate " + field.FeatureGate},
	} {
		if remark.applies {
			remarks = append(remarks, remark.text)
		}
	}
	return remarks
}
