package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/gengo/v2/generator"
	"k8s.io/gengo/v2/types"
)

// misleadingClients says, of the types whose client tags mislead, whether people send them to a server.
var misleadingClients = map[string]bool{
	"core/v1.Binding":                  true,
	"imagepolicy/v1alpha1.ImageReview": false,
}

// removals holds the releases that stopped serving an API whose Go types live on with no tag that says so.
var removals = map[string]int{
	"node.k8s.io/v1alpha1":                     24,
	"rbac.authorization.k8s.io/v1alpha1":       23,
	"scheduling.k8s.io/v1alpha1 PriorityClass": 23,
}

// vanished holds the kinds whose Go types were gone before the oldest bundled release.
var vanished = []kind{
	{apiVersion: "admissionregistration.k8s.io/v1alpha1", name: "InitializerConfiguration", introduced: 7, removed: 14},
	{apiVersion: "auditregistration.k8s.io/v1alpha1", name: "AuditSink", introduced: 13, removed: 19},
	{apiVersion: "batch/v2alpha1", name: "CronJob", namespaced: true, introduced: 5, removed: 21},
	{apiVersion: "discovery.k8s.io/v1alpha1", name: "EndpointSlice", namespaced: true, introduced: 16, removed: 21},
	{apiVersion: "extensions/v1beta1", name: "PodSecurityPolicy", introduced: 3, deprecated: 11, removed: 16},
	{apiVersion: "flowcontrol.apiserver.k8s.io/v1alpha1", name: "FlowSchema", introduced: 18, deprecated: 20, removed: 21},
	{apiVersion: "flowcontrol.apiserver.k8s.io/v1alpha1", name: "PriorityLevelConfiguration", introduced: 18, deprecated: 20, removed: 21},
	{apiVersion: "networking.k8s.io/v1alpha1", name: "ClusterCIDR", introduced: 25, removed: 29},
	{apiVersion: "policy/v1beta1", name: "PodSecurityPolicy", introduced: 10, deprecated: 21, removed: 25},
	{apiVersion: "resource.k8s.io/v1alpha1", name: "PodScheduling", namespaced: true, introduced: 26, removed: 27},
	{apiVersion: "resource.k8s.io/v1alpha1", name: "ResourceClaim", namespaced: true, introduced: 26, removed: 27},
	{apiVersion: "resource.k8s.io/v1alpha1", name: "ResourceClaimTemplate", namespaced: true, introduced: 26, removed: 27},
	{apiVersion: "resource.k8s.io/v1alpha1", name: "ResourceClass", introduced: 26, removed: 27},
	{apiVersion: "settings.k8s.io/v1alpha1", name: "PodPreset", namespaced: true, introduced: 6, removed: 20},
}

// lastDefaultBeta is the one beta API that a bundled release serves unasked; later ones start switched off.
const lastDefaultBeta = "flowcontrol.apiserver.k8s.io/v1beta3"

// lifecycleMethod matches the methods from which the server learns when to stop serving a kind.
var lifecycleMethod = regexp.MustCompile(`\(in \*(\w+)\) APILifecycle(\w+)\(\) \(major, minor int\) \{\s+return 1, (\d+)`)

// readKinds returns the resources of a release, which are the types that have a client, and those types.
func readKinds(context *generator.Context) (kinds []kind, roots []*types.Type, err error) {
	for _, input := range context.Inputs {
		pkg := context.Universe[input]
		groupName := pkg.Constants["GroupName"]
		if groupName == nil {
			continue
		}
		lifecycle, err := readLifecycle(pkg)
		if err != nil {
			return nil, nil, err
		}
		for name, typ := range pkg.Types {
			tags := parseTags(typ.SecondClosestCommentLines, typ.CommentLines)
			isKind, listed := misleadingClients[shortName(typ.Name)]
			if !listed {
				isKind = tags.has("genclient")
			}
			if !isKind {
				continue
			}
			k := kind{
				apiVersion: joinAPIVersion(*groupName.ConstValue, path.Base(pkg.Path)),
				name:       name,
				typeName:   shortName(typ.Name),
				namespaced: !tags.has("genclient:nonNamespaced"),
				introduced: lifecycle[name+".Introduced"],
				deprecated: lifecycle[name+".Deprecated"],
				removed:    lifecycle[name+".Removed"],
			}
			if to := tags["k8s:prerelease-lifecycle-gen:replacement"]; len(to) == 3 && to[2] == name {
				k.replacement = joinAPIVersion(to[0], to[1])
			}
			kinds, roots = append(kinds, k), append(roots, typ)
		}
	}
	return kinds, roots, nil
}

// readLifecycle returns a package's releases by keys such as CronJob.Removed.
func readLifecycle(pkg *types.Package) (map[string]int, error) {
	files, err := fs.Glob(os.DirFS(pkg.Dir), "*lifecycle.go")
	if err != nil {
		return nil, err
	}
	minors := map[string]int{}
	for _, file := range files {
		code, err := os.ReadFile(filepath.Join(pkg.Dir, file))
		if err != nil {
			return nil, err
		}
		for _, match := range lifecycleMethod.FindAllStringSubmatch(string(code), -1) {
			if minors[match[1]+"."+match[2]], err = strconv.Atoi(match[3]); err != nil {
				return nil, err
			}
		}
	}
	return minors, nil
}

// mergeKinds returns one record for each kind of any release. The newest release
// that has a kind knows its fate best, since removals are sometimes put off.
func mergeKinds(all []*release) ([]kind, error) {
	type history struct {
		kind
		first, last int
	}
	histories := map[string]history{}
	for _, release := range all {
		for _, kind := range release.kinds {
			key := kind.apiVersion + " " + kind.name
			histories[key] = history{kind, cmp.Or(histories[key].first, release.minor), release.minor}
		}
	}
	oldest, newest := all[0].minor, all[len(all)-1].minor
	kinds := slices.Clone(vanished)
	for key, h := range histories {
		if h.first > oldest {
			h.introduced = h.first
		}
		if isStable(h.apiVersion) && h.last < newest {
			return nil, fmt.Errorf("the stable kind %s is missing after 1.%d; have its types moved?", key, h.last)
		}
		h.removed = cmp.Or(removals[key], removals[h.apiVersion], h.removed)
		if h.last < newest && (h.removed == 0 || h.removed > h.last) {
			h.removed = h.last + 1
		}
		if h.removed != 0 && h.deprecated >= h.removed {
			h.deprecated = 0
		}
		if isStable(h.apiVersion) || h.apiVersion == lastDefaultBeta {
			h.servedFrom, h.servedTo = h.first, h.last
			if h.removed != 0 {
				h.servedTo = min(h.last, h.removed-1)
			}
		}
		kinds = append(kinds, h.kind)
	}
	for i := range kinds {
		kinds[i].replacement = stableReplacement(kinds[i], kinds)
	}
	return kinds, nil
}

// stableReplacement returns the newest stable version of a kind that is not stable itself.
// The tags often name a beta version that has since been removed too, or none.
func stableReplacement(old kind, kinds []kind) string {
	var newest string
	for _, other := range kinds {
		if !isStable(old.apiVersion) && isStable(other.apiVersion) && other.name == old.name &&
			group(other.apiVersion) == group(cmp.Or(old.replacement, old.apiVersion)) {
			newest = max(newest, other.apiVersion)
		}
	}
	return newest
}

func isStable(apiVersion string) bool {
	version := apiVersion[strings.IndexByte(apiVersion, '/')+1:]
	return !strings.Contains(version, "alpha") && !strings.Contains(version, "beta")
}

func group(apiVersion string) string {
	return apiVersion[:max(0, strings.IndexByte(apiVersion, '/'))]
}

func joinAPIVersion(group, version string) string {
	return strings.TrimPrefix(group+"/"+version, "/")
}

// plural names a kind's resource as client-gen does.
func plural(kind string) string {
	switch name := strings.ToLower(kind); {
	case strings.HasSuffix(name, "ss") || strings.HasSuffix(name, "us"):
		return name + "es"
	case strings.HasSuffix(name, "s"):
		return name
	case strings.HasSuffix(name, "y"):
		return name[:len(name)-1] + "ies"
	default:
		return name + "s"
	}
}
