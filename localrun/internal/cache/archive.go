package cache

import (
	"archive/tar"
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"relstream/internal/format/codec"
)

// unpacker returns nil for a name that YARN would not unpack.
func unpacker(name string) func(root *os.Root, path string) error {
	name = strings.ToLower(name)
	switch {
	case strings.HasSuffix(name, ".zip"), strings.HasSuffix(name, ".jar"):
		return unzip
	case strings.HasSuffix(name, ".tar"):
		return func(root *os.Root, path string) error { return untar(root, path, codec.None) }
	case strings.HasSuffix(name, ".tgz"), strings.HasSuffix(name, ".tar.gz"):
		return func(root *os.Root, path string) error { return untar(root, path, codec.Gzip) }
	}
	return nil
}

func checkName(name string) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("the entry %q would be written outside the archive's folder", name)
	}
	return nil
}

func unzip(root *os.Root, path string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, entry := range archive.File {
		if err := checkName(entry.Name); err != nil {
			return err
		}
		if err := unzipEntry(root, entry); err != nil {
			return err
		}
	}
	return nil
}

func unzipEntry(root *os.Root, entry *zip.File) error {
	if entry.FileInfo().IsDir() {
		return root.MkdirAll(entry.Name, dirMode)
	}
	content, err := entry.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return write(root, entry.Name, content)
}

func untar(root *os.Root, path string, compression codec.Codec) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	plain, err := compression.Decompress(file)
	if err != nil {
		return err
	}
	defer plain.Close()
	for archive := tar.NewReader(plain); ; {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = untarEntry(root, entry, archive)
		}
		if err != nil {
			return err
		}
	}
}

func untarEntry(root *os.Root, entry *tar.Header, content io.Reader) error {
	if err := checkName(entry.Name); err != nil {
		return err
	}
	switch entry.Typeflag {
	case tar.TypeDir:
		return root.MkdirAll(entry.Name, dirMode)
	case tar.TypeReg, tar.TypeGNUSparse:
		return write(root, entry.Name, content)
	case tar.TypeSymlink:
		return errors.Join(root.MkdirAll(filepath.Dir(entry.Name), dirMode), root.Symlink(entry.Linkname, entry.Name))
	case tar.TypeLink:
		return errors.Join(root.MkdirAll(filepath.Dir(entry.Name), dirMode), root.Link(entry.Linkname, entry.Name))
	}
	return nil
}
