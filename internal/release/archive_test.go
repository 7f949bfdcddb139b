package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestArchivesKeepTheBinaryExecutable(t *testing.T) {
	members := []member{{"tool", 0o755, []byte("code")}}

	tarred := tar.NewReader(must(gzip.NewReader(bytes.NewReader(must(packTar(members))))))
	if header := must(tarred.Next()); header.Name != "tool" || header.Mode != 0o755 || string(must(io.ReadAll(tarred))) != "code" {
		t.Errorf("the tar holds %+v", header)
	}

	packed := must(packZip(members))
	zipped := must(zip.NewReader(bytes.NewReader(packed), int64(len(packed))))
	if zipped.File[0].Mode() != 0o755 || string(must(fs.ReadFile(zipped, "tool"))) != "code" {
		t.Errorf("the zip holds %+v", zipped.File[0])
	}
}
