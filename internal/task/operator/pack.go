package operator

import (
	"errors"
	"io"
	"strings"

	"relstream/internal/format/pack"
)

// eachFile calls visit with the split or, if that is a pack, with each file in it.
func (s *Split) eachFile(visit func(*Split) error) error {
	if s.mapper.packMarker == "" || !strings.HasSuffix(s.Name(), pack.Suffix) {
		return visit(s)
	}
	raw, err := s.openRaw()
	if err != nil {
		return err
	}
	defer s.close()
	for files := pack.NewReader(raw, pack.Marker(s.mapper.packMarker)); s.mapper.Out.Err() == nil; {
		name, err := files.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return s.explain(err, nil)
		}
		if err := visit(&Split{mapper: s.mapper, path: name, packed: files}); err != nil {
			return err
		}
	}
	return nil
}
