package abi

import (
	"cmp"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/mpiio"
	"github.com/gompirun/gompi/mpi"
)

type file struct {
	object
	core  *mpiio.File
	amode int

	// object.mu guards these.
	view  fileView
	split *int // the bytes that a split collective has moved, between its two calls
}

// fileView is a view as the program gave it.
type fileView struct {
	displacement    int
	etype, filetype *dtype
	representation  *representation
}

var files = registry[file]{noun: "file", class: classFile, kind: kindFile}

// nullFile has the error handler of calls that have no file, and that which a file starts with.
var nullFile = &file{object: object{handle: fileNull}}

func init() { nullFile.handler.Store(errorsReturn) }

func (x *call) getFile(i int) *file {
	f := resolve(x, &files, i)
	if x.on = &nullFile.object; f != nil {
		x.on = &f.object
	}
	return f
}

func (x *call) getFileOrNull(i int) *file {
	if x.getHandle(kindFile, i) == fileNull {
		x.on = &nullFile.object
		return nullFile
	}
	return x.getFile(i)
}

func modeFromC(amode int) (mode mpiio.Mode, err error) {
	for _, flag := range []struct {
		c   int
		bit mpiio.Mode
	}{
		{constant.ModeRdonly, mpiio.ReadOnly}, {constant.ModeWronly, mpiio.WriteOnly}, {constant.ModeRdwr, mpiio.ReadWrite},
		{constant.ModeCreate, mpiio.Create}, {constant.ModeExcl, mpiio.Exclusive}, {constant.ModeAppend, mpiio.Append},
		{constant.ModeDeleteOnClose, mpiio.DeleteOnClose}, {constant.ModeSequential, mpiio.Sequential}, {constant.ModeUniqueOpen, 0},
	} {
		if amode&flag.c != 0 {
			mode, amode = mode|flag.bit, amode&^flag.c
		}
	}
	if amode != 0 {
		return mode, mpierr.New(mpi.ErrAmode, "bits %#x mean nothing", amode)
	}
	return mode, nil
}

const sharedDiskHint = "gompi_shared_disk"

// fileOptions ignores a hint that it cannot read, as the standard asks.
func fileOptions(hints *info) mpiio.Options {
	hint := func(key string) string {
		value, _ := hints.value(key)
		return strings.TrimSpace(value)
	}
	number := func(key string, base int) int {
		n, _ := strconv.ParseUint(hint(key), base, 31)
		return int(n)
	}
	return mpiio.Options{
		SharedDisk: strings.EqualFold(hint(sharedDiskHint), "true"), Permissions: fs.FileMode(number("file_perm", 8)) & fs.ModePerm,
		BlockSize: number("cb_buffer_size", 10), Aggregators: number("cb_nodes", 10),
	}
}

// pathOf drops the prefix with which programs tell MPICH the kind of file system.
func pathOf(name string) string {
	if prefix, path, found := strings.Cut(name, ":"); found {
		switch strings.ToLower(prefix) {
		case "ufs", "nfs", "xfs", "gpfs", "lustre", "panfs", "beegfs":
			return path
		}
	}
	return name
}

func mpiFileOpen(c *communicator, name string, amode int, hints *info) (handle, error) {
	mode, refused := modeFromC(amode)
	core, err := mpiio.Open(c.core(), pathOf(name), mode, fileOptions(hints), refused)
	if err != nil {
		return fileNull, nullFile.own(err)
	}
	bytes := types.find(typeByte)
	f := &file{core: core, amode: amode, view: fileView{0, bytes, bytes, native}}
	f.name = name
	f.handler.Store(nullFile.handler.Load())
	f.handle = files.add(f)
	return f.handle, nil
}

func mpiFileClose(slot *handle) error {
	f, err := files.lookup(*slot)
	if err != nil {
		return nullFile.own(err)
	}
	err = f.core.Close()
	files.remove(slot)
	return f.own(err)
}

func mpiFileDelete(name string) error { return nullFile.own(mpiio.Delete(pathOf(name))) }

func mpiFileSetSize(f *file, size int) error     { return f.core.Truncate(size) }
func mpiFilePreallocate(f *file, size int) error { return f.core.Preallocate(size) }
func mpiFileGetSize(f *file) (int, error)        { return f.core.Size() }
func mpiFileGetGroup(f *file) (handle, error)    { return newGroup(mpi.Group(f.core.Group()), nil) }
func mpiFileGetAmode(f *file) (int, error)       { return f.amode, nil }
func mpiFileSync(f *file) error                  { return f.core.Sync() }
func mpiFileSetAtomicity(f *file, on bool) error { return f.core.SetAtomic(on) }
func mpiFileGetAtomicity(f *file) (bool, error)  { return f.core.Atomic(), nil }

func mpiFileGetInfo(f *file) (handle, error) {
	o := f.core.Options()
	return newInfo("cb_buffer_size", strconv.Itoa(o.BlockSize), "cb_nodes", strconv.Itoa(o.Aggregators),
		sharedDiskHint, strconv.FormatBool(o.SharedDisk), "filename", clip(f.name, constant.MaxInfoVal-1),
		memoryKindsKey, memoryKinds()), nil
}

func mpiFileSetView(f *file, displacement int, etype, filetype handle, name string) (err error) {
	if sequential := f.amode&constant.ModeSequential != 0; sequential && displacement == constant.DisplacementCurrent {
		if displacement, err = f.core.SharedByteOffset("SetView"); err != nil {
			return err
		}
	}
	given := fileView{displacement, types.find(etype), types.find(filetype), representationNamed(name)}
	view, refused := given.core(name)
	if err := f.core.SetView(view, refused); err != nil {
		return cmp.Or(refused, err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.view = given
	return nil
}

func (v fileView) core(representation string) (view mpiio.View, err error) {
	switch {
	case v.etype == nil || v.filetype == nil:
		return view, mpierr.New(mpi.ErrType, "the etype or the filetype is null, or has been freed")
	case !v.etype.committed || !v.filetype.committed:
		return view, errNotCommitted
	case v.representation == nil:
		return view, errorf(classUnsupportedDatarep, "%q is neither native, internal, external32 nor registered", representation)
	}
	if view.Etype, err = v.representation.inFile(v.etype); err == nil {
		view.Filetype, err = v.representation.inFile(v.filetype)
	}
	view.Displacement = v.displacement
	return view, err
}

func (f *file) currentView() fileView {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.view
}

func mpiFileGetView(f *file, representation chars) (displacement int, etype, filetype handle, err error) {
	v := f.currentView()
	if err := representation.store(v.representation.name, constant.MaxDatarepString-1); err != nil {
		return 0, typeNull, typeNull, err
	}
	return v.displacement, v.etype.handleToReturn(), v.filetype.handleToReturn(), nil
}

func mpiFileGetTypeExtent(f *file, t *dtype) (int, error) {
	inFile, err := f.currentView().representation.inFile(t)
	if err != nil {
		return 0, err
	}
	_, extent := inFile.Extent()
	return extent, nil
}

func whenceFromC(whence int) int {
	switch whence {
	case constant.SeekSet:
		return io.SeekStart
	case constant.SeekCur:
		return io.SeekCurrent
	case constant.SeekEnd:
		return io.SeekEnd
	}
	return invalidNumber
}

func mpiFileSeek(f *file, offset, whence int) error {
	_, err := f.core.Seek("Seek", mpiio.Individual, offset, whenceFromC(whence))
	return err
}

func mpiFileSeekShared(f *file, offset, whence int) error {
	_, err := f.core.Seek("SeekShared", mpiio.Shared, offset, whenceFromC(whence))
	return err
}

func mpiFileGetPosition(f *file) (int, error)       { return f.core.Position("Position", mpiio.Individual) }
func mpiFileGetPositionShared(f *file) (int, error) { return f.core.Position("Position", mpiio.Shared) }
func mpiFileGetByteOffset(f *file, offset int) (int, error) {
	return f.core.ByteOffset("ByteOffset", offset)
}
