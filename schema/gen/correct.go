package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// newestTested is the last release whose corrections a real API server has confirmed.
const newestTested = 34

// omittable lists fields that are published as required, although the server
// accepts an object without them in at least one place where their type appears.
// The keys leave out the API version.
var omittable = []string{
	"apiextensions.WebhookConversion.conversionReviewVersions", // Not with strategy None.
	"core.ConfigMapNodeConfigSource.kubeletConfigKey",          // The server drops a Node's configSource.
	"core.ConfigMapNodeConfigSource.name",
	"core.ConfigMapNodeConfigSource.namespace",
	"core.Event.involvedObject",
	"core.Event.metadata",
	"core.HTTPHeader.value",
	"core.LimitRangeSpec.limits",
	"core.PreferredSchedulingTerm.preference",
	"core.SleepAction.seconds",
	"core.Sysctl.value",
	"core.TypedLocalObjectReference.kind", // A claim's dataSource is dropped, not refused.
	"core.TypedLocalObjectReference.name",
	"core.TypedObjectReference.kind", // So is a dataSourceRef to another namespace.
	"core.TypedObjectReference.name",
	"discovery.ForZone.name",
	"meta.GroupResource.group",
	"meta.GroupVersionKind.group",
	"meta.GroupVersionResource.group",
	"meta.OwnerReference.apiVersion", // The owners in a template's metadata go unchecked.
	"meta.OwnerReference.kind",
	"meta.OwnerReference.name",
	"meta.OwnerReference.uid",
	"resource.ResourcePool.generation",
}

// unvalidated lists fields of a type that is validated elsewhere, but not, or only in part, here.
var unvalidated = []string{
	"authorization.ResourceAttributes.fieldSelector",
	"authorization.ResourceAttributes.labelSelector",
	"autoscaling.MetricIdentifier.selector",
}

// unenforcedEnums gives the last release in which the server overwrites a bad value rather than refuses it.
var unenforcedEnums = map[string]int{
	"core.SecurityContext.procMount": 32,
}

var (
	apiVersionInName  = regexp.MustCompile(`/v\w+`)
	deprecationNotice = regexp.MustCompile(
		`(^|[."\n] ?)(Deprecated[:.]|DEPRECATED\b)|(^\w+|This field) is (the )?deprecated\b|, deprecated\.$`)
)

// correct turns what is published into what a server enforces. The product
// reports every breach of required and enum as an error, so doubt drops them.
func correct(all []*release, kinds []kind) error {
	histories := fieldHistories(all)
	if err := checkTables(histories); err != nil {
		return err
	}
	for _, r := range all {
		r.eachField(func(key string, f *field) {
			if gate, ok := mistaggedGates[unversioned(key)]; ok {
				f.gates = []string{gate}
			}
			if r.minor > keptDespiteGate[unversioned(key)] {
				f.gate = closedGate(f.gates, r.minor)
			}
			f.unvalidated = slices.Contains(unvalidated, unversioned(key))
			ownDescription, _, _ := strings.Cut(f.description, "Possible enum values:")
			f.deprecated = deprecationNotice.MatchString(ownDescription)
			// The empty string stands for "not set", which is no value to offer or refuse.
			f.enum = slices.DeleteFunc(f.enum, func(value string) bool { return value == "" })
		})

		// The server validates neither a new object's status nor what a gate drops.
		kept := func(f *field) bool { return f.name != "status" && !f.unvalidated && gatesOpen(f.gates, r.minor) }
		validated := r.reachable(r.kinds, kept)
		served := r.reachable(servedIn(kinds, r.minor), kept)
		r.eachField(func(key string, f *field) {
			typeName := strings.TrimSuffix(key, "."+f.name)
			f.required = served[typeName] && gatesOpen(f.gates, r.minor) && demanded(key, f, histories[key])
			if !validated[typeName] || !gatesOpen(f.gates, r.minor) || r.minor <= unenforcedEnums[unversioned(key)] {
				f.enum = nil
			}
		})
	}
	return nil
}

// demanded reports whether a server is sure to refuse an object that lacks the field.
func demanded(key string, f *field, history fieldHistory) bool {
	switch {
	case history.everOptional:
		// Upstream has been retagging fields in both directions without changing their validation.
		return false
	case f.defaultJSON != "" || slices.Contains(omittable, unversioned(key)):
		return false
	case f.notation == "boolean" || f.notation == "quantity":
		// The server cannot tell these from false and zero.
		return false
	case history.first > newestTested:
		return f.notation == "string"
	}
	return true
}

type fieldHistory struct {
	first        int
	everOptional bool
}

func fieldHistories(all []*release) map[string]fieldHistory {
	histories := map[string]fieldHistory{}
	for _, r := range all {
		r.eachField(func(key string, f *field) {
			history, seen := histories[key]
			if !seen {
				history.first = r.minor
			}
			history.everOptional = history.everOptional || !f.required
			histories[key] = history
		})
	}
	return histories
}

// checkTables refuses a correction that names no field, as a typing mistake would otherwise do nothing.
func checkTables(histories map[string]fieldHistory) error {
	exists := map[string]bool{}
	for key := range histories {
		exists[unversioned(key)] = true
	}
	for _, key := range slices.Concat(omittable, unvalidated, slices.Collect(maps.Keys(unenforcedEnums)),
		slices.Collect(maps.Keys(mistaggedGates)), slices.Collect(maps.Keys(keptDespiteGate))) {
		if !exists[key] {
			return fmt.Errorf("a correction names %s, which no release has", key)
		}
	}
	return nil
}

func unversioned(key string) string { return apiVersionInName.ReplaceAllString(key, "") }

func servedIn(kinds []kind, minor int) []kind {
	return slices.DeleteFunc(slices.Clone(kinds), func(k kind) bool { return minor < k.servedFrom || minor > k.servedTo })
}
