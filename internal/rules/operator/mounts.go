package operator

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/syntax"
)

// mountOver returns the innermost mount that holds a clean path, and the path
// within it. The mount is nil if there is certainly none, and unknown if the mounts are not fully known.
func mountOver(mounts *syntax.Node, file string) (mount *syntax.Node, within string) {
	if !mounts.Complete() {
		return &syntax.Node{}, ""
	}
	for _, candidate := range mounts.Elements() {
		folder, known := candidate.Get("mountPath").Str()
		if !known {
			return &syntax.Node{}, ""
		}
		rest, inside := strings.CutPrefix(file+"/", strings.TrimSuffix(path.Clean("/"+folder), "/")+"/")
		rest = strings.TrimSuffix(rest, "/")
		if inside && (mount == nil || len(rest) < len(within)) {
			mount, within = candidate, rest
		}
	}
	return mount, within
}

// isEmptyDir allows for a volume with no source, which defaults to one.
func isEmptyDir(volume *syntax.Node) bool {
	return volume.Get("emptyDir").Present() || volume.Complete() && len(volume.Entries()) == 1
}

// filesystem is what a container mounts.
type filesystem struct {
	mounts, volumes *syntax.Node
	// prepared means that another container may write to an emptyDir first.
	prepared bool
	// strict means that no other rule reports a mount without a volume.
	strict bool
}

// gap explains why no mount supplies a file.
type gap struct {
	reason string
	// isEmpty means that the file is there, but with nothing in it.
	isEmpty bool
	// mount is the one that holds the path, if any; holder is the object that it mounts.
	mount  *syntax.Node
	holder syntax.Location
}

// gapAt returns nil if a mount may supply the file.
func (c *checker) gapAt(fs filesystem, file string) *gap {
	if !path.IsAbs(file) {
		return &gap{reason: "it is not an absolute path, and ~ is not expanded"}
	}
	mount, within := mountOver(fs.mounts, path.Clean(file))
	if mount == nil {
		return &gap{reason: "nothing is mounted there"}
	}
	name, nameKnown := mount.Get("name").Str()
	subPath, subPathKnown := mount.Get("subPath").StrOr("")
	if !nameKnown || !subPathKnown || !isUnset(mount.Get("subPathExpr")) {
		return nil
	}
	missing := c.gapIn(fs, named(fs.volumes, name), path.Join(subPath, within))
	if missing != nil {
		missing.mount = mount
	}
	return missing
}

func (c *checker) gapIn(fs filesystem, volume *syntax.Node, file string) *gap {
	switch {
	case volume == nil && fs.strict:
		return &gap{reason: "its mount names no volume"}
	case !volume.Present() || !volume.Complete() || volume.Get("hostPath").Present():
		return nil
	case file == "" || file == ".":
		return &gap{reason: "that is the folder of a mount, not a file in it"}
	case isEmptyDir(volume) && !fs.prepared:
		return &gap{reason: "that is in an emptyDir, which nothing fills in time"}
	case volume.Get("secret").Present():
		return c.gapInObject(index.Secret, volume.At("secret", "secretName"), volume.At("secret", "items"), file)
	case volume.Get("configMap").Present():
		return c.gapInObject(index.ConfigMap, volume.At("configMap", "name"), volume.At("configMap", "items"), file)
	}
	sources := volume.At("projected", "sources")
	var missing *gap
	for _, source := range sources.Elements() {
		target, object := either(source, "secret", "configMap")
		if !sources.Complete() || !object.Known() {
			return nil
		}
		if object.Present() {
			if missing = c.gapInObject(target, object.Get("name"), object.Get("items"), file); missing == nil {
				return nil
			}
		}
	}
	return missing
}

func (c *checker) gapInObject(target index.Type, object, items *syntax.Node, file string) *gap {
	if !items.Settled() {
		return nil
	}
	key := file
	if items.Filled() {
		at := slices.IndexFunc(items.Elements(), func(item *syntax.Node) bool {
			text, _ := item.Get("path").Str()
			return path.Clean(text) == file
		})
		if at < 0 {
			return &gap{reason: "no item of the volume has the path " + syntax.Quote(file)}
		}
		key, _ = items.Items[at].Get("key").Str()
	} else if strings.Contains(file, "/") {
		return &gap{reason: "a " + target.Kind + " is mounted as files, with no folder " + syntax.Quote(path.Dir(file))}
	}
	name, _ := object.Str()
	if value := c.contentOfKey(target, name, key); value.traits.Has(index.Blank) && target == index.ConfigMap {
		reason := "the key " + syntax.Quote(key) + " of ConfigMap " + syntax.Quote(name) + " is empty"
		return &gap{isEmpty: true, reason: reason, holder: value.holder}
	}
	if found := c.find(target, name); found.All(func(o *index.Object) bool { return o.Lacks(key) }) {
		holder := found.Objects[0]
		return &gap{
			reason: target.Kind + " " + syntax.Quote(name) + " has no key " + syntax.Quote(key), holder: holder.Locate(holder.NameAt),
		}
	}
	return nil
}
