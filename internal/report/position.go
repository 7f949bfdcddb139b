package report

import (
	"slices"
	"strings"
	"unicode/utf8"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/syntax"
)

// position counts lines and characters from 1.
type position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// place is a location as people read it.
type place struct {
	File  string   `json:"file"`
	Start position `json:"start"`
	End   position `json:"end"`
}

// locator turns byte offsets into positions.
type locator struct {
	run   *engine.Run
	files map[string]*lines
}

// stride is the number of bytes between cached character counts.
// The cache keeps many findings on one long line from taking quadratic time.
const stride = 256

type lines struct {
	text   string
	starts []int
	// characters[i] counts those before byte i*stride.
	characters []int
	// documents are found on first use.
	documents []document
}

func newLocator(run *engine.Run) *locator { return &locator{run, map[string]*lines{}} }

func (l *locator) place(at syntax.Location) place {
	file := l.lines(at.Path)
	return place{l.run.Texts[at.Path].Name, file.position(at.Start), file.position(at.End)}
}

func (l *locator) lines(path string) *lines {
	if file := l.files[path]; file != nil {
		return file
	}
	text := l.run.Texts[path].Content
	file := &lines{text: text, starts: lineStarts(text), characters: []int{0}}
	for end := stride; end <= len(text); end += stride {
		file.characters = append(file.characters, file.characters[end/stride-1]+countCharacters(text[end-stride:end]))
	}
	l.files[path] = file
	return file
}

func lineStarts(text string) []int {
	starts := make([]int, 1, 1+strings.Count(text, "\n"))
	for line := range strings.Lines(syntax.WithLineFeeds(text)) {
		if strings.HasSuffix(line, "\n") {
			starts = append(starts, starts[len(starts)-1]+len(line))
		}
	}
	return starts
}

func (f *lines) position(offset int) position {
	offset = min(offset, len(f.text))
	line, _ := slices.BinarySearch(f.starts, offset+1)
	return position{line, 1 + f.charactersBefore(offset) - f.charactersBefore(f.starts[line-1])}
}

// bounds returns where a line starts, and where it ends before its line break.
func (f *lines) bounds(line int) (start, end int) {
	start, end = f.starts[line-1], len(f.text)
	if line < len(f.starts) {
		end = f.starts[line]
	}
	return start, start + len(strings.TrimRight(f.text[start:end], "\r\n"))
}

func (f *lines) charactersBefore(offset int) int {
	return f.characters[offset/stride] + countCharacters(f.text[offset/stride*stride:offset])
}

// countCharacters may be given a text that starts or ends inside a character.
func countCharacters(text string) (count int) {
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			count++
		}
	}
	return count
}
