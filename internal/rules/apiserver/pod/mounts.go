package pod

import (
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkMount(p *rules.Pass, mount *syntax.Node) {
	expect.Required(p, mount, "name", "mountPath")
	expect.AtMostOne(p, mount, "subPath", "subPathExpr")
	checkRelative(p, mount.Get("subPath"), relativeProblem)
	checkRelative(p, mount.Get("subPathExpr"), relativeProblem)
	expect.NotBlank(p, mount, "mountPropagation", "recursiveReadOnly")
	propagation, recursive := mount.Get("mountPropagation"), mount.Get("recursiveReadOnly")
	expect.OneOf(p, recursive, "Disabled", "IfPossible", "Enabled")
	if propagation.Equals("Bidirectional") && holderOf(mount).At("securityContext", "privileged").NotTrue() {
		p.Report(invalidMount, propagation, "Bidirectional propagation needs a container with securityContext.privileged: true")
	}
	switch {
	case !recursive.Filled() || recursive.Equals("Disabled"):
	case mount.Get("readOnly").NotTrue():
		p.Report(invalidMount, recursive, "%s needs readOnly: true on the same mount", p.Name(recursive))
	case propagation.Filled() && !propagation.Equals("None"):
		p.Report(invalidMount, recursive, "%s cannot be combined with %s propagation", p.Name(recursive), propagation.Show())
	}
}

func checkDevice(p *rules.Pass, device *syntax.Node) {
	expect.Required(p, device, "name", "devicePath")
	expect.Valid(p, invalidPath, device.Get("devicePath"), backstepProblem)
}

// checkMountsDiffer requires one use for each path, and that a volume is mounted or a device but not both.
func checkMountsDiffer(p *rules.Pass, container *syntax.Node) {
	mounts, devices := container.Get("volumeMounts"), container.Get("volumeDevices")
	expect.Unique(p, "mountPath", mounts)
	if len(devices.Elements()) == 0 {
		return
	}
	expect.Unique(p, "name", devices)
	expect.Unique(p, "devicePath", devices)
	var names, paths expect.Declared
	names.Add(mounts, "name")
	paths.Add(mounts, "mountPath")
	for _, device := range devices.Elements() {
		name, _ := device.Get("name").Str()
		path, _ := device.Get("devicePath").Str()
		if mount := names.Find(name); mount != nil {
			p.Report(invalidMount, device.Get("name"), "volume %s cannot be both mounted and a device in one container",
				device.Get("name").Show()).
				See(mount.Get("name"), "mounted here")
		} else if mount := paths.Find(path); mount != nil {
			p.Report(invalidMount, device.Get("devicePath"), "a volume is already mounted at %s", device.Get("devicePath").Show()).
				See(mount.Get("mountPath"), "mounted here")
		}
	}
}

// checkVolumeUse requires that containers use only the pod's volumes, and in ways that their sources allow.
func checkVolumeUse(p *rules.Pass, spec *syntax.Node) {
	var volumes expect.Declared
	volumes.Add(spec.Get("volumes"), "name")
	where := "volumes"
	if p.Object.Kind == "StatefulSet" {
		volumes.Add(p.Object.Root.At("spec", "volumeClaimTemplates"), "metadata", "name")
		where = "volumes or volumeClaimTemplates"
	}
	for container := range containers(spec) {
		for mount := range expect.Items(container, "volumeMounts") {
			if isDropped(p, volumes.Refers(p, mountWithoutVolume, mount.Get("name"), "volume", where)) {
				p.Tolerate(mount, droppedVolume)
			}
		}
		for device := range expect.Items(container, "volumeDevices") {
			volume := volumes.Refers(p, mountWithoutVolume, device.Get("name"), "volume", where)
			isClaim := volume.Name() != "volumes" || !volume.Get("persistentVolumeClaim").Absent() || !volume.Get("ephemeral").Absent()
			// An image behind its closed gate reads as unknown, so only a condition leaves doubt.
			if !isClaim || isDropped(p, volume) && volume.Get("image").Kind != syntax.Choice {
				p.Report(invalidMount, device.Get("name"),
					"volume %s cannot be a block device, since it is neither a persistentVolumeClaim nor an ephemeral volume",
					device.Get("name").Show()).
					See(volume.Get("name"), "the volume")
			}
		}
		if p.Release >= envFiles {
			checkEnvFileVolumes(p, container, &volumes)
		}
	}
}

func checkEnvFileVolumes(p *rules.Pass, container *syntax.Node, volumes *expect.Declared) {
	for variable := range expect.Items(container, "env") {
		name := variable.At("valueFrom", "fileKeyRef", "volumeName")
		volume := volumes.Refers(p, mountWithoutVolume, name, "volume", "volumes")
		for _, source := range volume.Entries() {
			if source.Key != "name" && source.Key != "emptyDir" && source.Present() {
				p.Report(invalidMount, name, "fileKeyRef can read only an emptyDir volume, which %s is not", name.Show())
				break
			}
		}
	}
}
