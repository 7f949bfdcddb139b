package pod

import (
	"net"
	"regexp"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

// The checks here are for the storage plugins that predate CSI. Where a
// PersistentVolume uses the same type, they run there too.

const (
	maxUnit          = 255
	maxInterfaceName = 64
	maxTenant        = 64
)

// needsDisk returns the check of a cloud disk that the field identifies.
func needsDisk(field string) func(*rules.Pass, *syntax.Node) {
	return func(p *rules.Pass, disk *syntax.Node) {
		expect.Required(p, disk, field)
		expect.Between(p, disk.Get("partition"), 0, maxUnit)
	}
}

func checkAzureDisk(p *rules.Pass, disk *syntax.Node) {
	expect.Required(p, disk, "diskName", "diskURI")
	expect.NotBlank(p, disk, "cachingMode", "kind")
	kind, known := disk.Get("kind").StrOr("Shared")
	prefix := "https://"
	if kind == "Managed" {
		prefix = "/subscriptions/"
	}
	if uri, _ := disk.Get("diskURI").Str(); known && uri != "" && !strings.HasPrefix(uri, prefix) {
		p.Report(rules.InvalidValue, disk.Get("diskURI"), "diskURI must start with %q for a disk of kind %s", prefix, kind)
	}
}

func checkCinder(p *rules.Pass, source *syntax.Node) {
	expect.Required(p, source, "volumeID")
	expect.Required(p, source.Get("secretRef"), "name")
}

func checkFibreChannel(p *rules.Pass, source *syntax.Node) {
	expect.ExactlyOne(p, source, "targetWWNs", "wwids")
	if source.Get("targetWWNs").Filled() {
		expect.Required(p, source, "lun")
		expect.Between(p, source.Get("lun"), 0, maxUnit)
	}
}

// CheckFlexVolume checks a flexVolume source, of a pod or of a PersistentVolume.
func CheckFlexVolume(p *rules.Pass, source *syntax.Node) {
	expect.Required(p, source, "driver")
	for _, option := range source.Get("options").Entries() {
		domain, _, _ := strings.Cut(strings.ToLower(option.Key), "/")
		domain = "." + domain
		if strings.HasSuffix(domain, ".kubernetes.io") || strings.HasSuffix(domain, ".k8s.io") {
			p.ReportKey(expect.InvalidName, option, "option %s is in a domain that Kubernetes reserves", syntax.Quote(option.Key))
		}
	}
}

func checkFlocker(p *rules.Pass, source *syntax.Node) {
	expect.ExactlyOne(p, source, "datasetName", "datasetUUID")
	if name, _ := source.Get("datasetName").Str(); strings.Contains(name, "/") {
		p.Report(expect.InvalidName, source.Get("datasetName"), `datasetName cannot hold "/"`)
	}
}

func checkGitRepo(p *rules.Pass, source *syntax.Node) {
	expect.Required(p, source, "repository")
	checkRelative(p, source.Get("directory"), relativeProblem)
}

// CheckISCSI checks an iSCSI source, of a pod or of a PersistentVolume.
func CheckISCSI(p *rules.Pass, source *syntax.Node) {
	expect.Required(p, source, "targetPortal", "iqn")
	expect.NotBlank(p, source, "initiatorName")
	expect.Between(p, source.Get("lun"), 0, maxUnit)
	expect.Valid(p, expect.InvalidName, source.Get("iqn"), iscsiNameProblem)
	expect.Valid(p, expect.InvalidName, source.Get("initiatorName"), iscsiNameProblem)
	if source.Get("chapAuthDiscovery").True() || source.Get("chapAuthSession").True() {
		expect.Required(p, source, "secretRef")
	}
}

var iscsiName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(iqn(.*iqn)?\.\d{4}-\d{2}\.[[:alnum:].-]+:[^,;*&$|\s]+|eui.[[:alnum:]]{16}|naa.[[:alnum:]]{32})$`)
})

func iscsiNameProblem(name string) string {
	if !iscsiName().MatchString(name) {
		return "must look like iqn.2001-04.com.example:disk1, or be eui. and 16 digits, or naa. and 32"
	}
	return ""
}

func checkQuobyte(p *rules.Pass, source *syntax.Node) {
	expect.Required(p, source, "registry", "volume")
	expect.Valid(p, rules.InvalidValue, source.Get("tenant"), func(tenant string) string { return expect.TooLong(tenant, maxTenant) })
	expect.Valid(p, rules.InvalidValue, source.Get("registry"), func(registry string) string {
		for address := range strings.SplitSeq(registry, ",") {
			if _, _, err := net.SplitHostPort(address); err != nil {
				return "must be host:port, or several of those with commas between"
			}
		}
		return ""
	})
}

func checkStorageOS(p *rules.Pass, source *syntax.Node) {
	expect.Required(p, source, "volumeName")
	expect.DNSLabel(p, source.Get("volumeName"))
	expect.DNSLabel(p, source.Get("volumeNamespace"))
	expect.Required(p, source.Get("secretRef"), "name")
}
