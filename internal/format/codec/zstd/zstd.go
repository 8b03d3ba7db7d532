// Package zstd adds zstd to package codec. Only the runners import it: it would
// put half a megabyte into each mapper, which a runner feeds plain text anyway.
package zstd

import (
	"io"

	"github.com/klauspost/compress/zstd"

	"relstream/internal/format/codec"
)

func init() {
	codec.ZstdDecoder = func(src io.Reader) (io.ReadCloser, error) {
		decoder, err := zstd.NewReader(src, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
}
