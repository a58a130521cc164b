package workspace

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile gives a file new contents all at once: after a failure or a crash it
// still has the old ones. It follows links, keeps the mode and the owner, and
// refuses a read-only file. Its errors leave the path to the caller.
func WriteFile(path string, data []byte) error {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Cause(replace(path, data, nil))
	case err != nil:
		return Cause(err)
	case !old.Mode().IsRegular(): // such as /dev/stdout, which cannot be replaced
		return Cause(os.WriteFile(path, data, 0o666))
	case old.Mode()&0o200 == 0:
		return errors.New("the file is read-only")
	}
	target, err := filepath.EvalSymlinks(path)
	if err == nil {
		err = replace(target, data, old)
	}
	return Cause(err)
}

func replace(path string, data []byte, old fs.FileInfo) error {
	name := filepath.Join(filepath.Dir(path), ".tombcheck-"+rand.Text()+".tmp")
	temp, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(name)
	if err := fill(temp, data, old); err != nil {
		temp.Close()
		return err
	}
	if err := temp.Close(); err != nil {
		return err
	}
	return os.Rename(name, path)
}

func fill(f *os.File, data []byte, old fs.FileInfo) error {
	if old != nil {
		keepOwner(f, old)
		if err := f.Chmod(old.Mode()); err != nil {
			return err
		}
	}
	if _, err := f.Write(data); err != nil {
		return err
	}
	return f.Sync()
}
