package streamargs

import (
	"path"
	"strings"
)

// A Location is a path as Hadoop takes it apart. It is never percent-encoded.
type Location struct{ Scheme, Authority, Path string }

// Locate takes a path or a URI apart.
func Locate(name string) Location {
	var l Location
	if scheme := Scheme(name); scheme != "" {
		l.Scheme, name = strings.ToLower(scheme), name[len(scheme)+1:]
		if rest, ok := strings.CutPrefix(name, "//"); ok {
			authority, below, _ := strings.Cut(rest, "/")
			l.Authority, name = strings.ToLower(authority), "/"+below
		}
	}
	l.Path = path.Clean(name)
	return l
}

// Resolve returns where a path leads from the folder l.
func (l Location) Resolve(name string) Location {
	own := Locate(name)
	if own.Scheme == "" || own.Scheme == l.Scheme && own.Authority == "" {
		own.Scheme, own.Authority = l.Scheme, l.Authority
	}
	if !path.IsAbs(own.Path) {
		own.Path = path.Join(l.Path, own.Path)
	}
	return own
}

// String writes a location as Hadoop reads it.
func (l Location) String() string {
	if l.Scheme == "" {
		return l.Path
	}
	return l.Scheme + "://" + l.Authority + l.Path
}

// MayShareSystem reports whether two locations can be on one file system. What either leaves out can be anything.
func (l Location) MayShareSystem(other Location) bool {
	agree := func(a, b string) bool { return a == b || a == "" || b == "" }
	host, port, _ := strings.Cut(l.Authority, ":")
	otherHost, otherPort, _ := strings.Cut(other.Authority, ":")
	return agree(l.Scheme, other.Scheme) && agree(host, otherHost) && agree(port, otherPort)
}

// Scheme returns the scheme of a URI such as hdfs://host/path or file:/path, or "".
func Scheme(path string) string {
	scheme, rest, _ := strings.Cut(path, ":")
	if !strings.HasPrefix(rest, "/") || strings.ContainsAny(scheme, "/= ") {
		return ""
	}
	return scheme
}

// LocalPath returns the path of a plain path or a file: URI.
func LocalPath(path string) (string, bool) {
	switch Scheme(path) {
	case "":
		return path, true
	case "file":
		path = strings.TrimPrefix(path[len("file:"):], "//localhost")
		return "/" + strings.TrimLeft(path, "/"), true
	}
	return "", false
}
