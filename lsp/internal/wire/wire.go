// Package wire makes a JSON-RPC connection that outlives bad input: the
// library's own ends at the first frame that it cannot read.
//
// It knows no method of the protocol.
package wire

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// maxMessage leaves room for the largest file that is checked, with every byte escaped.
const maxMessage = 256 << 20

// Connect returns a connection that answers a malformed message with an error,
// tells complain of it, and reads on. It calls end when either stream fails, so
// that nothing waits on for an editor that is gone.
func Connect(in io.Reader, out io.Writer, complain, end func(error)) jsonrpc2.Conn {
	both := streams{in, out, end}
	s := &stream{Stream: jsonrpc2.NewHeaderStream(both), in: bufio.NewReaderSize(both, 64<<10), complain: complain}
	return jsonrpc2.NewConn(s, jsonrpc2.WithCodec(codec{}))
}

// stream writes as the library does, and reads by itself.
type stream struct {
	jsonrpc2.Stream
	in       *bufio.Reader
	complain func(error)
}

func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		body, err := s.readFrame()
		if err != nil {
			return nil, 0, err
		}
		message, err := jsonrpc2.DecodeMessage(body)
		if err == nil {
			return message, int64(len(body)), nil
		}
		s.complain(fmt.Errorf("ignoring a malformed message: %w", err))
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, err)); err != nil {
			return nil, 0, err
		}
	}
}

// readFrame returns the next body. It looks for the length at the end of any
// line, and so recovers after a frame whose Content-Length was wrong.
func (s *stream) readFrame() ([]byte, error) {
	const header = "content-length:"
	for length := 0; ; {
		line, err := s.in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		} else if err != nil {
			return nil, err
		}
		line = bytes.ToLower(bytes.TrimSpace(line))
		if at := bytes.LastIndex(line, []byte(header)); at >= 0 {
			length, err = strconv.Atoi(string(bytes.TrimSpace(line[at+len(header):])))
			if err != nil || length <= 0 || length > maxMessage {
				s.complain(fmt.Errorf("ignoring a message whose Content-Length is not a number from 1 to %d", maxMessage))
				length = 0
			}
		} else if len(line) == 0 && length > 0 {
			// The buffer grows with what arrives, not with what is promised.
			body := bytes.NewBuffer(make([]byte, 0, min(length, 1<<20)+bytes.MinRead))
			_, err := io.CopyN(body, s.in, int64(length))
			return body.Bytes(), err
		}
	}
}

// streams belong to the caller, so they are never closed.
type streams struct {
	in  io.Reader
	out io.Writer
	end func(error)
}

func (s streams) Read(buffer []byte) (int, error) {
	count, err := s.in.Read(buffer)
	if err != nil && count == 0 {
		s.end(err)
	}
	return count, err
}

func (s streams) Write(data []byte) (int, error) {
	count, err := s.out.Write(data)
	if err != nil {
		s.end(err)
	}
	return count, err
}

func (streams) Close() error { return nil }

// codec knows the protocol's unions.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error) {
	if raw, isRaw := value.(jsonrpc2.RawMessage); isRaw {
		return raw, nil
	}
	return protocol.Marshal(value)
}

func (codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }
