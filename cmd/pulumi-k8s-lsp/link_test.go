package main

import (
	"bytes"
	"os"
	"testing"

	"pulumi-k8s-lsp/internal/testenv"
)

// Running a template looks methods up by name, so the linker could drop none of them.
func TestProgramRunsNoTemplate(t *testing.T) {
	program, err := os.ReadFile(testenv.Binary(t))
	if err != nil {
		t.Fatal(err)
	}
	if bytes.Contains(program, []byte("text/template.(*state).evalField")) {
		t.Error("the program executes templates; go build -ldflags=-dumpdep shows what leads there")
	}
}
