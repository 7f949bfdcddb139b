package admit_test

import (
	"testing"

	"pulumi-k8s-lsp/internal/markertest"
)

func TestFixtures(t *testing.T) { markertest.Run(t, "testdata") }
