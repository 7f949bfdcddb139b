package main

import (
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestEveryCommandAndFlagIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		if !strings.Contains(string(manual), command.CommandPath()) {
			t.Errorf("docs/cli.md lacks %s", command.CommandPath())
		}
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden && !strings.Contains(string(manual), "--"+flag.Name) {
				t.Errorf("docs/cli.md lacks --%s of %s", flag.Name, command.CommandPath())
			}
		})
		for _, below := range command.Commands() {
			visit(below)
		}
	}
	visit(rootCommand())
}
