// Package source reads files, and maps generated SQL back to the bytes that
// people wrote.
package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tombcheck/tombcheck/internal/engine/memo"
	"github.com/tombcheck/tombcheck/lint/facts"
)

// MaxFileSize is the size in bytes of the largest file that is read.
const MaxFileSize = 16 << 20

// A Tree reads the files of one run. It decodes each file once, so locations in
// one file share a *facts.File and can be compared. It is safe for concurrent use.
type Tree struct {
	FS fs.FS
	// Known, if set, gives a file that has not changed the identity that it had in
	// earlier runs. What was made from it can then be used again.
	Known *Versions

	mu    sync.Mutex
	files map[string]func() (*facts.File, error) // each reads its file once
	asked *sync.Map                              // the set of paths, during Watch
	// included is the set of paths that templates have asked for.
	included sync.Map
}

// Versions holds files by their path and text.
type Versions = memo.Memo[[2]string, *facts.File]

// Read returns the file at path. With an error it returns an empty file, so that
// the error still has a location.
func (t *Tree) Read(path string) (*facts.File, error) {
	if t.asked != nil {
		t.asked.Store(path, true)
	}
	return t.reader(path)()
}

func (t *Tree) reader(path string) func() (*facts.File, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.files == nil {
		t.files = map[string]func() (*facts.File, error){}
	}
	read := t.files[path]
	if read == nil {
		read = sync.OnceValues(func() (*facts.File, error) { return t.read(path) })
		t.files[path] = read
	}
	return read
}

// readers returns a copy of those that there are.
func (t *Tree) readers() map[string]func() (*facts.File, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.files)
}

func (t *Tree) read(path string) (*facts.File, error) {
	text, err := ReadText(t.FS, path, MaxFileSize)
	file := &facts.File{Path: path, Text: text}
	if err != nil {
		return file, err
	}
	return t.Known.Get([2]string{path, text}, func() *facts.File { return file }), nil
}

// FilesWith returns the files that have been read and pass a test, in order of path.
func (t *Tree) FilesWith(test func(*facts.File) bool) []*facts.File {
	var files []*facts.File
	for _, read := range t.readers() {
		if file, _ := read(); test(file) {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b *facts.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// ReadText returns the text of a file of at most limit bytes. Its errors name
// the cause and leave the path to the caller.
func ReadText(fsys fs.FS, path string, limit int64) (string, error) {
	f, err := fsys.Open(path)
	if err != nil {
		return "", cannotRead(err)
	}
	defer f.Close()
	data, err := readUpTo(f, limit+1)
	if err != nil {
		return "", cannotRead(err)
	}
	if int64(len(data)) > limit {
		return "", fmt.Errorf("the file is larger than the limit of %d MiB", limit>>20)
	}
	text, err := decode(data)
	if err != nil {
		return "", cannotRead(err)
	}
	if strings.Contains(text, "\x00") {
		return "", errors.New("the file holds NUL bytes: save it as UTF-8, or as UTF-16 with a byte order mark")
	}
	return text, nil
}

// Head returns the start of a file, to see what it is. A file that cannot be read
// shows nothing, so there is no error.
func Head(fsys fs.FS, path string, limit int64) string {
	f, err := fsys.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := readUpTo(f, limit)
	text, _ := decode(data)
	return text
}

// chunks only spares each read a buffer of its own.
var chunks = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// readUpTo allocates nothing but the string.
func readUpTo(f fs.File, limit int64) (string, error) {
	chunk := chunks.Get().(*[64 << 10]byte)
	defer chunks.Put(chunk)
	rest := io.LimitReader(f, limit)
	n, err := io.ReadFull(rest, chunk[:])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return string(chunk[:n]), nil // most files are this small, and need not be asked their size
	} else if err != nil {
		return string(chunk[:n]), err
	}
	var data strings.Builder
	if info, err := f.Stat(); err == nil {
		data.Grow(int(min(max(info.Size(), 0), limit)))
	}
	data.Write(chunk[:])
	_, err = io.CopyBuffer(&data, rest, chunk[:])
	return data.String(), err
}

// decode returns the text of a file's bytes. Without a byte order mark they stay as
// they are, valid UTF-8 or not, so that a fix can write them back.
func decode(data string) (string, error) {
	if data == "" || data[0] < 0xEF { // no mark starts so low
		return data, nil
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

func cannotRead(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read the file: %w", err)
}
