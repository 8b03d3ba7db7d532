package pack

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestFilesComeBackWhole(t *testing.T) {
	const marker Marker = "MARKER"
	files := [][2]string{
		{"a.csv", "1,2\n"}, {"empty", ""}, {"line\nbreak, 中 %41", "no ending"},
		{"almost", "MARKE\nMARK"}, {"long", strings.Repeat("M", 300<<10)}, {"last", "MAR"},
	}
	text := "a banner before the first file\n"
	for _, file := range files {
		text += marker.Line(file[0]) + file[1]
	}
	for name, src := range map[string]io.Reader{
		"at once": strings.NewReader(text), "byte by byte": iotest.OneByteReader(strings.NewReader(text)),
	} {
		var got [][2]string
		for r := NewReader(src, marker); ; {
			file, err := r.Next()
			if errors.Is(err, io.EOF) {
				break
			}
			content, readErr := io.ReadAll(r)
			if err != nil || readErr != nil {
				t.Fatal(err, readErr)
			}
			got = append(got, [2]string{file, string(content)})
		}
		if !slices.Equal(got, files) {
			t.Errorf("%s: got %.40q", name, got)
		}
	}
}

func TestAFailedReadIsNoEnd(t *testing.T) {
	broken := errors.New("broken")
	r := NewReader(io.MultiReader(strings.NewReader("MARKERa\n1,2\n"), iotest.ErrReader(broken)), "MARKER")
	if _, err := r.Next(); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(r); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}
