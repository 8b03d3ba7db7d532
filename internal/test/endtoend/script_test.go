package endtoend

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: filepath.Join(root, "testdata/scripts"), RequireExplicitExec: true})
}
