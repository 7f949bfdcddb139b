package helm

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// The limits of one archive, with all that it holds unpacked.
const (
	maxUnpacked      = 64 << 20
	maxArchivedFiles = 20_000
)

// archive is a packed chart, or why it cannot be read.
type archive struct {
	chart   *chart
	failure string
}

var archives files.Memo[string, archive]

func archiveAt(workspace files.Reader, file string) archive {
	return archives.Get(workspace, file, func(workspace files.Reader, file string) archive {
		packed, err := workspace.Read(file)
		if err != nil {
			return archive{failure: "it cannot be unpacked: " + err.Error()}
		}
		return unpack(workspace, file, packed)
	})
}

// fetchedArchives are known by their content.
var fetchedArchives files.Memo[string, archive]

func unpackFetched(workspace files.Reader, packed string) archive {
	return unpack(workspace, "/any.tgz", packed)
}

func unpack(workspace files.Reader, file, packed string) archive {
	unpacked, err := (&unpacker{workspace: workspace, bytesLeft: maxUnpacked, filesLeft: maxArchivedFiles}).unpack(file, packed, 0)
	if err != nil {
		return archive{failure: "it cannot be unpacked: " + err.Error()}
	}
	return archive{chart: unpacked}
}

func (a archive) orBroken() *chart {
	if a.chart == nil {
		return &chart{broken: true, unread: []rules.Unread{{Reason: a.failure}}}
	}
	return a.chart
}

// unpacker shares the limits among an archive and those within it.
type unpacker struct {
	workspace            files.Reader
	bytesLeft, filesLeft int64
}

// archivedFile is known by its content, since the charts of a repository pack the same few dependencies again and again.
type archivedFile struct{ name, text string }

func (f archivedFile) source() *syntax.Source { return sourceOf("/any.tgz/"+f.name, f.text) }

var (
	archivedTemplates files.Memo[archivedFile, *templateFile]
	archivedDocuments files.Memo[archivedFile, document]
)

func (u *unpacker) template(file archivedFile) *templateFile {
	return archivedTemplates.Get(u.workspace, file, func(_ files.Reader, file archivedFile) *templateFile {
		return newTemplateFile(file.name, file.source())
	})
}

func (u *unpacker) document(file archivedFile) document {
	return archivedDocuments.Get(u.workspace, file, func(_ files.Reader, file archivedFile) document { return parseDocument(file.source()) })
}

var errTooLarge = fmt.Errorf("it holds more than the limit of %d MiB or %d files", maxUnpacked>>20, maxArchivedFiles)

// extraction is the files of one archive, and what they take of the limits.
type extraction struct {
	texts        map[string]string
	bytes, files int64
	err          error
}

var extractions files.Memo[string, extraction]

func (u *unpacker) unpack(file, packed string, depth int) (*chart, error) {
	found := extractions.Get(u.workspace, packed, func(_ files.Reader, packed string) extraction { return extract(packed) })
	u.bytesLeft, u.filesLeft = u.bytesLeft-found.bytes, u.filesLeft-found.files
	switch {
	case found.err != nil:
		return nil, found.err
	case u.bytesLeft < 0 || u.filesLeft < 0:
		return nil, errTooLarge
	}
	return u.chartOf(file, found.texts, depth)
}

func extract(packed string) extraction {
	unzipped, err := gzip.NewReader(strings.NewReader(packed))
	if err != nil {
		return extraction{err: err}
	}
	limited := &io.LimitedReader{R: unzipped, N: maxUnpacked}
	found := extraction{texts: map[string]string{}}
	for entries := tar.NewReader(limited); ; {
		header, err := entries.Next()
		if found.files++; limited.N <= 0 || found.files > maxArchivedFiles || err == nil && header.Size > limited.N {
			return extraction{err: errTooLarge}
		}
		if errors.Is(err, io.EOF) {
			found.bytes = maxUnpacked - limited.N
			return found
		} else if err != nil {
			return extraction{err: err}
		}
		// A sparse file is larger than what it takes of the archive.
		limited.N -= header.Size
		content := make([]byte, header.Size)
		if _, err := io.ReadFull(entries, content); err != nil && header.Typeflag == tar.TypeReg {
			return extraction{err: err}
		}
		// Every name starts with the chart's own.
		if _, name, _ := strings.Cut(path.Clean(header.Name), "/"); header.Typeflag == tar.TypeReg && name != "" {
			found.texts[name], _ = files.Decode(string(content))
		}
	}
}

func (u *unpacker) chartOf(folder string, texts map[string]string, depth int) (*chart, error) {
	if _, found := texts[chartFile]; !found || depth > maxChartDepth {
		return nil, errors.New("it holds no " + chartFile)
	}
	c := &chart{folder: folder, archived: texts, spelling: &spelling{}}
	c.readSettings(func(name string) document { return u.document(archivedFile{name, texts[name]}) })
	nested := map[string]map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		switch inner, isNested := strings.CutPrefix(name, "charts/"); {
		case isNested:
			subchart, rest, _ := strings.Cut(inner, "/")
			if nested[subchart] == nil {
				nested[subchart] = map[string]string{}
			}
			nested[subchart][rest] = texts[name]
		case strings.HasPrefix(name, "templates/"):
			c.templates = append(c.templates, u.template(archivedFile{name, texts[name]}))
		case !isSettings(name):
			c.others = append(c.others, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(nested)) {
		var subchart *chart
		var err error
		if packed, isFile := nested[name][""]; !isFile {
			subchart, err = u.chartOf(path.Join(folder, "charts", name), nested[name], depth+1)
		} else if strings.HasSuffix(name, ".tgz") {
			subchart, err = u.unpack(path.Join(folder, "charts", name), packed, depth+1)
		}
		if err != nil {
			return nil, err
		}
		if subchart != nil {
			c.subcharts = append(c.subcharts, subchart)
		}
	}
	return c, nil
}

// IsArchived reports whether a path leads into an archive, where nobody can fix it.
func IsArchived(file string) bool { return strings.Contains(file, ".tgz/") }
