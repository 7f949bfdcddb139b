package pod

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	maxFileMode      = 0o777
	minTokenLifetime = 10 * 60
	maxTokenLifetime = 1 << 32
	minCertLifetime  = 60 * 60
	maxCertLifetime  = 91 * 24 * 60 * 60
	// maxPathDepth bounds the parents of a path that are compared, to keep time linear.
	maxPathDepth = 64
)

var projections = []string{"secret", "configMap", "downwardAPI", "serviceAccountToken", "clusterTrustBundle", "podCertificate"}

// checkFiles checks a volume that lists its files in items.
func checkFiles(p *rules.Pass, source *syntax.Node) {
	checkMode(p, source.Get("defaultMode"))
	if len(source.Get("items").Elements()) > 1 {
		tree := fileTree{}
		for item := range expect.Items(source, "items") {
			tree.add(p, item.Get("path"))
		}
	}
}

func checkFile(p *rules.Pass, file *syntax.Node) {
	expect.Required(p, file, "path")
	checkRelative(p, file.Get("path"), fileProblem)
	checkMode(p, file.Get("mode"))
}

func checkDownwardFile(p *rules.Pass, file *syntax.Node) {
	checkFile(p, file)
	expect.ExactlyOne(p, file, "fieldRef", "resourceFieldRef")
}

// checkMode knows that 644 is decimal, though chmod reads it as octal.
func checkMode(p *rules.Pass, node *syntax.Node) {
	mode, known := node.Int()
	// Read as decimal, these give modes such as 0620 that nobody wants.
	looksOctal := (mode == 400 || mode == 440 || mode == 444 || mode == 500) && node.Span.Text() == node.Text
	if !known || 0 <= mode && mode <= maxFileMode && !looksOctal {
		return
	}
	meant, err := strconv.ParseInt(node.Text, 8, 64)
	if err != nil || meant < 0 || meant > maxFileMode || node.Span.Text() != node.Text {
		p.Report(invalidFileMode, node, "%s must be from 0 to 0777 in octal (511 in decimal), but is %s", p.Name(node), node.Show())
		return
	}
	title, edits := "Change to "+strconv.FormatInt(meant, 10)+", which is octal 0"+node.Text, node.Set(int(meant))
	if looksOctal {
		p.Report(decimalFileMode, node, "%s %d is decimal, and gives mode %#o; for mode %#o write %d",
			p.Name(node), mode, mode, meant, meant).Suggest(title, edits)
	} else {
		p.Report(invalidFileMode, node, "%s %d is decimal, and too large for a mode; for mode %#o write %d",
			p.Name(node), mode, meant, meant).Fix(title, edits)
	}
}

func checkProjected(p *rules.Pass, volume *syntax.Node) {
	checkMode(p, volume.Get("defaultMode"))
	tree, exact := fileTree{}, map[string]*syntax.Node{}
	claim := func(path *syntax.Node) {
		text, _ := path.Str()
		if first := exact[text]; first != nil {
			p.Report(expect.DuplicateEntry, path, "the volume already has a file at %s", path.Show()).See(first, "first used here")
		} else if text != "" {
			exact[text] = path
			tree.add(p, path)
		}
	}
	for source := range expect.Items(volume, "sources") {
		for _, field := range [...]string{"secret", "configMap", "downwardAPI"} {
			for item := range expect.Items(source.Get(field), "items") {
				claim(item.Get("path"))
			}
		}
		claim(source.At("clusterTrustBundle", "path"))
		for _, field := range certificatePaths {
			claim(source.At("podCertificate", field))
		}
		// The server does not refuse a token that overwrites another file.
		tree.add(p, source.At("serviceAccountToken", "path"))
	}
}

func checkProjection(p *rules.Pass, source *syntax.Node) {
	expect.AtMostOne(p, source, projections...)
	if source.Complete() && !slices.ContainsFunc(source.Entries(), func(entry *syntax.Node) bool { return !entry.Absent() }) {
		p.ReportKey(ineffectiveSetting, source, "this item of sources projects nothing").Suggest("Remove the item", source.Remove())
	}
}

func checkToken(p *rules.Pass, token *syntax.Node) {
	expect.Required(p, token, "path")
	expect.Between(p, token.Get("expirationSeconds"), minTokenLifetime, maxTokenLifetime)
	if p.Release >= localTokenPaths {
		checkRelative(p, token.Get("path"), fileProblem)
	}
}

func checkTrustBundle(p *rules.Pass, bundle *syntax.Node) {
	checkFile(p, bundle)
	expect.NotBlank(p, bundle, "name", "signerName")
	expect.Name(p, bundle.Get("signerName"), expect.SignerNameProblem)
	expect.ExactlyOne(p, bundle, "name", "signerName")
	expect.AtMostOne(p, bundle, "name", "labelSelector")
}

var certificatePaths = []string{"credentialBundlePath", "keyPath", "certificateChainPath"}

func checkCertificate(p *rules.Pass, certificate *syntax.Node) {
	expect.Required(p, certificate, "signerName", "keyType")
	expect.Name(p, certificate.Get("signerName"), expect.SignerNameProblem)
	expect.Between(p, certificate.Get("maxExpirationSeconds"), minCertLifetime, maxCertLifetime)
	expect.AtLeastOne(p, certificate, certificatePaths...)
	for _, annotation := range certificate.Get("userAnnotations").Entries() {
		if len(validation.IsDomainPrefixedKey(nil, strings.ToLower(annotation.Key))) > 0 {
			p.ReportKey(metadata.InvalidAnnotation, annotation, "%s must be a domain, a slash and a name, such as example.com/team",
				syntax.Quote(annotation.Key))
		}
	}
	for _, field := range certificatePaths {
		checkRelative(p, certificate.Get(field), fileProblem)
	}
}

// fileTree maps each file in a volume, and each folder with its final slash, to the path that made it.
type fileTree map[string]*syntax.Node

// add warns if the file would overwrite another, or stand where a folder must.
func (tree fileTree) add(p *rules.Pass, node *syntax.Node) {
	path, _ := node.Str()
	path = strings.TrimRight(path, "/")
	if path == "" || strings.Count(path, "/") > maxPathDepth {
		return
	}
	other := tree[path]
	if other == nil {
		other = tree[path+"/"]
	}
	tree[path] = node
	for end := range len(path) {
		if path[end] == '/' {
			if file := tree[path[:end]]; file != nil {
				other = file
			}
			tree[path[:end+1]] = node
		}
	}
	if other != nil {
		p.Report(overlappingPaths, node, "path %s collides with %s in the same volume, so one file is lost or the mount fails",
			node.Show(), other.Show()).
			See(other, "the other path")
	}
}
