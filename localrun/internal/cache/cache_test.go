package cache

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func zipped(t *testing.T, name string) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	entry, err := w.Create(name)
	if err != nil {
		t.Fatal(err)
	}
	_, err = entry.Write([]byte("text"))
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func tarred(t *testing.T, headers ...tar.Header) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, header := range headers {
		if err := w.WriteHeader(&header); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func fill(t *testing.T, dir, name string, content []byte) (*Cache, error) {
	if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
		t.Fatal(err)
	}
	archive := Item{Path: filepath.Join(dir, name), Name: "side", Archive: true}
	return Fill(filepath.Join(dir, "cache-"+name), []Item{archive})
}

func TestAnArchiveCannotWriteOutsideItsFolder(t *testing.T) {
	dir := t.TempDir()
	outside := filepath.Join(dir, "escaped")
	linkOut := tar.Header{Name: "link", Typeflag: tar.TypeSymlink, Linkname: dir}
	for name, content := range map[string][]byte{
		"up.zip":       zipped(t, "../../../escaped"),
		"absolute.jar": zipped(t, outside),
		"up.tar":       tarred(t, tar.Header{Name: "a/../../../../escaped"}),
		"symlink.tar":  tarred(t, linkOut, tar.Header{Name: "link/escaped"}),
		"hardlink.tar": tarred(t, tar.Header{Name: "link", Typeflag: tar.TypeLink, Linkname: "../../../hardlink.tar"}),
	} {
		_, err := fill(t, dir, name, content)
		if _, statErr := os.Lstat(outside); err == nil || statErr == nil {
			t.Fatalf("%s got out: %v", name, err)
		}
	}
}

func TestAZipIsUnpacked(t *testing.T) {
	dir, task := t.TempDir(), t.TempDir()
	c, err := fill(t, dir, "a.ZIP", zipped(t, "deep/file"))
	if err == nil {
		err = c.Link(task)
	}
	if text, _ := os.ReadFile(filepath.Join(task, "side/deep/file")); string(text) != "text" {
		t.Errorf("got %q: %v", text, err)
	}
}
